import { mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { CONFIG_LIMIT_BYTES } from '../../../src-main/workflows/host-config/document';
import { exportServer } from '../../../src-main/workflows/host-config/export-server';
import { userPlaces } from '../../../src-main/workflows/host-config/places';
import { pickServer, readConfig, readConfigFile } from '../../../src-main/workflows/host-config/read-config';
import { expandVariables, missingVariables } from '../../../src-main/connect/config/variables';
import { HOSTS } from '../../../src-shared/hosts';
import { transportKindOf } from '../../../src-shared/transport-kind';
import { FORMS } from '../../support/config-forms';
import { tempDir, tempFile } from '../../support/temp';

afterEach(() => vi.unstubAllEnvs());

const project = tempDir();
const only = (text: string, file?: string) => pickServer(readConfig(text, file && join(project, file)));

describe.each([
  [
    'claude-desktop',
    'claude_desktop_config.json',
    '{ "mcpServers": { "café": { "command": "npx", "args": ["D:\\\\a b\\\\", 80], "env": { "V": true, "N": null } } } }',
    { command: 'npx', args: ['D:\\a b\\', '80'], env: { V: 'true' } },
  ],
  [
    'claude-code',
    '.claude.json',
    '{ "projects": { "E:/w": { "mcpServers": { "café": { "type": "stdio", "command": "uv" } } }, "/x": {} } }',
    { command: 'uv', cwd: 'E:/w' },
  ],
  [
    'vscode',
    '.vscode/settings.json',
    '{ "mcp": { "servers": { "café": { "command": "go", "cwd": "sub", "envFile": ".env" } } } }',
    { command: 'go', cwd: join(project, 'sub'), envFile: join(project, '.env') },
  ],
  [
    'cursor',
    '.cursor/mcp.json',
    '{ "mcpServers": { "café": { "url": "http://h/", "auth": { "CLIENT_ID": "c", "scopes": ["a", "b"] } } } }',
    { url: 'http://h/', login: { clientId: 'c', scope: 'a b' } },
  ],
  ['windsurf', 'a.json', '{ "mcpServers": { "café": { "serverUrl": "http://h/" } } }', { url: 'http://h/' }],
  [
    'cline',
    'a.json',
    '{ "mcpServers": { "café": { "type": "streamableHttp", "url": "http://h/", "timeout": 9, "autoApprove": [] } } }',
    { url: 'http://h/', transport: 'http', timeoutSeconds: 9 },
  ],
  [
    'codex',
    'pasted',
    '[mcp_servers."café"]\nurl = "http://h/"\ntool_timeout_sec = 7\nhttp_headers = { A = "1" }\nenv_http_headers = { B = "B_VAR" }\n',
    { url: 'http://h/', transport: 'http', timeoutSeconds: 7, headers: { A: '1', B: '${env:B_VAR}' } },
  ],
  [
    'zed',
    'a.json',
    '{ "context_servers": { "café": { "source": "custom", "command": { "path": "node", "args": ["z"], "env": null } } } }',
    { command: 'node', args: ['z'] },
  ],
  [
    'inspector',
    'a.json',
    '{ "mcpServers": { "café": { "command": "x", "protocolEra": "modern", "requestTimeout": 1500, "connectionTimeout": 0 } } }',
    { command: 'x', protocol: '2026-07-28', timeoutSeconds: 1.5 },
  ],
])('%s', (host, file, text, expected) => {
  test.each(Object.keys(FORMS))('is read %s', (form) => {
    const { source, ...server } = only(FORMS[form](text), file);
    expect(server).toEqual({ name: 'café', ...expected });
    expect(source.host).toBe(host);
  });
});

test('one bad entry does not block the rest, and namesakes in two projects stay apart', () => {
  const inProject = { mcpServers: { db: { command: 'x' } } };
  const { servers } = readConfig(
    JSON.stringify({
      mcpServers: { bad: { command: 'x', args: 'a b' }, db: { command: 'y' }, none: null },
      projects: { 'C:/shop': inProject, '/srv/shop': inProject },
    }),
  );
  expect(servers.map(({ name, problem }) => problem ?? name)).toEqual([
    expect.stringContaining('"bad" has a wrong setting. args'),
    'db',
    '"none" is not an object.',
    'db (shop)',
    'db (shop) 2',
  ]);
});

test.each([
  [
    'a.json',
    '{\n"mcpServers": {\n"a": {"command": "C:\\Users"}}}',
    'a.json, line 3, column 18: invalid escape character',
  ],
  ['a.toml', '[mcp_servers.a]\r\ncommand = node\r\n', 'a.toml, line 2, column 11: invalid value'],
  ['a.json', '{\n\u00A0"a": {}}', 'line 2, column 1: invalid symbol (the line has a no-break space)'],
  [
    'a.toml',
    '[mcp_servers.a]\ncommand = “x”',
    'line 2, column 11: invalid value (the line has curly quotes)',
  ],
  ['a.json', '{"mcpServers": []}', 'mcpServers must be an object'],
  ['a.json', Buffer.from('\uFEFF{}', 'utf16le'), 'it is not UTF-8'],
  ['a.json', undefined, 'there is no such file'],
])('%s with %j is refused with its cause', async (name, content, cause) => {
  await expect(readConfigFile(tempFile(name, content))).rejects.toThrow(cause);
});

test.each([undefined, 'http', 'streamable-http', 'streamableHttp', 'streamable_http'])(
  'a URL of the type %s is not taken for HTTP+SSE',
  (type) => {
    const server = only(JSON.stringify({ mcpServers: { a: { type, url: 'http://h/api' } } }));
    expect([server.url, transportKindOf(server)]).toEqual(['http://h/api', 'http']);
  },
);

test('a file past the limit is refused unread', async () => {
  const file = tempFile('a.json', '');
  truncateSync(file, CONFIG_LIMIT_BYTES + 1);
  await expect(readConfigFile(file)).rejects.toThrow('larger than 50.0 MB');
});

describe('variables', () => {
  const entry = (args: string[]) => JSON.stringify({ mcpServers: { s: { command: 'x', args } } });
  const args = ['${SET}', '${UNSET:-8}', '${env:SET}', '${workspaceFolder}'];

  test.each([
    ['.mcp.json', args.slice(0, 3), ['v', '8', '${env:SET}']],
    ['.cursor/mcp.json', args, ['${SET}', '${UNSET:-8}', 'v', project]],
    ['claude_desktop_config.json', args, args],
    ['any.json', args, ['v', '8', 'v', project]],
  ])('in %s follow that host’s syntax', (file, written, expanded) => {
    vi.stubEnv('SET', 'v');
    expect(expandVariables(only(entry(written), file)).args).toEqual(expanded);
  });

  test('that are unset are named, and a value is never expanded again', () => {
    const server = only(entry(['${constructor}', '${input:k}']));
    expect(missingVariables(server).map(({ name }) => name)).toEqual(['constructor', 'k']);
    const started = expandVariables(server, { constructor: '$&', k: '${HOME}' });
    expect(expandVariables(started).args).toEqual(['$&', '${HOME}']);
  });

  test('that the entry sets itself are left for its program', () => {
    const server = only('"s": { "command": "x", "args": ["A:${KEY}"], "env": { "KEY": "k" } }');
    expect(expandVariables(server).args).toEqual(['A:${KEY}']);
  });
});

test('the usual places follow the platform', () => {
  const home = tempDir();
  const store = join(
    home,
    'AppData/Local/Packages/Claude_x1/LocalCache/Roaming/Claude/claude_desktop_config.json',
  );
  mkdirSync(dirname(store), { recursive: true });
  writeFileSync(store, '{}');
  const files = (platform) => userPlaces({ platform, home, env: {} }).map(({ file }) => file);
  expect(files('win32')).toEqual(
    expect.arrayContaining([store, join(home, 'AppData/Roaming/Zed/settings.json')]),
  );
  expect(files('darwin')).toContain(join(home, 'Library/Application Support/Code/User/mcp.json'));
  expect(files('darwin')).toContain(join(home, '.config/zed/settings.json'));
  expect(files('linux')).toContain(join(home, '.config/Code/User/mcp.json'));
});

describe('copying out', () => {
  const word = fc.string({ unit: 'grapheme' });
  test.each(HOSTS)('any command comes back from the shape of %s', (host) => {
    fc.assert(
      fc.property(word.filter(Boolean), fc.array(word), word, (name, args, value) => {
        const server = { name, command: 'node', args, env: { KEY: value } };
        expect(only(exportServer(server, host, { secrets: true }).text)).toMatchObject(server);
      }),
      { seed: 8, numRuns: 40 },
    );
  });

  const remote = only(
    '{"mcpServers": {"r": {"url": "https://h/", "headers": {"Authorization": "Bearer ${T}", "X-Key": "hush"}}}}',
    '.mcp.json',
  );
  test.each([
    ['claude-code', '"Bearer ${T}"'],
    ['vscode', '"Bearer ${env:T}"'],
    ['windsurf', '"serverUrl": "https://h/"'],
    ['cline', '"type": "streamableHttp"'],
    ['codex', 'bearer_token_env_var = "T"'],
    ['claude-desktop', '"--url"'],
  ])('a URL is written for %s, without its secret', (host, part) => {
    const { text } = exportServer(remote, host);
    expect(text).toContain(part);
    expect(text).not.toContain('hush');
  });

  test('what a host cannot do is said', () => {
    expect(exportServer(remote, 'zed').notes).toContainEqual(
      expect.stringContaining('does not expand ${env:T}'),
    );
    expect(exportServer({ name: 'a', command: 'x', cwd: '/srv' }, 'cursor').notes).toEqual([
      expect.stringContaining('no field for the working directory'),
    ]);
  });
});
