import type { Page } from '@playwright/test';
import { expect, test } from '../support/app';
import { expectAccessible } from '../support/axe';
import { button, callTool, inputRequest, openTab, pick, result } from '../support/catalog';
import { deskStdio, editor, editorText, setEditorText } from '../support/forms';
import { serverArgs } from '../support/servers';

const box = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });
const line = (page: Page) => page.getByRole('region', { name: 'Input request' });
/** Makes the server elicit, and leaves the focus where it is. */
const cue = (page: Page) => button(page, 'Ping').dispatchEvent('click');

test('what is typed into a form is sent once, and never lost', async ({ launch }) => {
  const { page } = await launch({ args: serverArgs(deskStdio()) });
  const { keyboard } = page;
  let notes = 0;
  const expectNote = (args: string) => expect(result(page)).toContainText(`note ${++notes} ${args}`);

  await test.step('a form shows no problem until it is touched', async () => {
    await callTool(page, 'exact');
    await expect(result(page)).toContainText('ratio');
    await pick(page, 'note');
    await expect(box(page, 'title')).toBeVisible();
    await expectAccessible(page, 'an untouched form');
    await expect(page.getByText('Is required')).toHaveCount(0);
    await expect(button(page, 'Call anyway')).toHaveCount(0);
    await box(page, 'body').fill('x');
    await expect(page.getByText('Is required')).toBeVisible();
    await keyboard.press('ControlOrMeta+Shift+x');
  });

  await test.step('Tab goes from field to field, and Enter calls', async () => {
    await box(page, 'title').focus();
    await keyboard.type('Shopping');
    await keyboard.press('Tab');
    await keyboard.type('buy milk\n');
    await expectNote('{"title":"Shopping","body":"buy milk"}');
  });

  await test.step('null, not sent and empty have keys', async () => {
    for (const [key, body] of [
      ['n', ',"body":null'],
      ['x', ''],
      ['e', ',"body":""'],
    ]) {
      await keyboard.press(`ControlOrMeta+Shift+${key}`);
      await keyboard.press('Enter');
      await expectNote(`{"title":"Shopping"${body}}`);
    }
  });

  await test.step('a double click or a held Enter calls once', async () => {
    await button(page, 'Call').dblclick();
    await expectNote('');
    for (const target of [button(page, 'Call'), box(page, 'title')]) {
      await target.focus();
      for (let repeat = 0; repeat < 3; repeat++) await keyboard.down('Enter');
      await keyboard.up('Enter');
      await expectNote('');
    }
    await box(page, 'title').fill('last');
    await keyboard.press('Enter');
    await expectNote('{"title":"last"');
  });

  await test.step('typing over all of the JSON leaves what was typed', async () => {
    await page.getByRole('radio', { name: 'JSON', exact: true }).click();
    await editor(page, 'Arguments').focus();
    await keyboard.press('ControlOrMeta+a');
    await keyboard.type('{"title":"typed","body":"over"}');
    await keyboard.press('ControlOrMeta+Enter');
    await expectNote('{"title":"typed","body":"over"}');
  });

  await test.step('invalid JSON is an error at the editor, and is not sent', async () => {
    await setEditorText(page, 'Arguments', '{"title":"a",}');
    await keyboard.press('ControlOrMeta+Enter');
    await expect(page.locator('.form-json')).toContainText(/Invalid JSON: .*line 1 column 14/);
    await expect(button(page, 'Call')).toBeDisabled();
    await expect(editorText(page, 'Arguments')).toHaveText('{"title":"a",}');
    await setEditorText(page, 'Arguments', '{"title":"kept"}');
    await keyboard.press('ControlOrMeta+Enter');
    await expectNote('{"title":"kept"}');
    await expect(page.getByRole('alert').filter({ hasText: 'JSON' })).toHaveCount(0);
    await page.getByRole('radio', { name: 'Form', exact: true }).click();
  });

  await test.step('an example has a union’s tag, and strings that fit their names', async () => {
    await pick(page, 'adopt');
    await button(page, 'Fill with an example').press('Enter');
    await keyboard.press('ControlOrMeta+Enter');
    await expect(result(page)).toContainText('{"ownerName":"example owner name","pet":{"kind":"cat"}}');
    await pick(page, 'note');
  });

  await test.step('the fields of a prompt have the same keys', async () => {
    await openTab(page, 'Prompts');
    await box(page, 'to').focus();
    await keyboard.type('Ada');
    await keyboard.press('Tab');
    await keyboard.type('a friend\n');
    await expect(result(page)).toContainText('to Ada from a friend');
    await keyboard.press('ControlOrMeta+Shift+x');
    await expect(result(page)).toContainText('Stale');
    await keyboard.press('Enter');
    await expect(result(page)).toContainText('to Ada from undefined');
  });

  await test.step('a renamed server keeps its arguments and results', async () => {
    await openTab(page, 'Resources');
    await button(page, 'Read').click();
    await expect(result(page)).toContainText('a memo');
    await openTab(page, 'Tools');
    await keyboard.press('ControlOrMeta+e');
    await page.getByRole('dialog').getByLabel('Name', { exact: true }).fill('bureau');
    await button(page, 'Save and connect').click();
    await expect(page.getByRole('dialog')).toBeHidden();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('bureau');
    await expect(box(page, 'title')).toHaveValue('kept');
    await expect(result(page)).toContainText('{"title":"kept"}');
  });
});

test('an elicitation docks at its call, and takes neither the focus nor a key', async ({ launch }) => {
  const { page } = await launch({ args: serverArgs(deskStdio()) });
  const { keyboard } = page;

  await test.step('from another form it is a badge and a line', async () => {
    await callTool(page, 'deploy');
    await pick(page, 'note');
    await box(page, 'title').pressSequentially('half a ');
    await cue(page);
    await expect(line(page)).toContainText('Elicitation from deploy Really deploy to production?');
    await expect(page.getByRole('list', { name: 'Open servers' })).toContainText('needs input');
    await keyboard.type('sentence');
    await keyboard.press('ControlOrMeta+Enter');
    await expect(result(page)).toContainText('{"title":"half a sentence"}');
    await expect(inputRequest(page)).toHaveCount(0);
    await expectAccessible(page, 'the line of an input request');
  });

  await test.step('the line leads into it, and what is typed there is kept', async () => {
    await button(line(page), 'Show').click();
    await expect(result(page).getByRole('group', { name: 'Elicitation' })).toContainText('Really deploy');
    await expect(box(page, 'reason')).toBeFocused();
    await expect(line(page)).toBeHidden();
    await keyboard.type('a fix');
    await expectAccessible(page, 'a docked elicitation');
    await openTab(page, 'Handshake');
    await keyboard.press('ControlOrMeta+i');
    await expect(box(page, 'reason')).toBeFocused();
    await keyboard.press('ControlOrMeta+Enter');
  });

  await test.step('the next one is not armed by the keys that accepted the first', async () => {
    await expect(inputRequest(page)).toContainText('And drop the old tables?');
    await expect(result(page)).toBeFocused();
    await keyboard.press('ControlOrMeta+Enter');
    await button(inputRequest(page), 'Decline').click();
    await expect(result(page)).toContainText('accept a fix, then decline');
    await expect(button(page, 'History')).toHaveText('1');
  });

  await test.step('one that no call caused opens in place of the line', async () => {
    await callTool(page, 'arm');
    await expect(result(page)).toContainText('armed');
    await cue(page);
    await button(line(page), 'Show').click();
    await expect(inputRequest(page)).toContainText('Is anybody there?');
    await button(inputRequest(page), 'Cancel').click();
    await expect(inputRequest(page)).toBeHidden();
  });
});

test('after a dialog, a field has its caret back, and Ctrl+A selects its text', async ({ launch }) => {
  const { page } = await launch({ args: serverArgs(deskStdio()) });
  const { keyboard } = page;
  const visit = async (key: string) => {
    await keyboard.press(`ControlOrMeta+${key}`);
    await expect(page.getByRole('dialog')).toBeVisible();
    await keyboard.press('Escape');
    await expect(box(page, 'title')).toBeFocused();
  };
  await pick(page, 'note', { title: 'old' });
  for (const key of ['k', 'e']) {
    await visit(key);
    await keyboard.press('ControlOrMeta+a');
    await keyboard.type('milk');
    await expect(box(page, 'title')).toHaveValue('milk');
    await keyboard.press('ArrowLeft');
    await visit(key);
    await keyboard.press('Backspace');
    await expect(box(page, 'title')).toHaveValue('mik');
  }
});
