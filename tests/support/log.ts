import type { Page } from '@playwright/test';

export const grid = (page: Page) => page.getByRole('grid', { name: 'Frames' });
/** The rows in view, without the header. */
export const rows = (page: Page) =>
  grid(page)
    .getByRole('row')
    .filter({ has: page.getByRole('gridcell') });
export const row = (page: Page, text: string | RegExp) => rows(page).filter({ hasText: text });
export const selectedRow = (page: Page) => grid(page).getByRole('row', { selected: true });
export const filterBox = (page: Page) => page.getByRole('combobox', { name: 'Filter frames' });
export const detail = (page: Page) => page.getByRole('region', { name: 'Frame detail' });
export const detailTab = (page: Page, name: string) => detail(page).getByRole('tab', { name });

/** How many rows pass the filter. */
export const rowCount = async (page: Page) => Number(await grid(page).getAttribute('aria-rowcount')) - 1;

export async function filterLog(page: Page, query: string): Promise<void> {
  await filterBox(page).fill(query);
  await filterBox(page).press('Enter');
}

export const showOrder = (page: Page, name: 'Paired' | 'Wire order') =>
  page.getByRole('radio', { name }).click();

export const menuItem = (page: Page, name: string) =>
  page.getByRole('menuitem', { name: new RegExp(`^${name}`) });

/** Chooses from the menu of the record in the detail pane. */
export async function actOnFrame(page: Page, item: string): Promise<void> {
  await detail(page).getByRole('button', { name: 'Actions on the frame' }).click();
  await menuItem(page, item).click();
}
