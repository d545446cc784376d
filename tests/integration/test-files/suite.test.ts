import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { Suite } from '../../../src-main/workflows/test/suite';
import { fixturePath } from '../../support/servers';
import { tempDir } from '../../support/temp';

const serverSaying = (word) => `
  import { NO_RESPONSE, serveLines, textResult, toolHandlers } from '${pathToFileURL(fixturePath('line-server.js'))}';
  serveLines(toolHandlers({ say: { run: () => textResult('${word}') }, hang: { run: () => NO_RESPONSE } }));`;
const SAYS = { name: 'says', steps: [{ call: 'say', expect: { 'content[0].text': 'yes' } }] };
const HANGS = { name: 'hangs', steps: [{ call: 'say' }, { call: 'hang' }], cleanup: [{ call: 'say' }] };

async function open(tests, { env, own }: any = {}) {
  const folder = tempDir();
  const [file, code] = [join(folder, 'a.wirelens.yaml'), join(tempDir(), 'server.mjs')];
  const server = { command: process.execPath, args: [code], env };
  const write = (list) => writeFileSync(file, JSON.stringify({ version: 1, server, tests: list }));
  writeFileSync(code, serverSaying('no'));
  write(tests);
  const owner = {
    server: () => own?.(server),
    muted: () => [],
    filesChanged() {},
    runChanged() {},
    tested() {},
  };
  const suite = new Suite(folder, owner);
  onTestFinished(() => suite.close());
  await suite.folder.read();
  const until = (read) => expect.poll(() => read(suite.view()), { timeout: 30_000 });
  const ended = () =>
    until(({ state, tests: all }) => state === 'idle' && all.map(({ name, status }) => `${name} ${status}`));
  return { suite, file, code, write, until, ended };
}

test('one test runs again when the server’s code changes, and after an edit has moved it', async () => {
  const { suite, file, code, write, until, ended } = await open([SAYS, HANGS]);
  suite.watch = true;
  suite.start({ file, position: 0 });
  await ended().toEqual(['says failed']);
  writeFileSync(code, serverSaying('yes'));
  await ended().toEqual(['says passed']);
  write([HANGS, SAYS]);
  await until(({ tests }) => tests).toMatchObject([{ name: 'says', position: 1, status: 'passed' }]);
});

test('closing lets the cleanup run, and starts no further test', async () => {
  const { suite, until } = await open([HANGS, SAYS]);
  suite.start({});
  await until(({ tests }) => tests[0]?.steps.length).toBe(1);
  await suite.close();
  expect(suite.view().tests).toMatchObject([
    {
      status: 'stopped',
      steps: [{ status: 'passed' }, { status: 'skipped' }, { cleanup: true, status: 'passed' }],
    },
  ]);
});

test('a session’s variables go to its own command, and to no other', async () => {
  const env = { NOTES_KEY: '${NOTES_KEY}' };
  const same = await open([SAYS], { env, own: (server) => ({ ...server, env: { NOTES_KEY: 'k' } }) });
  same.suite.start({});
  await same.ended().toEqual(['says failed']);
  const other = await open([SAYS], { env, own: () => ({ command: 'other', env: { NOTES_KEY: 'k' } }) });
  other.suite.start({});
  await other.until(({ problems }) => problems[0]?.message).toContain('${NOTES_KEY} is not set');
});
