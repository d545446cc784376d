// Hosts whose entries differ from the usual `command`, `args` and `env`, and what a tap or an export leaves out.
import { join } from 'node:path';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { expandVariables, missingVariables } from '../../../src-main/connect/config/variables';
import { tapEntry } from '../../../src-main/proxy/tap/host-entry';
import { parseDocument } from '../../../src-main/workflows/host-config/document';
import { exportServer } from '../../../src-main/workflows/host-config/export-server';
import { placeOf, userPlaces } from '../../../src-main/workflows/host-config/places';
import { pickServer, readConfig } from '../../../src-main/workflows/host-config/read-config';
import { withoutTap, withTap } from '../../../src-main/workflows/host-config/tap-edit';
import { tempDir } from '../../support/temp';

afterEach(() => vi.unstubAllEnvs());

const project = tempDir();
const only = (text: string, file: string) => pickServer(readConfig(text, join(project, file)));
const { command, args } = tapEntry({ name: 'a' });

/** The entry behind a tap, once it has been seen to come back whole. */
function tapped(text: string, file: string) {
  const { source } = only(text, file);
  const after = withTap(text, source, 'a', false);
  expect(parseDocument(withoutTap(after, source, text), file)).toEqual(parseDocument(text, file));
  return source.path.reduce((value, key) => value[key], parseDocument(after, file));
}

describe('a tap of a URL keeps only fields that are valid beside a command', () => {
  test('in Codex', () => {
    const text = `[mcp_servers.a]
url = "http://h/"
oauth_resource = "http://h"
next_years_http_field = 1
disabled_tools = ["drop"]
[mcp_servers.a.oauth]
client_id = "c"
`;
    expect(tapped(text, 'config.toml')).toEqual({
      command,
      args: [...args, '--url', 'http://h/', '--transport', 'http'],
      disabled_tools: ['drop'],
    });
  });

  test.each([
    ['.devin/mcp_config.json', { url: 'http://h/', transport: 'http', oauthClientId: 'c' }],
    ['.gemini/settings.json', { httpUrl: 'http://h/', authProviderType: 'google_credentials' }],
  ])('in %s', (file, a) => {
    expect(tapped(JSON.stringify({ mcpServers: { a } }), file)).toEqual({
      command,
      args: [...args, '--url', 'http://h/', '--transport', 'http'],
    });
  });
});

test('Gemini CLI expands $NAME too, and counts its timeout in milliseconds', () => {
  vi.stubEnv('SET', 'v');
  const a = { command: 'x', args: ['$SET/a', '${SET}b', '${UNSET:-8}', '5$'], timeout: 1500 };
  const server = expandVariables(only(JSON.stringify({ mcpServers: { a } }), '.gemini/settings.json'));
  expect(server).toMatchObject({ args: ['v/a', 'vb', '8', '5$'], timeoutSeconds: 1.5 });
});

test('an export masks a secret in the command, and keeps a variable in any host’s spelling', () => {
  const a = { command: 'API_TOKEN=hush-hush x', env: { TOKEN: '$TOKEN', PASSWORD: '$ecret-1' } };
  const { text } = exportServer(
    only(JSON.stringify({ mcpServers: { a } }), '.gemini/settings.json'),
    'cursor',
  );
  expect(JSON.parse(text).mcpServers.a).toEqual({
    command: 'API_TOKEN=*** x',
    env: { TOKEN: '${env:TOKEN}', PASSWORD: '***' },
  });
});

describe('opencode', () => {
  const file = (a: object) => JSON.stringify({ mcp: { a, off: { enabled: false } } }, null, 2);

  test('has its command in one list, and writes a variable as {env:NAME}', () => {
    vi.stubEnv('SET', 'v');
    const text = file({ type: 'local', command: ['x', '{env:SET}'], environment: { A: '${SET}' } });
    expect(expandVariables(only(text, 'any.json'))).toMatchObject({
      command: 'x',
      args: ['v'],
      env: { A: '${SET}' },
    });
    expect(tapped(text, 'opencode.json')).toEqual({
      type: 'local',
      command: [command, ...args, '--', 'x', '{env:SET}'],
      environment: { A: '${SET}' },
    });
  });

  test('has an entry read whatever its type says', () => {
    expect(only(file({ type: 'Local', command: ['x'] }), 'any.json').command).toBe('x');
  });

  test('has a remote server tapped as a local one', () => {
    expect(tapped(file({ type: 'remote', url: 'http://h/', oauth: false }), 'opencode.jsonc')).toEqual({
      type: 'local',
      command: [command, ...args, '--url', 'http://h/'],
    });
  });
});

describe('Goose', () => {
  const before = `GOOSE_MODEL: m
extensions:
  developer: { type: builtin, name: developer, enabled: true }
  a:
    cmd: node # runs it
    args:
    - a.js
    envs: {}
    env_keys:
    - API_KEY
    type: stdio

  # the end
`;

  test('asks for what it keeps in its own secret store, and leaves out its built-in extensions', () => {
    const server = only(before, 'config.yaml');
    expect(server).toMatchObject({ name: 'a', command: 'node', args: ['a.js'] });
    expect(missingVariables(server).map(({ name }) => name)).toEqual(['API_KEY']);
  });

  test('keeps its comments and layout under a tap', () => {
    const { source } = only(before, 'config.yaml');
    const items = [...args, '--', 'node'].map((word) => `    - ${JSON.stringify(word)}\n`).join('');
    const after = withTap(before, source, 'a', false);
    expect(after).toBe(
      before.replace('cmd: node', `cmd: ${JSON.stringify(command)}`).replace('    - a.js', `${items}$&`),
    );
    expect(withoutTap(after, source, before)).toBe(before);
  });

  test('has a header with a secret reach the tap through the saved server', () => {
    const a = { type: 'streamable_http', uri: 'http://h/', headers: { K: 'Bearer $T' }, env_keys: ['T'] };
    const text = stringify({ extensions: { a } });
    expect(only(text, 'config.yaml').headers).toEqual({ K: 'Bearer ${env:T}' });
    expect(tapped(text, 'config.yaml')).toEqual({
      type: 'stdio',
      cmd: command,
      args: [...args, '--server', 'a'],
      env_keys: ['T'],
    });
  });

  test('has any entry, in any layout, tapped and back', () => {
    const word = fc.string({ unit: 'grapheme' });
    const map = fc.dictionary(fc.constantFrom('A', 'b c', 'NODE_OPTIONS'), word, { noNullPrototype: true });
    const entry = fc.oneof(
      fc.record(
        { envs: map, type: fc.constant('stdio'), cmd: fc.constant('x'), args: fc.array(word) },
        { requiredKeys: ['type', 'cmd'] },
      ),
      fc.record(
        { type: fc.constant('sse'), envs: map, uri: fc.constant('http://h/'), headers: map },
        { requiredKeys: ['type', 'uri'] },
      ),
    );
    const layout = fc.record({ collectionStyle: fc.constantFrom('any', 'flow'), indentSeq: fc.boolean() });
    fc.assert(
      fc.property(entry, layout, fc.constantFrom('\n', '\r\n'), (a, options, newline) => {
        const text = stringify({ extensions: { a }, last: 1 }, options).replaceAll('\n', newline);
        expect(tapped(text, 'config.yaml')).toMatchObject({ type: 'stdio', cmd: command });
      }),
      { seed: 8, numRuns: 50, endOnFailure: true },
    );
  });

  test('has a syntax error named by its line', () => {
    expect(() => readConfig('extensions:\n\ta: 1\n', 'config.yaml')).toThrow(/line 2, column 1: Tabs/);
  });
});

test('the files of Devin, Gemini CLI, opencode and Goose are found', () => {
  const files = (platform) => userPlaces({ platform, home: '/h', env: {} }).map(({ file }) => file);
  const unix = [
    '.config/devin/mcp_config.json',
    '.gemini/settings.json',
    '.config/opencode/opencode.json',
    '.config/goose/config.yaml',
  ];
  const windows = ['AppData/Roaming/devin/mcp_config.json', 'AppData/Roaming/Block/goose/config/config.yaml'];
  expect(files('darwin')).toEqual(expect.arrayContaining(unix.map((file) => join('/h', file))));
  expect(files('win32')).toEqual(expect.arrayContaining(windows.map((file) => join('/h', file))));
  expect(placeOf(join(project, '.opencode/opencode.json'))).toEqual({ host: 'opencode', project });
  expect(placeOf(join(project, '.devin/mcp_config.json'))).toEqual({ host: 'windsurf', project });
});

describe('Claude Code’s callback port and metadata URL', () => {
  const oauth = { clientId: 'c', callbackPort: 8123, authServerMetadataUrl: 'https://idp/meta' };
  const server = only(
    JSON.stringify({ mcpServers: { a: { type: 'http', url: 'https://h/', oauth } } }),
    '.mcp.json',
  );

  test('are kept, and written again', () => {
    expect(server.login).toEqual({
      clientId: 'c',
      redirectUri: 'http://localhost:8123/callback',
      issuerMetadataUrl: 'https://idp/meta',
    });
    const { text, notes } = exportServer(server, 'claude-code');
    expect([JSON.parse(text).mcpServers.a.oauth, notes]).toEqual([oauth, []]);
  });

  test('are named where an export leaves them out, with every other such setting', () => {
    const { notes } = exportServer({ ...server, timeoutSeconds: 9, tls: { caFile: '/ca.pem' } }, 'cursor');
    expect(notes).toEqual([
      expect.stringContaining('left out: timeoutSeconds, tls, login.redirectUri, login.issuerMetadataUrl.'),
    ]);
  });
});
