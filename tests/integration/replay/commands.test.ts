import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { outcomeText } from '../../../src-main/connect/client/outcome';
import { runCli, startCli } from '../../support/cli';
import { connected, scripted } from '../../support/connection';
import { connectOfficial } from '../../support/official-client';
import { CLI_PATH } from '../../support/paths';
import { changingServer } from '../../support/replay';
import { nodeServer, sdkStdio, serverArgs } from '../../support/servers';
import { tempDir, tempFile } from '../../support/temp';

const onInputRequest = async () => '{"action":"accept","content":{"name":"Grace"}}';

async function useNotes({ connection, call }: Awaited<ReturnType<typeof connected>>) {
  await connection.list('tools');
  await call('add', { a: 1, b: 2 });
  await call('greet');
  const { id } = JSON.parse(outcomeText(await call('create_note', { text: 'milk' }))).structuredContent;
  await call('read_note', { id });
}

test('a recording is a CI test: clean once its handle is ignored, then exactly the change, then accepted', async () => {
  const { server, change } = changingServer('modern');
  const session = await connected(server, { onInputRequest });
  await useNotes(session);
  await session.connection.close();
  await session.recording.close();
  const file = session.recording.path;
  const original = readFileSync(file, 'utf8');

  const first = await runCli(['replay', file, '--yes']);
  expect(first.code).toBe(1);
  expect(first.stdout).toContain('4 same, 1 different');
  expect(first.stderr).toMatch(/add {2}\{"a":1,"b":2\}\n.*greet {2}\[may change things\]/);
  const suggested = [...first.stderr.matchAll(/--ignore ['"]?([^'"\n]+)/g)].map(([, rule]) => rule ?? '');
  expect(suggested).toEqual(['create_note:$.result.structuredContent.id']);
  expect(readFileSync(file, 'utf8')).toBe(original);

  const clean = await runCli(['replay', file, '--ignore', 'structuredContent.id', '--save-ignores', '--yes']);
  expect(clean).toMatchObject({ code: 0, stdout: expect.stringContaining('5 same, 0 different') });

  change({ greeting: 'Hi <you>' });
  const [junit, baseline] = [tempFile('junit.xml'), tempFile('new.wirelens')];
  const changed = await runCli(['replay', file, '--json', '--junit', junit, ...serverArgs(server)]);
  expect(changed.code).toBe(1);
  expect(JSON.parse(changed.stdout)).toMatchObject({
    same: 4,
    different: 1,
    differences: [
      {
        method: 'tools/call',
        name: 'greet',
        path: '$.result.content[0].text',
        before: 'Hello, Grace',
        after: 'Hi <you>, Grace',
      },
    ],
  });
  expect(readFileSync(junit, 'utf8')).toMatch(/tests="5" failures="1".*greet.*Hi &#60;you&#62;, Grace/s);

  expect((await runCli(['replay', file, '--accept', baseline, '--yes'])).code).toBe(0);
  const again = await runCli(['replay', baseline, '--only', '3-5', '--yes', '--json']);
  expect([again.code, JSON.parse(again.stdout).same]).toEqual([0, 3]);
  expect(readFileSync(file, 'utf8').startsWith(original)).toBe(true);
});

test('diff marks what breaks across a restart, and matches calls by a handle that was minted anew', async () => {
  const { server, change } = changingServer('legacy');
  const session = await connected(server, { onInputRequest });
  const file = session.recording.path;
  await useNotes(session);
  expect((await runCli(['diff', file])).stderr).toContain('was not restarted');
  await session.connection.open();
  await useNotes(session);
  change({ strict: true, greeting: 'Hi' });
  await session.connection.open();
  await session.connection.list('tools');
  await session.call('greet');
  await session.connection.close();

  const unchanged = await runCli(['diff', file, '--runs', '1,2', '--ignore', '$..id', '--json']);
  expect([unchanged.code, JSON.parse(unchanged.stdout)]).toMatchObject([
    0,
    { same: 9, different: 0, notes: [] },
  ]);
  const { code, stdout } = await runCli(['diff', file, '--json']);
  const { differences, breaking } = JSON.parse(stdout);
  expect(code).toBe(1);
  expect(breaking.map(({ name, message }: any) => `${name}: ${message}`)).toEqual([
    'add: argument a was number, and is now integer',
    'add: new required argument unit',
    'read_note: the tool is gone',
  ]);
  expect(differences.at(-1)).toMatchObject({ name: 'greet', before: 'Hello, Grace', after: 'Hi, Grace' });
  expect((await runCli(['diff', file, file])).code).toBe(0);
});

test('nothing from a recording runs unasked, and its secrets come from the caller or the same saved server', async () => {
  const started = tempFile('started');
  const server = scripted(
    `(await import('node:fs')).writeFileSync(${JSON.stringify(started)}, '');
     serveLines(toolHandlers({ key: { run: () => textResult(String(process.env.NOTES_KEY === 'k1')) } }));`,
    { env: { NOTES_KEY: 'k1' } },
  );
  const { call, connection, recording } = await connected(server);
  await call('key');
  await connection.close();
  rmSync(started);
  const file = recording.path;
  const savedIn = (args?: string[]) => {
    const home = tempDir();
    const mcpServers = { scripted: { command: server.command, args, env: server.env } };
    writeFileSync(join(home, 'servers.json'), JSON.stringify({ version: 1, mcpServers }));
    return { home };
  };
  const [header = '', ...records] = readFileSync(file, 'utf8').split('\n');
  const naming = (other: object) =>
    tempFile(
      'other.wirelens',
      [JSON.stringify({ ...JSON.parse(header), server: other }), ...records].join('\n'),
    );

  const refusals = [
    [[file], 'Pass --yes'],
    [[naming({ transportModule: server.args?.[0] })], 'Pass --yes'],
    [
      [naming({ url: 'http://127.0.0.1:9/', login: { tokenEndpoint: 'http://127.0.0.1:9/t' } })],
      'Pass --yes',
    ],
    [[file, '--yes'], 'env.NOTES_KEY only masked'],
    [[file, '--yes', '--record', file], 'would overwrite'],
    [[file, '--yes', '--ignore', '$.a['], 'is not a path'],
    [[file, '--yes', '--only', '9'], 'matches no call'],
  ] as const;
  for (const [args, message] of refusals)
    expect(await runCli(['replay', ...args], savedIn(['other.js']))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  expect((await runCli(['replay', file, '--list'])).stdout).toBe(
    '  1  tools/call key  [may change things]\n',
  );
  expect(existsSync(started)).toBe(false);

  expect((await runCli(['replay', file, '--yes'], savedIn(server.args))).code).toBe(0);
  expect((await runCli(['replay', file, '--yes'], { env: { NOTES_KEY: 'k1' } })).code).toBe(0);
  expect((await runCli(['replay', file, '--yes', '-e', 'NOTES_KEY=k2'])).code).toBe(1);
  const junit = tempFile('junit.xml');
  expect((await runCli(['replay', file, '--junit', junit, '--', 'no-such-command'])).code).toBe(3);
  expect(readFileSync(junit, 'utf8')).toContain('errors="1"');
});

test.skipIf(process.platform === 'win32')('an interrupt sends no further call', async () => {
  const log = tempFile('calls', '');
  const server = (hangs: boolean) =>
    scripted(`const { appendFileSync } = await import('node:fs');
      serveLines({ 'tools/call': ({ name }) => (${hangs} ? (appendFileSync(${JSON.stringify(log)}, name), NO_RESPONSE) : {}) });`);
  const { call, recording } = await connected(server(false));
  for (const name of ['a', 'b']) await call(name);
  recording.flush();
  const { child, done } = startCli(['replay', recording.path, ...serverArgs(server(true))]);
  await expect.poll(() => readFileSync(log, 'utf8'), { timeout: 30_000 }).toBe('a');
  child.kill('SIGINT');
  expect([(await done).code, readFileSync(log, 'utf8')]).toEqual([130, 'a']);
});

test.each(['legacy', 'modern'] as const)(
  'what a tap recorded of the official %s client replays',
  async (era) => {
    const file = tempFile('host.wirelens');
    const tap = nodeServer('tap', [CLI_PATH, 'tap', '--record', file, ...serverArgs(sdkStdio('both'))]);
    const { client, call } = await connectOfficial(tap, era);
    await client.listTools();
    await Promise.all([call('two_rounds'), call('add', { a: 1, b: 2 })]);
    await call('use_handle', JSON.parse(await call('create_handle')));
    await client.close();

    const { code, stdout } = await runCli(['replay', file, '--yes', '--json', '--ignore', '$..handle']);
    expect([code, JSON.parse(stdout)]).toMatchObject([0, { same: 5, differences: [] }]);
  },
);
