import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli';

import { tempFile } from '../support/temp';
import { appServerArgs, viewsFile } from '../support/views';

const server = appServerArgs(
  viewsFile({
    good: { html: '<p>Orders</p>' },
    missing: {},
    outside: { html: '<img src="https://cdn.example.com/a.png">' },
  }),
);

test.each([
  [['check'], true],
  [['check', '--no-apps'], false],
  [['check', '--capabilities', '{}'], false],
  [['info'], false],
  [['info', '--apps'], true],
])('%j declares MCP Apps: %s', async (command, declares) => {
  const file = tempFile('run.wirelens');
  await runCli([...command, '--record', file, ...server]);
  const initialize = readFileSync(file, 'utf8')
    .split('\n')
    .find((line) => line.includes('\\"method\\":\\"initialize\\"'));
  const { capabilities } = JSON.parse(JSON.parse(initialize).text).params;
  expect(capabilities.extensions?.['io.modelcontextprotocol/ui']).toEqual(
    declares ? { mimeTypes: ['text/html;profile=mcp-app'] } : undefined,
  );
});

test('list and describe say that a tool has a view, and who may call it', async () => {
  const { stdout } = await runCli(['list', 'tools', ...server]);
  expect(stdout).toMatch(/^good +\[view\] The tool good/m);
  expect(stdout).toMatch(/^count +\[app only\] The/m);
  expect(stdout).toMatch(/^private +\[model only\] The/m);
  expect(stdout).toMatch(/^wipe +The tool wipe/m);
  expect((await runCli(['describe', 'good', ...server])).stdout).toMatch(
    /^good {2}view: ui:\/\/test\/good\n/,
  );
});

test('check reads each view, and says that it ran none', async () => {
  const { code, stdout } = await runCli(['check', '--json', ...server]);
  const report = JSON.parse(stdout);
  expect(
    report.findings.map(({ rule, tool }) => [rule, tool]).filter(([rule]) => rule.startsWith('app-')),
  ).toEqual([
    ['app-view-unreadable', 'missing'],
    ['app-undeclared-origin', 'outside'],
  ]);
  expect(stdout).toContain('3 views not run');
  expect(code).toBe(1);
});
