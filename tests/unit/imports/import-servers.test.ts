import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import writeAtomically from 'write-file-atomic';
import { listServers, loadServer } from '../../../src-main/connect/config/saved-servers';
import { homePath } from '../../../src-main/platform/home';
import { importServers } from '../../../src-main/workflows/host-config/import-servers';
import { readConfig } from '../../../src-main/workflows/host-config/read-config';
import { tempDir } from '../../support/temp';

vi.mock('write-file-atomic', async (original) => ({ default: vi.fn((await original()).default) }));

beforeEach(() => {
  vi.stubEnv('WIRELENS_HOME', tempDir());
  vi.stubEnv('WIRELENS_KEYCHAIN', 'off');
});

async function imported(mcpServers: object) {
  vi.mocked(writeAtomically).mockClear();
  const { servers } = readConfig(JSON.stringify({ mcpServers }), '/project/mcp.json');
  const outcomes = await importServers(servers.map(({ server }) => server));
  return { outcomes, writes: vi.mocked(writeAtomically).mock.calls.map(([path]) => basename(path)) };
}

const withKeys = (prefix: string) =>
  Object.fromEntries(
    Array.from({ length: 20 }, (_, n) => [`s${n}`, { command: 'x', env: { API_KEY: `${prefix}-${n}` } }]),
  );

test('one import writes each file once, and the next one replaces the secrets and forgets the old ones', async () => {
  expect((await imported(withKeys('first'))).writes).toEqual(['secrets.json', 'servers.json']);
  expect((await loadServer('s7')).env).toEqual({ API_KEY: 'first-7' });

  expect((await imported(withKeys('second'))).writes).toEqual([
    'secrets.json',
    'servers.json',
    'secrets.json',
  ]);
  expect(await listServers()).toHaveLength(20);
  expect((await loadServer('s19')).env).toEqual({ API_KEY: 'second-19' });
  expect(readFileSync(homePath('secrets.json'), 'utf8')).not.toContain('first');
});

test('a server that is refused does not block the rest', async () => {
  const tap = { command: 'wirelens', args: ['tap', '--name', 'b', '--server', 'b'] };
  const { outcomes } = await imported({ a: { command: 'x' }, b: tap, c: { command: 'y' } });
  expect(outcomes).toEqual([
    { name: 'a' },
    { problem: expect.stringContaining('nothing to import') },
    { name: 'c' },
  ]);
  expect((await listServers()).map(({ name }) => name)).toEqual(['a', 'c']);
});

test('servers of one name in one import are all kept, and the same one only once', async () => {
  const [one, other] = ['x', 'y'].map((command) => ({ name: 'a', command }));
  expect(await importServers([one, other, one])).toEqual([{ name: 'a' }, { name: 'a 2' }, { name: 'a' }]);
  expect((await loadServer('a 2')).command).toBe('y');
});
