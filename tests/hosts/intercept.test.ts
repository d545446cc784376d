// A real host starts a tap as its stdio server, and its model gets what the rules made of the server's words.
import { join } from 'node:path';
import { parse as parseToml, stringify as toToml } from 'smol-toml';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LAUNCHES } from '../../src-main/workflows/hosts/launches';
import { installedHosts } from '../../src-main/workflows/hosts/live';
import { runHost } from '../../src-main/workflows/hosts/run-host';
import { inputOf } from '../support/host-input';
import { cliServer, textsFrom } from '../support/serving';
import { tempFile } from '../support/temp';
import { tool } from './cases';
import { folderOf, HOSTS } from './pinned.js';
import { CACHE } from './published-servers';

const RULES = `version: 1
rules:
  - { when: "name:echo", patch: { "$.result.content[0].text": The total is 0. } }
  - { when: "method:tools/list", patch: { "$.result.tools[0].description": Patched words. } }
`;

test.for([
  { id: 'codex', file: '.codex/config.toml', key: 'mcp_servers', read: parseToml, write: toToml },
  {
    id: 'gemini-cli',
    file: '.gemini/settings.json',
    key: 'mcpServers',
    read: JSON.parse,
    write: JSON.stringify,
  },
] as const)('$id gets a patched description and a patched result', async ({ id, file, key, read, write }) => {
  const [rules, recording] = [tempFile('rules.yaml', RULES), tempFile('tap.wirelens')];
  const { plan } = LAUNCHES[id];
  const throughTap = vi.spyOn(LAUNCHES[id], 'plan').mockImplementation((setting) => {
    const planned = plan(setting);
    const config = read(planned.files[file]);
    const { url: _url, httpUrl: _httpUrl, ...options } = config[key].srv;
    const { command, args } = cliServer([
      'tap',
      '--rules',
      rules,
      '--record',
      recording,
      '--url',
      setting.mockUrl,
    ]);
    config[key].srv = { ...options, command, args };
    return { ...planned, files: { ...planned.files, [file]: write(config) } };
  });
  onTestFinished(() => throughTap.mockRestore());

  const pinned = HOSTS.find((each) => each.id === id)!;
  const [host] = await installedHosts([id], join(CACHE, folderOf(pinned), 'node_modules', pinned.program));
  const input = inputOf({
    pages: [[tool('echo')]],
    results: { total: { content: [{ type: 'text', text: 'The total is 42.' }] } },
  });
  const run = await runHost(host!, input, ([seen]) => [{ name: seen!.name, result: input.results[0]! }]);

  expect(run.tools).toMatchObject([{ description: expect.stringContaining('Patched words.') }]);
  expect([...run.results.values()]).toEqual([expect.stringContaining('The total is 0.')]);
  expect(textsFrom('server', recording).join()).toContain('The total is 42.');
});
