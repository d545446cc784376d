import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { expect, test } from '../support/app';
import { button, openTab, pick, result } from '../support/catalog';
import { editor, editorText, formsArgs, setEditorText } from '../support/forms';

const box = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });
const list = (page: Page, name: string) => page.getByRole('combobox', { name, exact: true });
const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();
const show = (page: Page, view: string) => page.getByRole('radio', { name: view, exact: true }).click();

async function expectSent(page: Page, text: string) {
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(result(page).getByText(`sent ${text}`, { exact: true })).toBeVisible();
}

test('not sent, null and empty are three states, and numbers go as typed', async ({ launch }) => {
  const { page } = await launch({ args: formsArgs() });
  await openTab(page, 'Tools');
  await pick(page, 'optionals');
  await expect(box(page, 'limit')).toHaveAttribute('placeholder', 'not sent (default: 20)');
  await expectSent(page, '{}');

  await box(page, 'city').fill('Oslo');
  await list(page, 'size').selectOption('m');
  await expectSent(page, '{"city":"Oslo","size":"m"}');

  await press(page, 'city: Send null');
  await list(page, 'size').selectOption('null');
  await expect(box(page, 'city')).toHaveAttribute('placeholder', 'null');
  await expectSent(page, '{"city":null,"size":null}');

  await press(page, 'city: Do not send');
  await expect(box(page, 'city')).toBeFocused();
  await list(page, 'size').selectOption('not sent');
  await press(page, 'city: Send empty');
  await press(page, 'tags: Send empty');
  await page.getByRole('radiogroup', { name: 'urgent' }).getByRole('radio', { name: 'false' }).click();
  await expect(box(page, 'city')).toHaveAttribute('placeholder', 'empty string');
  await expectSent(page, '{"city":"","tags":[],"urgent":false}');
  for (const name of ['city', 'tags', 'urgent']) await press(page, `${name}: Do not send`);

  for (const number of ['-3.05', '2.0', '9007199254740993']) {
    await box(page, 'ratio').clear();
    await box(page, 'ratio').pressSequentially(number);
    await expectSent(page, `{"ratio":${number}}`);
  }

  await box(page, 'ratio').fill('1,5');
  await expect(box(page, 'ratio')).toHaveAccessibleDescription('Must be a number or null, not a string');
  await expect(button(page, 'Call anyway')).toBeVisible();
  await expectSent(page, '{"ratio":"1,5"}');

  await box(page, 'ratio').clear();
  await box(page, 'city').pressSequentially('two');
  await page.keyboard.press('Shift+Enter');
  await page.keyboard.type('more\nlines');
  await expectSent(page, '{"city":"two\\nmore\\nlines"}');
});

test('objects, unions, tuples, maps and recursion are filled in field by field', async ({ launch }) => {
  const { page } = await launch({ args: formsArgs() });
  await openTab(page, 'Tools');
  await pick(page, 'nested');
  await box(page, 'street').fill('Main');
  await list(page, 'pet: alternative').selectOption('Dog');
  await press(page, 'tricks: Add');
  await page.keyboard.type('sit');
  await box(page, 'key').pressSequentially('-7');
  await press(page, 'point: Add');
  await page.keyboard.type('1.0');
  await box(page, 'point[1]').fill('2');
  await press(page, 'stock: Add');
  await press(page, 'stock: Add a key');
  await page.keyboard.type('nails');
  await box(page, 'nails').fill('3');
  await page.getByRole('checkbox', { name: 'sizes: m' }).check();
  await box(page, 'extra').pressSequentially('{"a": [1.50]}');
  await expectSent(
    page,
    '{"home":{"street":"Main"},"pet":{"kind":"dog","tricks":["sit"]},"key":-7,"point":[1.0,2],"stock":{"nails":3},"sizes":["m"],"extra":{"a":[1.50]}}',
  );
  const audit = await new AxeBuilder({ page }).setLegacyMode().include('.form').analyze();
  expect(audit.violations).toEqual([]);

  await pick(page, 'tree');
  await box(page, 'label').fill('a');
  await press(page, 'next: Add');
  await page.keyboard.type('b');
  await expectSent(page, '{"root":{"label":"a","next":{"label":"b"}}}');

  await pick(page, 'lookup');
  await box(page, 'id').fill('7');
  await expectSent(page, '{"by":"id","id":7}');
  await list(page, 'Arguments: alternative').selectOption('by: name');
  await box(page, 'name').fill('x');
  await expectSent(page, '{"by":"name","name":"x"}');
});

test('the form, the JSON editor and the request are one state', async ({ launch }) => {
  const { page } = await launch({ args: formsArgs() });
  await openTab(page, 'Tools');
  await pick(page, 'optionals');
  await box(page, 'ratio').fill('1.0');
  await show(page, 'JSON');
  await expect(editorText(page, 'Arguments')).toContainText('"ratio": 1.0');

  await setEditorText(page, 'Arguments', '{"o":{"n":1}}');
  await expectSent(page, '{"o":{"n":1}}');
  for (const key of ['ArrowLeft', 'ArrowLeft', 'Backspace', '2', '3']) await page.keyboard.press(key);
  await expectSent(page, '{"o":{"n":23}}');

  for (const key of ['End', 'ArrowLeft']) await page.keyboard.press(key);
  await page.keyboard.type(',"li');
  await expect(page.getByRole('listbox', { name: 'Suggest' })).toContainText('limit');
  await page.keyboard.press('Enter');
  await page.keyboard.type('0');
  await expect(page.getByText('limit must be at least 1')).toBeVisible();
  await expect(page.locator('.squiggly-warning')).toHaveCount(1);
  await page.keyboard.press('Escape');
  await page.keyboard.press('Tab');
  await expect(editor(page, 'Arguments')).not.toBeFocused();

  await show(page, 'Form');
  await pick(page, 'tree');
  await pick(page, 'optionals');
  await expect(box(page, 'o')).toHaveValue('{"n":23}');
  await box(page, 'limit').fill('5');
  await expectSent(page, '{"o":{"n":23},"limit":5}');

  await show(page, 'JSON');
  await setEditorText(page, 'Arguments', '{"city":');
  await show(page, 'Form');
  await expect(page.getByText('The form comes back once')).toBeVisible();
  await expect(editorText(page, 'Arguments')).toHaveText('{"city":');
});

test('a hostile schema leaves the form usable', async ({ launch }) => {
  const { page } = await launch({ args: formsArgs() });
  await openTab(page, 'Tools');
  await pick(page, 'hostile');
  await expect(page.getByText('<img src=x onerror=alert(1)>')).toBeVisible();
  const word = `${'a'.repeat(60)}!`;
  await box(page, 'word').fill(word);
  await box(page, 'wide').fill('[1]');
  await page.getByRole('button', { name: 'Show more (54 left)' }).click();
  await box(page, 'p149').fill('last');
  await expectSent(page, `{"word":"${word}","wide":[1],"p149":"last"}`);
  await expect(page.getByText('Not validated')).toBeVisible();
});
