import type { Locator, Page } from '@playwright/test';
import { fixturePath, nodeServer, serverArgs } from './servers';

export const formsArgs = () => serverArgs(nodeServer('forms', [fixturePath('forms/forms-server.js')]));

export const deskStdio = () => nodeServer('desk', [fixturePath('forms/desk-server.js')]);

/** A Monaco editor's text box. */
export const editor = (within: Page | Locator, name: string) =>
  within.getByRole('textbox', { name, exact: true });

/** What a Monaco editor has drawn. */
export const editorText = (page: Page, name: string) =>
  page.locator('.editor', { has: editor(page, name) }).locator('.view-lines');

/** Replaces an editor's text as a paste does, so that no bracket is closed for it. */
export async function setEditorText(page: Page, name: string, text: string): Promise<void> {
  await editor(page, name).focus();
  await page.keyboard.press('ControlOrMeta+a');
  await editor(page, name).evaluate((box, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', pasted);
    box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}
