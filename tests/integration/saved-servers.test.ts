import { execFile } from 'node:child_process';
import { copyFileSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { beforeEach, expect, test, vi } from 'vitest';
import { homePath } from '../../src-main/platform/home';
import {
  listServers,
  loadServer,
  removeServer,
  saveServer,
} from '../../src-main/connect/config/saved-servers';
import { setSecret } from '../../src-main/platform/storage/secret-store';
import { bundled } from '../support/bundle';
import { ROOT } from '../support/paths';
import { tempDir } from '../support/temp';

const stored = (name = 'servers.json') => readFileSync(homePath(name), 'utf8');
const store = (text: string) => writeFileSync(homePath('servers.json'), text);
const names = async () => (await listServers()).map(({ name }) => name);
const plain = (name: string) => ({ name, command: 'node' });

function useSamples() {
  for (const name of ['servers', 'secrets'])
    copyFileSync(join(ROOT, `tests/samples/${name}-v1.json`), homePath(`${name}.json`));
}

beforeEach(() => {
  vi.stubEnv('WIRELENS_HOME', tempDir()).stubEnv('WIRELENS_KEYCHAIN', 'off');
});

test('the version 1 samples load with their secrets', async () => {
  useSamples();
  expect(await loadServer('orders')).toEqual({
    name: 'orders',
    command: 'node',
    args: ['build/index.js', ''],
    env: { NODE_ENV: 'test', ORDERS_TOKEN: 'sample-token' },
    cwd: '/srv/orders',
    timeoutSeconds: 5,
  });
  expect(await loadServer('staging')).toEqual({
    name: 'staging',
    url: 'https://user:sample@orders.example/mcp',
    headers: { Authorization: 'Bearer sample' },
    protocol: '2025-11-25',
  });
});

test('any server loads as it was saved, whatever it replaced', async () => {
  const text = fc.oneof(fc.string(), fc.constantFrom('', '***', '--token', 'a.b', 'é\n"', 'constructor'));
  const map = fc.dictionary(
    text.filter((key) => key !== '__proto__'),
    text,
    { maxKeys: 3, noNullPrototype: true },
  );
  const servers = fc.record(
    {
      name: text.filter(Boolean),
      command: fc.constant('node'),
      args: fc.array(text),
      env: map,
      headers: map,
    },
    { requiredKeys: ['name', 'command'] },
  );
  let previous: string | undefined;
  for (const server of fc.sample(servers, { seed: 3, numRuns: 40 })) {
    await saveServer(server, previous);
    previous = server.name;
    expect(await loadServer(server.name)).toEqual(server);
    expect(await names()).toEqual([server.name]);
  }
});

test('secrets stay out of servers.json and go when they are replaced or removed', async () => {
  const server = {
    name: 'a',
    command: 'node',
    args: ['--api-key', 'hush-1'],
    env: { ANY: 'hush-2' },
    url: 'https://me:hush-3@orders.example/?token=hush-4',
    headers: { 'X-Key': 'hush-5' },
  };
  await saveServer(server);
  expect(stored()).not.toContain('hush');
  expect(await loadServer('a')).toEqual(server);
  await saveServer({ ...server, name: 'b', env: { ANY: 'hush-6' } }, 'a');
  expect(
    stored('secrets.json')
      .match(/hush-\d/g)
      ?.toSorted(),
  ).toEqual(['hush-1', 'hush-3', 'hush-4', 'hush-5', 'hush-6']);
  await removeServer('b');
  expect(stored('secrets.json')).not.toContain('hush');
});

test.runIf(process.platform !== 'win32')('both files are private', async () => {
  await saveServer({ ...plain('a'), env: { KEY: 'x' } });
  for (const name of ['servers.json', 'secrets.json'])
    expect(statSync(homePath(name)).mode & 0o777).toBe(0o600);
});

test('a lost secret is named, and its mask is never sent in its place', async () => {
  useSamples();
  rmSync(homePath('secrets.json'));
  await expect(loadServer('orders')).rejects.toThrow('no value for env.ORDERS_TOKEN of "orders"');
});

test('a value typed over its mask wins, and an edited URL does not get the old one back', async () => {
  useSamples();
  store(stored().replace('"***"', '"typed"').replace('orders.example', 'other.example'));
  expect((await loadServer('orders')).env?.ORDERS_TOKEN).toBe('typed');
  await expect(loadServer('staging')).rejects.toThrow('no value for url');
});

test('a hand-written file keeps its comments and unknown fields through a save', async () => {
  store(
    '\uFEFF{\r\n // mine\r\n "id": 9007199254740993,\r\n "mcpServers": {"é": {"command": "x", "disabled": true, "env": {"PORT": 80},},},\r\n}',
  );
  const server = await loadServer('é');
  expect(server).toEqual({ name: 'é', command: 'x', env: { PORT: '80' } });
  await saveServer({ ...server, command: 'y', env: undefined }, 'é');
  expect(await loadServer('é')).toEqual({ name: 'é', command: 'y' });
  for (const kept of ['// mine', '9007199254740993', '"disabled": true', '"version": 1'])
    expect(stored()).toContain(kept);
  await removeServer('é');
  expect(await names()).toEqual([]);
});

test.each([
  ['{\n"mcpServers": {\n"a" {}}}', 'servers.json, line 3, column 5: colon expected'],
  ['{"mcpServers": {"a": {},\n"a": {}}}', 'line 2, column 1: "a" is given twice'],
  ['{\n"version": 2}', 'line 2: the file has version 2'],
  ['[]', 'a JSON object is expected'],
  ['{"mcpServers": []}', 'mcpServers is not an object'],
])('%j is named and never overwritten', async (text, message) => {
  store(text);
  await expect(listServers()).rejects.toThrow(message);
  await expect(saveServer(plain('b'))).rejects.toThrow(message);
  expect(stored()).toBe(text);
});

test('one bad entry does not block the others', async () => {
  store('{"mcpServers": {"bad": {"command": "x", "args": "y"}, "good": {"command": "x"}}}');
  expect((await loadServer('good')).command).toBe('x');
  await expect(loadServer('bad')).rejects.toThrow(/"bad" has a wrong setting\. args:/);
});

test('an unknown name lists the saved ones, and a taken one is refused', async () => {
  await saveServer(plain('a'));
  await saveServer(plain('b'));
  await expect(loadServer('toString')).rejects.toThrow('Saved servers: a, b.');
  await expect(saveServer(plain('a'), 'b')).rejects.toThrow('already saved');
  expect(await names()).toEqual(['a', 'b']);
});

test('processes that save at once lose nothing', async () => {
  const script = `const { saveServer } = await import(process.argv[1]);
    for (let n = 0; n < 8; n++) await saveServer({ name: process.argv[2] + n, command: 'node', env: { KEY: process.argv[2] + n } });`;
  const module = await bundled('src-main/connect/config/saved-servers.ts');
  await Promise.all(
    ['a', 'b', 'c'].map((prefix) =>
      promisify(execFile)(process.execPath, ['--input-type=module', '-e', script, module, prefix]),
    ),
  );
  const saved = await names();
  expect(saved).toHaveLength(24);
  for (const name of saved) expect((await loadServer(name)).env).toEqual({ KEY: name });
});

test('a secret inside an argument, a command or a path stays out of the file, and the server loads whole', async () => {
  const servers = [
    {
      name: 'a',
      command: 'sh',
      args: ['-c', 'KEY=tulip node s.js', '--config', '{"apiKey":"tulip\\u0031"}'],
    },
    { name: 'b', command: 'DB_PASS=tulip node s.js' },
    { name: 'c', url: 'https://h/tulip9QpL7mN2vB8cR4tY/mcp' },
  ];
  for (const server of servers) {
    await saveServer(server);
    expect(await loadServer(server.name)).toEqual(server);
  }
  expect(stored()).not.toContain('tulip');
});

test('a server loads whole from a file that masked more, or less', async () => {
  const values = {
    'args.1': '100',
    'args.3': 'API_KEY=k node s.js',
    url: 'https://h/Zk3x9QpL7mN2vB8cR4tY?key=k',
  };
  const key = (place: string) => `server/${place}`;
  for (const [place, value] of Object.entries(values)) await setSecret(key(place), value);
  const secrets = Object.fromEntries(Object.keys(values).map((place) => [place, key(place)]));
  const old = {
    command: 'sh',
    args: ['--max-tokens', '***', '-c', 'API_KEY=***'],
    url: values.url.replace(/k$/, '***'),
    secrets,
  };
  store(JSON.stringify({ version: 1, mcpServers: { old } }));
  expect(await loadServer('old')).toMatchObject({
    args: ['--max-tokens', '100', '-c', values['args.3']],
    url: values.url,
  });
});
