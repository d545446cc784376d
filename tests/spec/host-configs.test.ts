// The configuration files in ../shared/cases/configs, as the hosts' users save them.
import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readConfig, readConfigFile } from '../../src-main/workflows/host-config/read-config';
import { withoutTap, withTap } from '../../src-main/workflows/host-config/tap-edit';
import { parseDocument } from '../../src-main/workflows/host-config/document';
import { FORMS } from '../support/config-forms';
import { ROOT } from '../support/paths';
import { tempFile } from '../support/temp';

const FOLDER = resolve(ROOT, process.env.WIRELENS_CONFIGS_DIR || '../shared/cases/configs');

const CASES: Record<string, Record<string, object>> = {
  'claude_desktop_config.json': {
    notes: {
      server: {
        args: ['-y', '@modelcontextprotocol/server-filesystem', 'C:\\Users\\Zoë\\My Notes\\'],
        env: { DEBUG: '1' },
      },
    },
  },
  'vscode-mcp.json': {
    orders: { server: { args: ['${workspaceFolder}/build/index.js'], envFile: '${workspaceFolder}/.env' } },
    'orders-remote': {
      server: { url: 'http://localhost:8080/mcp', headers: { Authorization: 'Bearer ${input:token}' } },
      variables: [{ name: 'token', description: 'Orders token', secret: true }],
    },
  },
  'claude-code.json': {
    search: { server: { url: 'http://localhost:${PORT:-8081}/sse', transport: 'sse' } },
    stock: { server: { command: 'uv', cwd: 'D:/src/shop', env: { DB: '${DB_URL}' } } },
  },
  'cursor-mcp.json': {
    billing: { server: expect.not.objectContaining({ transport: expect.anything() }) },
  },
  'windsurf-mcp_config.json': { maps: { server: { url: 'http://localhost:8083/mcp' } } },
  'cline_mcp_settings.json': {
    tickets: { disabled: true, server: { transport: 'http', timeoutSeconds: 120 } },
  },
  'codex-config.toml': {
    docs: { server: { cwd: 'C:\\src\\docs', connectTimeoutSeconds: 45, env: { LANG: 'C.UTF-8' } } },
    'team wiki': { server: { headers: { Authorization: 'Bearer ${env:WIKI_TOKEN}' } } },
  },
  'more/codex-oauth-resource.toml': {
    docs: { server: { login: { resource: 'http://127.0.0.1:9/' } } },
    other: { server: { command: 'node' } },
  },
  'more/gemini-settings.json': {
    far: { server: { url: 'http://127.0.0.1:8080/mcp', transport: 'http', timeoutSeconds: 30 } },
    notes: { server: { env: { NOTES_DIR: '$HOME/notes' }, source: { host: 'gemini-cli' } } },
  },
  'more/opencode.json': {
    notes: { server: { command: 'node', args: ['notes.js'], env: { LEVEL: '2' } } },
    far: { server: { url: 'http://127.0.0.1:8080/mcp' } },
  },
  'more/goose-config.yaml': { notes: { server: { command: 'node', args: ['notes.js'] } } },
  'zed-settings.json': {
    older: { server: { command: 'node', args: ['a.js'] } },
    newer: { server: { command: 'node', args: ['b.js'] } },
    'from-extension': { problem: expect.stringContaining('Zed extension') },
  },
  'inspector-mcp.json': {
    pinned: { server: { protocol: '2025-11-25', timeoutSeconds: 4, roots: [{ uri: 'file:///project' }] } },
  },
  'pasted-fragment.txt': { weather: { server: { command: 'uvx', args: ['weather-mcp'] } } },
};

describe.each(Object.entries(CASES))('%s', (name, expected) => {
  const text = readFileSync(resolve(FOLDER, name), 'utf8');
  const expectServers = async (content: string, wanted: object) => {
    const { servers } = await readConfigFile(tempFile(basename(name), content));
    expect(servers.map((found) => found.name).toSorted()).toEqual(Object.keys(wanted).toSorted());
    expect(Object.fromEntries(servers.map((found) => [found.name, found]))).toMatchObject(wanted);
  };

  test.each(Object.keys(FORMS))('gives its servers %s', (form) => expectServers(FORMS[form](text), expected));

  test('gives its servers under names that are not ASCII', async () => {
    const [[first, found], ...rest] = Object.entries(expected);
    const renamed = text
      .replaceAll(`"${first}":`, '"météo 天気":')
      .replaceAll(`.${first}`, '."météo 天気"')
      .replace(` ${first}:`, ' météo 天気:');
    await expectServers(renamed, Object.fromEntries([['météo 天気', found], ...rest]));
  });

  if (name.endsWith('.txt')) return;
  test.each(Object.keys(FORMS))('has each server tapped and untapped %s', (form) => {
    const before = FORMS[form](text);
    for (const { server } of readConfig(before, name).servers.filter((found) => found.server)) {
      const tapped = withTap(before, server.source, server.name, false);
      const entry = readConfig(tapped, name).servers.find((found) => found.name === server.name);
      expect(entry.server.args).toContain('tap');
      expect(parseDocument(withoutTap(tapped, server.source, before))).toEqual(parseDocument(before));
    }
  });
});
