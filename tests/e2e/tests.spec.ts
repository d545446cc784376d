import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { expect, test } from '../support/app';
import { expectAccessible } from '../support/axe';
import { runCli } from '../support/cli';
import { fixturePath } from '../support/servers';
import { tempDir } from '../support/temp';
import { button, result, tab } from './shell';

const NOTES = fixturePath('notes-server.js');
const status = (page: Page, name = 'Tests') => page.getByRole('status', { name, exact: true });
const testsOfFile = (page: Page) => page.getByRole('region', { name: 'Tests of the file' });
const value = (page: Page, name: RegExp) =>
  result(page).getByRole('list', { name: 'Values' }).getByRole('button', { name });

async function useFolder(page: Page, folder: string) {
  await tab(page, 'Tests').click();
  await page.getByRole('button', { name: /^(Folder:|Choose a folder)/ }).click();
  await page.getByRole('textbox', { name: 'Folder' }).fill(folder);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toHaveCount(0);
}

async function call(page: Page, tool: string, args: Record<string, string> = {}) {
  await tab(page, 'Tools').click();
  await page.getByRole('option', { name: new RegExp(`^${tool}`) }).click();
  for (const [name, text] of Object.entries(args))
    await page.getByRole('textbox', { name, exact: true }).fill(text);
  await button(page, 'Call').click();
  await result(page).getByRole('radio', { name: 'Assert' }).click();
}

test('a test made only by clicking passes on a server that holds other people’s notes', async ({
  launch,
}) => {
  const folder = join(tempDir(), 'tests');
  const file = join(folder, 'mine.wirelens.yaml');
  const { page } = await launch({
    args: ['-e', 'API_KEY=only-in-the-session', '--', process.execPath, NOTES],
  });
  await useFolder(page, folder);
  await expect(page.getByText('No tests yet')).toBeVisible();

  await test.step('calls and a clicked value become a test', async () => {
    await call(page, 'create_note', { text: 'oat milk' });
    const [, id] = /"(.+)"/.exec(await value(page, /^id /).innerText());
    await call(page, 'list_notes');
    await value(page, /^notes /).click();
    await expect(result(page)).toContainText('structuredContent.notes: { minItems: 1 }');
    await expectAccessible(page, 'the values of a result');
    await call(page, 'delete_note', { id });
    await result(page).locator('.result-heading').getByRole('button', { name: 'Save as test' }).click();
    const dialog = page.getByRole('dialog', { name: 'Save as test' });
    await expect(dialog.getByRole('option')).toContainText(['comes along', '1 assertion', 'delete_note']);
    await dialog.getByLabel('Name').fill('A note comes and goes');
    await dialog.getByLabel('File').fill('mine');
    await expect(dialog.locator('.view-lines')).toContainText('A note comes and goes');
    await expectAccessible(page, 'Save as test');
    await button(dialog, 'Save').click();
    await button(page, 'Run file').click();
    await expect(status(page)).toContainText('1 passed, 0 failed');
    expect(readFileSync(file, 'utf8')).toContain('structuredContent.notes: { minItems: 1 }');
    expect(readFileSync(file, 'utf8')).not.toMatch(new RegExp(`${id}|only-in-the-session`));
  });

  await test.step('it passes beside other notes, and deletes only its own', async () => {
    const { code, stdout } = await runCli(['test', folder, '-e', 'SEED=not yours', '--json'], {
      env: { API_KEY: 'other' },
    });
    const recording = readFileSync(JSON.parse(stdout).tests[0].recording, 'utf8');
    expect(recording).toContain('not yours');
    expect(recording.match(/"deleted: [^"]*/g)).toEqual(['"deleted: oat milk']);
    expect(code).toBe(0);
  });

  await test.step('a later click adds a line to the file, and a second takes it back', async () => {
    const before = `# Mine.\n${readFileSync(file, 'utf8').replace('tests:', '\ntests:   # all')}`;
    writeFileSync(file, before);
    await tab(page, 'Tools').click();
    await page.getByRole('option', { name: /^list_notes/ }).click();
    await result(page).getByRole('radio', { name: 'Assert' }).click();
    await value(page, /^count /).press('Enter');
    await expect(result(page)).toContainText(/Line \d+: structuredContent.count: 1/);
    expect(readFileSync(file, 'utf8')).toBe(before.replace('count: { type: number }', 'count: 1'));
    await page.keyboard.press('Enter');
    await expect.poll(() => readFileSync(file, 'utf8')).toBe(before);
  });
});

test('a failed step leads to its frame, and an edit or a change on disk runs it again', async ({
  launch,
}) => {
  const folder = tempDir();
  const file = join(folder, 'notes.wirelens.yaml');
  const textWith = (expected: string) =>
    [
      '\uFEFFversion: 1',
      `server: { command: ${JSON.stringify(process.execPath)}, args: [${JSON.stringify(NOTES)}] }`,
      'tests:',
      '  - name: The list starts empty',
      '    steps:',
      '      - call: list_notes # no arguments',
      '  - name: A note keeps its text',
      '    steps:',
      '      - call: create_note',
      '        args: { text: milk }',
      '        expect:',
      `          structuredContent.text: ${expected}`,
    ].join('\r\n');
  writeFileSync(file, textWith('mil'));
  writeFileSync(join(folder, 'typo.wirelens.yaml'), 'version: 1\ntests:\n  - name: a\n    stesp: []\n');
  const { page } = await launch({ args: ['--', process.execPath, NOTES] });
  const { keyboard } = page;
  await useFolder(page, folder);

  await test.step('a mistake in one file stops a run of all, and not of another file', async () => {
    await button(page, 'Run all').click();
    await expect(page.getByRole('alert').first()).toContainText('typo.wirelens.yaml:4 Unknown key "stesp"');
    await keyboard.press('ControlOrMeta+Enter');
    await expect(status(page)).toContainText('1 passed, 1 failed');
    await expect(testsOfFile(page)).toContainText('Expected"mil"Actual"milk"');
    await expect(testsOfFile(page)).toContainText('Never called: delete_note, echo');
    await expect(tab(page, 'Tests')).toContainText('1 failed');
    await expectAccessible(page, 'a failed test');
  });

  await test.step('its frame opens, and a value of that run goes into the file', async () => {
    await testsOfFile(page).locator('.test-failure').getByRole('button', { name: 'Show frame' }).click();
    await expect(page.getByRole('heading', { name: /^#\d+ tools\/call create_note/ })).toBeVisible();
    await result(page).getByRole('radio', { name: 'Assert' }).click();
    await value(page, /^id /).click();
    await expect
      .poll(() => readFileSync(file, 'utf8'))
      .toBe(textWith('mil\r\n          structuredContent.id: { format: uuid }'));
    await value(page, /^id /).click();
    await expect.poll(() => readFileSync(file, 'utf8')).toBe(textWith('mil'));
    await keyboard.press('ControlOrMeta+w');
  });

  const typeAtEnd = async (text: string) => {
    await page.getByRole('textbox', { name: /^Text of notes/ }).focus();
    await keyboard.press(process.platform === 'darwin' ? 'Meta+ArrowDown' : 'Control+End');
    await keyboard.type(text);
  };
  await test.step('a saved edit keeps every other byte, and runs', async () => {
    await button(page, 'Run on a change').click();
    await typeAtEnd('k');
    await keyboard.press('ControlOrMeta+s');
    await expect(status(page)).toContainText('2 passed, 0 failed');
    expect(readFileSync(file, 'utf8')).toBe(textWith('milk'));
  });

  await test.step('a change on disk runs too, and an unsaved edit does not overwrite it', async () => {
    await typeAtEnd(': x');
    await expect(status(page, 'Mistakes in the file')).toContainText('Line 12');
    writeFileSync(file, textWith('cream'));
    await expect(testsOfFile(page)).toContainText('Expected"cream"');
    await keyboard.press('ControlOrMeta+s');
    await expect(page.getByText('has changed since it was read')).toBeVisible();
    await expectAccessible(page, 'a conflict');
    await button(page, 'Discard my edit').click();
    await expect(page.getByRole('tabpanel').locator('.view-lines')).toContainText('cream');
    expect(readFileSync(file, 'utf8')).toBe(textWith('cream'));
  });
});

test('fuzzing shows its progress, and a failure becomes a test that fails', async ({ launch }) => {
  const folder = tempDir();
  const tools = ['page', 'lax', 'write', 'hang'];
  const { page } = await launch({
    args: ['--', process.execPath, fixturePath('fragile-server.js'), ...tools],
  });
  await useFolder(page, folder);
  await page.getByRole('radio', { name: 'Fuzzing' }).click();
  const list = page.getByRole('listbox', { name: 'Tools to fuzz' });
  await expect(list.getByRole('option', { checked: false })).toHaveText([/^write/]);
  await button(page, 'Fuzz').click();
  await expect(status(page, 'Fuzzing')).toContainText('hang, tool 3 of 3');
  await expect(page.getByRole('progressbar', { name: 'Fuzzing' })).toBeVisible();
  await expectAccessible(page, 'fuzzing');
  await button(page, 'Stop fuzzing').click();
  await expect(page.getByText('The run was stopped.').first()).toBeVisible();

  const failure = page.getByRole('article').filter({ hasText: 'page: crash' });
  await expect(failure).toContainText('{"query":"","limit":7321}');
  await button(failure, 'Save as test').click();
  await expect(failure).toContainText('Saved as page-crash-');
  expect(readdirSync(folder)).toHaveLength(1);

  await list.getByRole('option', { name: /^write/ }).click();
  await page.keyboard.press('Space');
  await button(page, 'Fuzz').click();
  await expect(page.getByRole('dialog')).toContainText('1 tool may change things');
  await page.keyboard.press('Escape');

  await failure.getByRole('button', { name: 'Saved as' }).click();
  await button(page, 'Run all').click();
  await expect(testsOfFile(page)).toContainText('RangeError: no such page');
});
