import { readFileSync } from 'node:fs';
import { expect, test } from '../support/app';
import { expectAccessible } from '../support/axe';
import { button, openTab, recordingIn, result } from '../support/catalog';
import { fixturePath } from '../support/servers';

test('the Skills view shows each skill’s files, and reads and verifies them only on request', async ({
  launch,
}) => {
  const { page, home } = await launch({
    args: ['--', process.execPath, fixturePath('skills-server.js'), 'faulty'],
  });
  const skills = page.getByRole('listbox', { name: 'Skills' });
  const files = page.getByRole('listbox', { name: 'Files' });
  await openTab(page, 'Skills');
  await expect(skills.getByRole('option')).toHaveCount(5);
  await expect(files.getByRole('option')).toHaveText([/^SKILL.md.*not read/, /^forms\/refund.md/, /^assets/]);
  expect(readFileSync(recordingIn(home), 'utf8')).not.toContain('resources/read');

  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(result(page)).toContainText('Fill in the form for the café.');
  await expect(result(page).locator('.markdown').getByRole('heading')).toHaveText(['Refunds']);
  await expect(result(page).locator('.markdown pre')).toContainText('name: refunds');
  await expect(files.getByRole('option')).toHaveText([/verified/, /not read/, /not read/]);
  await button(page, 'Verify all').press('Enter');
  await expect(files.getByRole('option')).toHaveText([/verified/, /verified/, /verified/]);

  await skills.press('ArrowDown');
  await expect(page.getByText('The entry has no digests')).toBeVisible();
  await skills.press('ArrowDown');
  await expect(page.getByRole('heading', { name: 'invoices' })).toBeVisible();
  await button(page, 'Verify all').press('Enter');
  await expect(files.getByRole('option')).toHaveText([/verified/, /failed/]);
  await files.press('ArrowDown');
  await expect(page.getByText(/terms.md has the digest/)).toBeVisible();
  await expect(result(page)).toContainText('90 days');
  await expectAccessible(page, 'the Skills view');
});
