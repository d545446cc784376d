import { mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { saveServer } from '../../../src-main/connect/config/saved-servers';
import { recordedServer } from '../../../src-main/workflows/replay/recorded-server';
import { runCli } from '../../support/cli';
import { frame, appendRecords } from '../../support/log-samples';
import { ROOT } from '../../support/paths';
import { tempDir, tempFile } from '../../support/temp';

const header = (server: object): any => ({
  format: 'wirelens',
  version: 1,
  started: '2026-12-01T09:00:00.000Z',
  source: 'client',
  server,
});

test('a shared copy has no secret, home, working directory or inherited variable, and replays and mocks', async () => {
  const home = (process.env.WIRELENS_HOME = tempDir());
  const userHome = realpathSync(tempDir());
  const cwd = join(userHome, 'orders');
  mkdirSync(cwd);
  writeFileSync(
    join(cwd, 's.mjs'),
    `import { initializeAs, serveLines } from '${pathToFileURL(join(ROOT, 'tests/servers/line-server.js'))}';
    const { apiKey } = JSON.parse(process.argv[3]);
    console.error(import.meta.url, process.env.HOME + '/.cache', apiKey);
    serveLines({ initialize: initializeAs('orders'), 'tools/list': () => ({ tools: [] }),
      'tools/call': () => ({ content: [{ type: 'text', text: 'key of ' + apiKey.length }] }) });`,
  );
  const args = [join(cwd, 's.mjs'), '--config', '{"apiKey":"tulip-7-anvil"}'];
  await saveServer({ name: 'orders', command: 'node', args, cwd });
  const run = { home, env: { HOME: userHome, USERPROFILE: userHome, ACME_INTERNAL: '1' } };
  const [file, copy] = [tempFile('a.wirelens'), tempFile('b.wirelens')];
  await runCli(['call', 'x', 'password=hunter2', '--server', 'orders', '--record', file], run);
  expect(readFileSync(file, 'utf8').split('\n')[0]).toContain('\\"apiKey\\":\\"***\\"');
  expect((await runCli(['servers', 'export', 'orders', '--host', 'cursor'], run)).stdout).toContain(
    'apiKey\\":\\"***',
  );

  await runCli(['export', file, '--redact', '-o', copy], run);
  const shared = readFileSync(copy, 'utf8');
  for (const text of ['tulip', 'hunter2', userHome, 'ACME_INTERNAL']) expect(shared).not.toContain(text);
  expect(shared).toContain('file:///./s.mjs ~/.cache ***');

  expect(await runCli(['replay', copy, '--yes'], run)).toMatchObject({ code: 0 });
  const elsewhere = await runCli(['replay', copy, '--yes']);
  expect(elsewhere.stderr).toContain('holds args.2 only masked');
  const mock = ['--', process.execPath, join(ROOT, 'dist/main/cli.js'), 'mock', copy];
  expect((await runCli(['call', 'x', 'password=***', ...mock])).stdout).toContain('key of 13');
});

test('a header that holds its secrets in the clear loses them, wherever they are repeated', async () => {
  const key = 'Zk3x9QpL7mN2vB8cR4tY';
  for (const server of [
    { name: 'a', transport: 'http', url: `https://h.example/s/${key}/mcp` },
    { name: 'a', transport: 'stdio', command: 'sh', args: ['-c', `cd x && KEY=${key} node s.js`] },
    { name: 'a', transport: 'http', url: 'https://h.example/s/***/mcp' },
  ]) {
    const file = tempFile('old.wirelens', `${JSON.stringify(header(server))}\n`);
    const see = server.url?.includes('***') ? `https://h.example/s/${key}/mcp` : '';
    appendRecords(file, 1, [frame('server', { id: 1, error: { code: 1, message: `No ${key} ${see}` } })]);
    const { stdout } = await runCli(['export', file, '--redact']);
    expect([stdout.includes(key), stdout.includes('No ***')]).toEqual([false, true]);
  }
});

test('a recording finds its saved server however much its header masked, but not at another host', async () => {
  process.env.WIRELENS_HOME = tempDir();
  await saveServer({ name: 'a', command: 'sh', args: ['-c', 'API_KEY=k node s.js'] });
  await saveServer({ name: 'b', url: 'https://h.example/Zk3x9QpL7mN2vB8cR4tY/mcp' });
  const savedAs = async (server: object) => (await recordedServer(header(server)))?.savedAs;
  expect(await savedAs({ name: 'a', command: 'sh', args: ['-c', 'API_KEY=***'] })).toBe('a');
  expect(await savedAs({ name: 'z', command: 'sh', args: ['-c', '***'] })).toBeUndefined();
  expect(await savedAs({ name: 'z', url: 'https://h.example/Zk3x9QpL7mN2vB8cR4tY/mcp' })).toBe('b');
  expect(await savedAs({ name: 'b', url: 'https://***' })).toBeUndefined();
});
