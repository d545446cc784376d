// The runner with a small program in place of Claude Code. `npm run test:hosts` runs the real ones.
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { describeLiveRun, installedHosts, runLiveHost } from '../../../src-main/workflows/hosts/live';
import { tool } from '../../hosts/cases';
import { inputOf } from '../../support/host-input';
import { tempFile } from '../../support/temp';

function program(source: string): string {
  const path = tempFile(
    'claude.mjs',
    `#!${process.execPath}
    import { readFileSync, writeFileSync } from 'node:fs';
    if (process.argv[2] === '--version') { console.log('9.9.9 (A host)'); process.exit(); }
    writeFileSync(process.argv[1] + '.json', JSON.stringify({ env: process.env, pid: process.pid }));
    ${source}`,
  );
  chmodSync(path, 0o755);
  return path;
}

/** Unlike the profile, it drops `lost`, keeps a long name, removes `minimum` and sends five characters of a result. */
const OTHER_VERSION = `
  const { url } = JSON.parse(readFileSync(process.argv[process.argv.indexOf('--mcp-config') + 1])).mcpServers.srv;
  const headers = { 'content-type': 'application/json', accept: 'application/json' };
  const post = (to, body) => fetch(to, { method: 'POST', headers, body: JSON.stringify(body) });
  async function request(method, params) {
    const response = await post(url, { jsonrpc: '2.0', id: 1, method, params });
    headers['mcp-session-id'] ??= response.headers.get('mcp-session-id');
    return JSON.parse(/{.*}/.exec(await response.text())[0]).result;
  }
  await request('initialize', { protocolVersion: '2025-11-25' });
  const tools = (await request('tools/list')).tools.filter(({ name }) => name !== 'lost').map((tool) => ({
    name: 'mcp__srv__' + tool.name,
    description: tool.description,
    input_schema: JSON.parse(JSON.stringify(tool.inputSchema, (key, value) => (key === 'minimum' ? undefined : value))),
  }));
  for (const messages = []; ; ) {
    const events = await (await post(process.env.ANTHROPIC_BASE_URL + '/v1/messages', { tools, messages })).text();
    const [, id, name] = /"tool_use","id":"(.*?)","name":"mcp__srv__(.*?)"/.exec(events) ?? [];
    if (!id) break;
    const { content } = await request('tools/call', { name });
    messages.push({ content: [{ tool_use_id: id, content: content[0].text.slice(0, 5) }] });
  }
  setTimeout(() => {}, 30_000);`;

const text = (said: string) => ({ content: [{ type: 'text', text: said }] });
const input = inputOf({
  pages: [
    [
      tool('echo'),
      tool('lost'),
      tool('n'.repeat(130)),
      tool('bounded', { a: { type: 'number', minimum: 1 } }),
    ],
  ],
  results: { short: text('Hello'), long: text('Hello, world'), unsent: { tool: 'lost', ...text('Hi') } },
});
const notesOf = (path: string) => JSON.parse(readFileSync(`${path}.json`, 'utf8'));

describe.skipIf(process.platform === 'win32')('a live run', () => {
  test('reports what the host sent, gives it nothing of the user’s and leaves nothing behind', async () => {
    const path = program(OTHER_VERSION);
    const hosts = await installedHosts(['claude-code'], path);
    expect(describeLiveRun(hosts)).toContain(`Claude Code: ${path}`);
    expect(existsSync(`${path}.json`)).toBe(false);

    const report = await runLiveHost(hosts[0]!, input);
    expect(report).toMatchObject({ version: '9.9.9', basis: 'measured', status: 'rejected' });
    expect(report.tools.map(({ status, issues }) => [status, ...issues.map(({ path: at }) => at)])).toEqual([
      ['ok'],
      ['rejected', '$'],
      ['ok'],
      ['altered', '$.inputSchema.properties.a.minimum'],
    ]);
    expect(report.results.map(({ seq, status, seen }) => [seq, status, seen])).toEqual([
      [1, 'ok', 'Hello'],
      [2, 'altered', 'Hello'],
    ]);

    const { env, pid } = notesOf(path);
    expect(env.ANTHROPIC_API_KEY).toBe('wirelens-dummy-key');
    expect(process.env.WIRELENS_HOME).toBeDefined();
    expect(env.WIRELENS_HOME).toBeUndefined();
    expect(env.HOME).not.toBe(process.env.HOME);
    expect(existsSync(env.HOME)).toBe(false);
    await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'), 20_000);
  });

  test('fails with the output of a host that sends no request', async () => {
    const [host] = await installedHosts(['claude-code'], program('console.error("Unknown option");'));
    await expect(runLiveHost(host!, input)).rejects.toThrow(/sent no request.*Unknown option/s);
  });

  test('can be cancelled', async () => {
    const path = program('setTimeout(() => {}, 30_000);');
    const [host] = await installedHosts(['claude-code'], path);
    const cancel = new AbortController();
    const run = runLiveHost(host!, input, cancel.signal);
    await expect.poll(() => notesOf(path)).toBeDefined();
    cancel.abort(new Error('Cancelled.'));
    await expect(run).rejects.toThrow('Cancelled.');
    expect(existsSync(notesOf(path).env.HOME)).toBe(false);
  });

  test('takes a program only for one host, and only if it is there', async () => {
    await expect(installedHosts(['codex', 'opencode'], process.execPath)).rejects.toThrow(
      'Name the one host',
    );
    await expect(installedHosts(['codex'], tempFile('codex'))).rejects.toThrow('was not found');
  });
});
