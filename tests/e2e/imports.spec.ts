import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startRegistry } from '../servers/registry';
import { expect, test } from '../support/app';
import { expectAccessible } from '../support/axe';
import { fixturePath } from '../support/servers';
import { tempDir } from '../support/temp';
import { expectStatus } from './shell';

/** A user's folder with these files, and the variables that point every host's place into it. */
function userWith(files: Record<string, string>) {
  const folder = tempDir();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const moved = ['USERPROFILE', 'APPDATA', 'LOCALAPPDATA', 'XDG_CONFIG_HOME', 'CLAUDE_CONFIG_DIR', 'HOME'];
  const env = Object.fromEntries(moved.map((name) => [name, folder]));
  return { folder, env: { ...env, CODEX_HOME: join(folder, '.codex'), WIRELENS_KEYCHAIN: 'off' } };
}

const CURSOR = `{
  // mine
  "mcpServers": {
    "café": {
      "command": ${JSON.stringify(process.execPath)},
      "args": [${JSON.stringify(fixturePath('sdk-server.js'))}, "--era", "\${env:NO_SUCH_ERA}"],
      "env": { "API_KEY": "hush" }
    },
    "broken": { "args": [] },
  }
}`;

test('a host’s server is found, imported, asked about, copied out, tapped and untapped', async ({
  launch,
}) => {
  const { folder, env } = userWith({
    '.cursor/mcp.json': CURSOR,
    '.codex/config.toml': '\n[mcp_servers.a]\nurl = ',
  });
  const file = join(folder, '.cursor/mcp.json');
  const { page, app, home } = await launch({ env });
  const dialog = page.getByRole('dialog');
  await page.getByRole('button', { name: /Found 1 server in Cursor/ }).click();
  await expect(dialog.getByRole('alert')).toContainText('config.toml, line 3');
  await expect(dialog.getByRole('checkbox', { name: 'broken' })).toBeDisabled();
  await dialog.getByRole('checkbox', { name: /^café/ }).check();
  await expectAccessible(page, 'the servers found');
  await dialog.getByRole('button', { name: 'Import 1 server' }).click();
  const row = page.getByRole('list', { name: 'Servers' }).getByRole('button', { name: /^café/ });
  await expect(row).toBeVisible();
  await expect(page.getByRole('heading', { name: 'Inspect an MCP server' })).toBeVisible();

  await row.click();
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByRole('region', { name: 'Failure' })).toContainText('needs a value for NO_SUCH_ERA');
  await page.keyboard.press('ControlOrMeta+n');
  await expect(page.getByRole('heading', { name: 'Inspect an MCP server' })).toBeVisible();
  await page.keyboard.press('ControlOrMeta+PageDown');
  await page.getByRole('tab', { name: 'Findings' }).click();
  await expect(page.getByRole('tabpanel', { name: 'Findings' })).toBeVisible();
  await expect(dialog).toBeHidden();
  await page.keyboard.press('ControlOrMeta+R');
  await dialog.getByLabel('NO_SUCH_ERA').fill('legacy');
  await dialog.getByLabel(/^Remember/).check();
  await expectAccessible(page, 'the values asked for');
  await dialog.getByRole('button', { name: 'Connect' }).click();
  await expectStatus(page, 'Connected');
  const saved = JSON.parse(readFileSync(join(home, 'servers.json'), 'utf8')).mcpServers;
  expect(saved).toMatchObject({
    café: { args: [expect.anything(), '--era', 'legacy'], env: { API_KEY: '***' } },
  });

  await row.hover();
  await page.getByRole('button', { name: 'Use café in a host' }).click();
  await dialog.getByLabel('Host', { exact: true }).selectOption('Codex');
  await expect(dialog.getByRole('group', { name: 'Entry' })).toContainText('API_KEY = "***"');
  await expectAccessible(page, 'a copy for a host');
  await dialog.getByLabel('With secret values').check();
  await dialog.getByRole('button', { name: 'Copy' }).click();
  await expect
    .poll(() => app.evaluate(({ clipboard }) => clipboard.readText()))
    .toContain('API_KEY = "hush"');

  await dialog.getByRole('tab', { name: 'Tap this in its host' }).click();
  await expect(dialog.getByRole('group', { name: 'Change' })).toContainText(/launcher.+wirelens\.(sh|mjs)/);
  await expectAccessible(page, 'the change to a host');
  const edited = CURSOR.replace('--era', '--era-edited');
  writeFileSync(file, edited);
  await dialog.getByRole('button', { name: 'Change the file' }).click();
  await expect(dialog.getByRole('alert')).toContainText('nothing was written');
  await expect(dialog.getByRole('group', { name: 'Change' })).toContainText('--era-edited');
  await dialog.getByRole('button', { name: 'Change the file' }).click();
  await expect(dialog.getByRole('button', { name: 'Undo the tap' })).toBeVisible();
  await expectAccessible(page, 'a tapped host');
  expect(readFileSync(file, 'utf8')).toMatch(/\/\/ mine[^]*"tap", "--name", "café"[^]*\$\{env:NO_SUCH_ERA\}/);
  await dialog.getByRole('button', { name: 'Undo the tap' }).click();
  await expect.poll(() => readFileSync(file, 'utf8')).toBe(edited);
});

test('pasted text is imported, and a registry is asked only on request', async ({ launch }) => {
  const registry = await startRegistry();
  const { folder, env } = userWith({
    'settings.json': JSON.stringify({ version: 1, registryUrl: registry.url }),
  });
  try {
    const { page } = await launch({ env, home: folder, theme: 'dark', size: { width: 1024, height: 640 } });
    const dialog = page.getByRole('dialog');
    await page.getByRole('button', { name: /^Import servers/ }).click();
    await expect(dialog).toContainText('No host on this machine has servers');
    await dialog.getByRole('tab', { name: 'File or text' }).click();
    await dialog
      .getByLabel('Configuration text')
      .fill('"a": { "command": "x" },\n"b": { "url": "http://localhost:1" },');
    await dialog.getByRole('button', { name: 'Choose all' }).click();
    await expectAccessible(page, 'pasted text');
    await dialog.getByRole('button', { name: 'Import 2 servers' }).click();

    await page.getByRole('button', { name: /^Import servers/ }).click();
    await dialog.getByRole('tab', { name: 'Registry' }).click();
    await dialog.getByLabel('Search the registry').fill('example');
    await expect(dialog).toContainText(registry.url);
    expect(registry.requests).toEqual([]);
    await page.keyboard.press('Enter');
    await dialog.getByRole('button', { name: 'Show more' }).click();
    await expect(dialog.getByRole('button', { name: /gauge-34/ })).toBeVisible();
    await dialog.getByRole('button', { name: /^Tides/ }).click();
    await dialog.getByRole('checkbox', { name: /^tides \(npm\)/ }).check();
    await dialog.getByLabel('harbour').fill('St Ives');
    await dialog.getByLabel('units').selectOption('ft');
    await expect(dialog).toContainText("npx -y @example/tides@1.2.0 'St Ives' --units ft");
    await expectAccessible(page, 'the registry');
    await dialog.getByRole('button', { name: 'Import 1 server' }).click();
    await expect(page.getByRole('list', { name: 'Servers' }).getByRole('listitem')).toHaveCount(3);
    expect(
      JSON.parse(readFileSync(join(folder, 'servers.json'), 'utf8')).mcpServers['tides (npm)'].args,
    ).toEqual(['-y', '@example/tides@1.2.0', 'St Ives', '--units', 'ft']);
  } finally {
    registry.stop();
  }
});
