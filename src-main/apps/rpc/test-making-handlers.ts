import { existsSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { Input } from '@shared/api';
import type { Handlers } from '@shared/api/procedure';
import type { testProcedures } from '@shared/api/tests';
import { TEST_FILE_EXTENSION } from '@shared/test-results';
import { planSteps } from '../../analysis/diff/plan';
import { readSettings } from '../../platform/settings/settings';
import type { Flow } from '../../recording/flows/flow';
import { flowOf } from '../../recording/flows/flows';
import { OpenedRecording } from '../../recording/store/opened-recording';
import type { Recording } from '../../recording/store/recording';
import { knownSecrets } from '../../workflows/export/known-secrets';
import type { RedactionRules } from '../../workflows/export/redaction';
import { isTestFile } from '../../workflows/test/files';
import { assertionFor, type MadeTest, makeTest } from '../../workflows/test/making/make-test';
import { HOUSEKEEPING } from '../../workflows/test/making/recorded-calls';
import { valueRows } from '../../workflows/test/making/value-rows';
import { saveTest, testFileText, testLines } from '../../workflows/test/making/write';
import { flowText, scalarText } from '../../workflows/test/making/yaml-text';
import { addToStep, undoInStep } from '../../workflows/test/step-links';
import { LiveSession } from './live-session';
import type { SessionTests } from './session-tests';
import type { Workspace } from './workspace';

type Making = 'testCalls' | 'previewTest' | 'saveAsTest' | 'responseValues' | 'assertValue' | 'undoAssertion';

const MOST_CALLS = 500;

/** The name that was typed, with the extension if it lacks it. */
function fileIn(folder: string, typed: string): string {
  const name = typed.trim();
  const stem = name.replace(/(\.wirelens)?(\.ya?ml)?$/i, '');
  if (/(^|[\\/])$/.test(stem)) throw new Error('Give the file a name.');
  const file = resolve(folder, isTestFile(name) ? name : stem + TEST_FILE_EXTENSION);
  const inner = relative(folder, file);
  if (isAbsolute(inner) || inner.split(sep).some((part) => part.startsWith('.')))
    throw new Error(`The file must be in ${folder}, and not hidden.`);
  return file;
}

export function testMakingHandlers(
  workspace: Workspace,
  tests: SessionTests,
): Pick<Handlers<typeof testProcedures>, Making> {
  const loaded = async (id: string): Promise<Recording> => {
    const { recording } = workspace.session(id);
    if (recording instanceof OpenedRecording) await recording.load();
    return recording;
  };
  const flowIn = async (id: string, seq: number): Promise<Flow> => {
    const flow = flowOf(await loaded(id), seq, Infinity);
    if (!flow?.response) throw new Error(`Frame ${seq} is no call with a response.`);
    return flow;
  };
  const rulesOf = async (id: string): Promise<Partial<RedactionRules>> => {
    const session = workspace.session(id);
    const live = session instanceof LiveSession ? session.connection.server : undefined;
    const known = await knownSecrets(session.recording.header.server, live);
    return { known, patterns: (await readSettings()).redactPatterns };
  };
  const make = async ({
    session,
    file,
    seqs,
    picks,
    name,
  }: Input<'saveAsTest'>): Promise<[string, MadeTest]> => [
    fileIn((await tests.suiteOf(session)).folder.path, file),
    await makeTest(await loaded(session), { ...(await rulesOf(session)), seqs, picks, name: name.trim() }),
  ];

  return {
    testCalls: async ({ session, seq }) =>
      planSteps(await loaded(session))
        .filter(({ skip, method, flows }) => !skip && (!HOUSEKEEPING.test(method) || flows[0].seq === seq))
        .filter((step, position, all) => position >= all.length - MOST_CALLS || step.seq === seq)
        .map(({ flows: _flows, list: _list, ...step }) => step),

    async previewTest(input) {
      const [file, made] = await make(input);
      const appends = existsSync(file);
      const text = appends ? testLines(made).join('\n') : testFileText(made, file);
      return { text, name: made.name, seqs: made.seqs, appends };
    },
    async saveAsTest(input) {
      const [file, made] = await make(input);
      const test = await saveTest(file, made);
      const { path } = workspace.session(input.session).recording;
      for (const [position, step] of test.steps.entries())
        tests.link(path, made.seqs[position] as number, { file, test, step });
      await (await tests.suiteOf(input.session)).folder.read();
      tests.filesChanged();
      return { file, line: test.line };
    },

    async responseValues({ session, seq }) {
      const link = tests.linkOf(session, seq);
      const step = link && existsSync(link.file) ? { file: link.file, test: link.test.name } : undefined;
      return { ...valueRows(await flowIn(session, seq)), step };
    },
    async assertValue({ session, seq, path }) {
      const assertion = await assertionFor(await flowIn(session, seq), path, await rulesOf(session));
      const text = `${scalarText(assertion.path, false)}: ${flowText(assertion.expected, false)}`;
      const link = tests.linkOf(session, seq);
      if (!link || !existsSync(link.file)) return { text };
      const line = await addToStep(link, assertion);
      tests.filesChanged();
      return { text, file: link.file, line };
    },
    async undoAssertion({ session, seq }) {
      const link = tests.linkOf(session, seq);
      if (link) await undoInStep(link);
      tests.filesChanged();
    },
  };
}
