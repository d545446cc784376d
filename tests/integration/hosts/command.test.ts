import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runCli } from '../../support/cli';
import { toolWith } from '../../support/hosts';
import { fixturePath, nodeServer, sdkStdio, serverArgs } from '../../support/servers';
import { tempFile } from '../../support/temp';

const DEFINED = serverArgs(nodeServer('orders', [fixturePath('defined-server.js')]));
const run = (args: string[], tools?: object[]) =>
  runCli([...args, ...DEFINED], { env: { TOOLS: JSON.stringify(tools) } });
const FAULTY = [toolWith('tag', { labels: { type: 'array' } }), toolWith('list')];

test('the report leads with the loss and its fix, and exits with 1', async () => {
  const junit = tempFile('hosts.xml');
  const hosts = ['--host', 'vscode', '--host', 'openai', '--host', 'windsurf'];
  const { code, stdout } = await run(['hosts', ...hosts, '--junit', junit], FAULTY);
  expect(code).toBe(1);
  expect(stdout.split('\n').slice(0, 6)).toEqual([
    '1 of 2 tools is lost in some host. 2 hosts lose every tool.',
    '',
    'lost array-without-items',
    '  tag  $.inputSchema.properties.labels',
    '    VS Code, OpenAI API (every tool is lost): An array has no "items".',
    '  Fix: Add "items" with the schema of an element.',
  ]);
  expect(stdout).toMatch(/^windsurf +nothing known/m);
  expect(readFileSync(junit, 'utf8')).toMatch(
    /failures="2".*name="windsurf"[^>]*><skipped message="nothing known"/s,
  );
});

test('--as names the server, and --fail-on altered fails on a change', async () => {
  const tools = [toolWith('a'.repeat(50))];
  const args = ['hosts', '--host', 'vscode', '--json'];
  const short = await run([...args, '--as', 'srv', '--fail-on', 'altered'], tools);
  expect(short.code).toBe(0);
  expect(JSON.parse(short.stdout).hosts).toMatchObject([
    { id: 'vscode', status: 'ok', tools: [{ seen: { ...tools[0], name: `mcp_srv_${tools[0].name}` } }] },
  ]);
  expect((await run([...args, '--as', 'a-longer-name'], tools)).code).toBe(0);
  expect((await run([...args, '--as', 'a-longer-name', '--fail-on', 'altered'], tools)).code).toBe(1);
});

test('results come from a recording', async () => {
  const path = tempFile('call.wirelens');
  await runCli(['call', 'structured', '--record', path, ...serverArgs(sdkStdio('legacy'))]);
  const { hosts } = JSON.parse((await runCli(['hosts', path, '--host', 'vscode', '--json'])).stdout);
  expect(hosts[0].results).toMatchObject([
    { tool: 'structured', seen: expect.stringMatching(/^\{/), tokens: expect.any(Number) },
  ]);
});

test('an unknown host and a list that fails are said to be so', async () => {
  expect(await run(['hosts', '--host', 'emacs'], FAULTY)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/no host named emacs.*vscode/),
  });
  expect(await run(['hosts'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('could not be listed'),
  });
});

test('check warns once for a cause, however many hosts share it', async () => {
  const { code, stdout } = await run(['check', '--json'], FAULTY);
  expect(code).toBe(0);
  expect(JSON.parse(stdout).findings.filter(({ rule }) => rule === 'host-rejection')).toMatchObject([
    {
      severity: 'warning',
      tool: 'tag',
      message: expect.stringContaining('VS Code, OpenAI API, Gemini API'),
      fix: expect.stringMatching(/Add "items".*wirelens hosts/),
    },
  ]);
});
