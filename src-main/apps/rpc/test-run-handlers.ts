import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import type { Handlers } from '@shared/api/procedure';
import type { testProcedures } from '@shared/api/tests';
import { asString, dig } from '@shared/json/values';
import { catalogOf } from '../../recording/flows/list-view';
import { FuzzJob } from '../../workflows/fuzz/fuzz-job';
import { whyUnsafe } from '../../workflows/fuzz/safety';
import { editableText, entryOf, replaceText } from '../../workflows/test/folder';
import { rememberTestFolder } from '../../workflows/test/saved-folder';
import { SessionTests } from './session-tests';
import { testMakingHandlers } from './test-making-handlers';
import type { Workspace } from './workspace';

/** As it is typed or pasted: in quotes, or from `~`. */
function typedFolder(typed: string): string {
  const folder = typed
    .trim()
    .replace(/^(["'])(.*)\1$/, '$2')
    .replace(/^~(?=$|[\\/])/, () => homedir());
  if (!isAbsolute(folder)) throw new Error('Give the folder’s whole path.');
  if (existsSync(folder) && !statSync(folder).isDirectory()) throw new Error(`${folder} is not a folder.`);
  return resolve(folder);
}

export function testRunHandlers(workspace: Workspace): Handlers<typeof testProcedures> {
  const tests = new SessionTests(workspace);

  /** The page reads and writes no other file through these. */
  const listed = async (session: string, file: string): Promise<string> => {
    if ((await tests.suiteOf(session)).folder.entries.has(file)) return file;
    throw new Error(`${file} is not a test file of this folder.`);
  };

  return {
    ...testMakingHandlers(workspace, tests),

    async testFolder({ session }) {
      const suite = await tests.suiteOf(session);
      const view = await suite.folder.view();
      workspace.changed(`test-run:${session}`);
      return { problem: suite.watchProblem, ...view };
    },
    async chooseTestFolder({ session, folder: typed }) {
      const folder = typedFolder(typed);
      await rememberTestFolder(workspace.session(session).serverName, folder);
      await tests.moveTo(session, folder);
    },
    testFileText: async ({ session, file }) => editableText(await listed(session, file)),
    testFileProblems: ({ text }) => entryOf('', text).problems,
    async writeTestFile({ session, file, text, before }) {
      await replaceText(await listed(session, file), before, text).finally(() => tests.filesChanged());
    },

    runTests: async ({ session, choice }) => (await tests.suiteOf(session)).start(choice),
    stopTests: async ({ session }) => (await tests.suiteOf(session)).stop(),
    async watchTests({ session, on }) {
      (await tests.suiteOf(session)).watch = on;
      workspace.changed(`test-run:${session}`);
    },
    testRun: async ({ session }) => (await tests.stateOf(session).suite)?.view(),

    fuzzTools({ session }) {
      const reasons = new Map<string, string | undefined>();
      for (const { value } of catalogOf(workspace.session(session).recording, 'tools').items) {
        const name = asString(dig(value, 'name'));
        if (name !== undefined) reasons.set(name, reasons.get(name) ?? whyUnsafe(value));
      }
      return [...reasons].map(([name, unsafe]) => ({ name, unsafe }));
    },
    startFuzz({ session, ...options }) {
      const [{ connection, findings }, state] = [workspace.live(session), tests.stateOf(session)];
      if (state.fuzz?.view.state === 'running') return;
      state.fuzz = new FuzzJob(connection.server, options, [...findings.muted], () => {
        tests.progressed(session, state);
        if (state.fuzz?.view.state === 'ended') workspace.changed('recordings');
      });
      workspace.changed(`test-run:${session}`);
    },
    stopFuzz: ({ session }) => tests.stateOf(session).fuzz?.stop(),
    fuzzRun: ({ session }) => tests.stateOf(session).fuzz?.view,
    async saveFuzzFailure({ session, position }) {
      await tests.stateOf(session).fuzz?.save(position, (await tests.suiteOf(session)).folder.path);
      workspace.changed(`test-run:${session}`);
      tests.filesChanged();
    },
  };
}
