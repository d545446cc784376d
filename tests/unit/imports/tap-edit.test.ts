import fc from 'fast-check';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { parseDocument } from '../../../src-main/workflows/host-config/document';
import { EntryEditor } from '../../../src-main/workflows/host-config/entry-editor';
import { withoutTap, withTap } from '../../../src-main/workflows/host-config/tap-edit';
import { tapEntry } from '../../../src-main/proxy/tap/host-entry';

const JSON_PLACE = { host: 'vscode', file: 'mcp.json', path: ['servers', 'a'] };
const TOML_PLACE = { host: 'codex', file: 'config.toml', path: ['mcp_servers', 'a'] };
const { command, args } = tapEntry({ name: 'a' });
const NODE = JSON.stringify(command);
const prefix = (between = ' ') => args.map((word) => `${JSON.stringify(word)},${between}`).join('');

test('only the entry changes: a BOM, CRLF, tabs, comments and variables stay', () => {
  const file = (program: string, lead: string) =>
    `\uFEFF{ // mine\r\n\t"servers": {\r\n\t\t"b": {"command":"x"},\r\n\t\t"a": {\r\n\t\t\t"command": ${program}, // runs it\r\n` +
    `\t\t\t"args": [\r\n\t\t\t\t${lead}"\${workspaceFolder}/a.js", // built\r\n\t\t\t],\r\n\t\t\t"env": { "N": 1.0 },\r\n\t\t},\r\n\t},\r\n}`;
  const line = '\r\n\t\t\t\t';
  const [before, tapped] = [file('"node"', ''), file(NODE, `${prefix(line)}"--",${line}"node",${line}`)];
  expect(withTap(before, JSON_PLACE, 'a', false)).toBe(tapped);
  expect(withoutTap(tapped.replace('mine', 'ours'), JSON_PLACE, before)).toBe(before.replace('mine', 'ours'));
});

test('a URL is bridged, and the file stays strict JSON', () => {
  const before = JSON.stringify(
    { servers: { a: { type: 'sse', url: 'http://h/', headers: { K: '${input:k}' } } } },
    null,
    2,
  );
  const tapped = withTap(before, JSON_PLACE, 'a', false);
  expect(JSON.parse(tapped).servers.a).toEqual({
    type: 'stdio',
    command,
    args: [...args, '--url', 'http://h/', '--header', 'K: ${input:k}', '--transport', 'sse'],
  });
  expect(withoutTap(tapped, JSON_PLACE, before)).toBe(before);
});

test('TOML keeps its comments and tables', () => {
  const before =
    "# top\n[mcp_servers.a]\ncommand = 'py' # why\n\n[mcp_servers.a.env]\nL = 'C'\n\n[other]\nx = 1\n";
  const tapped = withTap(before, TOML_PLACE, 'a', false);
  expect(tapped).toBe(before.replace("'py' # why", `${NODE} # why\nargs = [${prefix()}"--", "py"]`));
  expect(withoutTap(tapped, TOML_PLACE, before)).toBe(before);
});

test('a header that Codex takes from a variable reaches the tap through the saved server', () => {
  const tapped = withTap(
    '[mcp_servers.a]\nurl = "http://h/"\nbearer_token_env_var = "T"\n',
    TOML_PLACE,
    'a',
    false,
  );
  expect(parseDocument(tapped).mcp_servers.a).toEqual({
    command,
    args: [...args, '--server', 'a'],
    env_vars: ['T'],
  });
});

test.each([
  ['[mcp_servers.a]\nx = 1\n[mcp_servers.a.env]\n'],
  ['[mcp_servers.a]\nx = 1\nenv.A = "1"'],
  ['[mcp_servers]\na = { x = 1, env = {} }'],
  ['mcp_servers.a.x = 1'],
  ['[mcp_servers.a.env]\nA = "1"\n[mcp_servers.a]\nx = 1'],
])('a field is added to and taken from %j', (text) => {
  const editor = new EntryEditor(text, TOML_PLACE.path, 'toml');
  editor.set(['env', 'K'], 'v');
  editor.set(['args'], ['a']);
  expect(parseDocument(editor.text).mcp_servers.a).toMatchObject({ x: 1, env: { K: 'v' }, args: ['a'] });
  editor.remove(['env']);
  expect(parseDocument(editor.text).mcp_servers.a).toEqual({ x: 1, args: ['a'] });
});

test('any entry, in any layout, is tapped and comes back', () => {
  const word = fc.string({ unit: 'grapheme' });
  const env = fc.dictionary(fc.constantFrom('A', 'b c', 'NODE_OPTIONS'), word, { noNullPrototype: true });
  const entry = fc.oneof(
    fc.record({ env, args: fc.array(word), command: fc.constant('x') }, { requiredKeys: ['command'] }),
    fc.record(
      { headers: env, url: fc.constant('http://h/'), type: fc.constant('http') },
      { requiredKeys: ['url'] },
    ),
  );
  fc.assert(
    fc.property(entry, fc.constantFrom('', '  ', '\t', 'toml'), (a, layout) => {
      const isToml = layout === 'toml';
      const servers = { z: { command: 'z' }, a, b: { url: 'http://b/' } };
      const before = isToml ? stringify({ mcp_servers: servers }) : JSON.stringify({ servers }, null, layout);
      const place = isToml ? TOML_PLACE : JSON_PLACE;
      const parse = isToml ? parseDocument : JSON.parse;
      const tapped = withTap(before, place, 'a', false);
      expect(parse(tapped)[place.path[0]]).toMatchObject({ z: servers.z, a: { command }, b: servers.b });
      expect(parse(withoutTap(tapped, place, before))).toEqual(parse(before));
    }),
    { seed: 8, numRuns: 200 },
  );
});
