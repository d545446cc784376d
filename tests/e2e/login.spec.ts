import type { ElectronApplication } from '@playwright/test';
import { type Protected, startProtected } from '../servers/oauth/oidc';
import { expect, test } from '../support/app';
import { expectAccessible } from '../support/axe';
import { runCli } from '../support/cli';
import { browse, exportAll, holdersOf } from '../support/login';

let server: Protected;
test.beforeEach(async () => void (server = await startProtected()));
test.afterEach(() => server.stop());

/** Stands in for the system's browser. Gives a function that waits for the next address. */
async function catchLinks(app: ElectronApplication) {
  await app.evaluate(({ shell }) => {
    const links: string[] = (globalThis.links = []);
    shell.openExternal = async (url) => void links.push(url);
  });
  return async () => {
    await expect.poll(() => app.evaluate(() => globalThis.links.length)).toBe(1);
    return app.evaluate(() => globalThis.links.pop() as string);
  };
}

test('an authorization from the window outlives its token, and leaves secrets only in the secret store', async ({
  launch,
}) => {
  const { app, page, home } = await launch({ args: ['--url', server.url] });
  let printed = '';
  for (const stream of [app.process().stdout, app.process().stderr])
    stream!.on('data', (text) => (printed += text));
  page.on('console', (message) => (printed += message.text()));
  const nextLink = await catchLinks(app);
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const token = page.getByRole('region', { name: 'Access token' });
  const echo = async (message: string) => {
    await page.getByRole('tab', { name: /^Tools/ }).click();
    await page.getByRole('option', { name: /^echo/ }).click();
    await page.getByRole('textbox', { name: /^message/ }).fill(message);
    await page.getByRole('button', { name: /^Call/ }).click();
    await expect(page.getByRole('region', { name: 'Result' })).toContainText(message);
  };

  await button('Cancel authorization').click();
  await expect(page.getByRole('alert')).toContainText('The authorization was cancelled.');
  await button('Server settings').click();
  await page.getByRole('tab', { name: 'Authorization' }).click();
  await page.getByLabel('Client ID', { exact: true }).fill('desk');
  await page.getByLabel('Client secret').fill(server.clientSecret);
  await page.getByLabel('Redirect URI').fill('http://127.0.0.1:0/callback');
  await expectAccessible(page, "a server's authorization settings");
  await button('Save and connect').click();
  await expect(page.getByRole('region', { name: 'Authorization' })).toContainText(
    'orders:read offline_access',
  );
  await expectAccessible(page, 'the request to log in');
  await button('Log in').click();
  expect((await browse(await nextLink())).status).toBe(200);
  await echo('before');

  await page.getByRole('tab', { name: 'Handshake' }).click();
  await page.getByRole('radio', { name: 'Authorization' }).click();
  for (const fact of [server.url, 'orders:read', '"sub": "tester"']) await expect(token).toContainText(fact);
  await expectAccessible(page, 'the login steps and the token');
  server.seconds = 2;
  await button('Refresh').click();
  await expect(token.getByText('expired', { exact: true })).toBeVisible();
  server.seconds = 600;
  await echo('after');
  expect(server.grants).toEqual(['authorization_code', 'refresh_token', 'refresh_token']);

  await page.getByRole('tab', { name: 'Handshake' }).click();
  await button('Expire').click();
  await expect(token.getByText('expired', { exact: true })).toBeVisible();
  const shown = (await page.getByRole('list', { name: 'Authorization steps' }).textContent())!;
  expect(shown).toContain('code_verifier = ***');
  const cli = await runCli(['info', '--url', server.url], { home });
  expect(cli).toMatchObject({ code: 0, stderr: expect.stringContaining('Refresh') });

  await app.close();
  expect(await exportAll(home)).toBe(2);
  expect([...server.secrets.values()]).toEqual(
    expect.arrayContaining(['client_secret', 'code', 'code_verifier', 'access_token', 'refresh_token']),
  );
  const texts = { shown, printed, cli: cli.stdout + cli.stderr };
  expect(holdersOf(server.secrets.keys(), home, texts)).toEqual(['secrets.json']);
});

test('an authorization pauses at each step, says what a forged callback lacked, and ends with Log out', async ({
  launch,
}) => {
  const { app, page } = await launch({ args: ['--url', server.url] });
  const nextLink = await catchLinks(app);
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const strip = page.getByRole('region', { name: 'Authorization' });
  const steps = page.getByRole('list', { name: 'Authorization steps' });

  await button('Step by step').click();
  await expect(strip).toContainText('Next: Authorization request');
  await expect(steps).toContainText('Registered a client.');
  await expect(button('Next step')).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(strip).toContainText('Next: open the browser');
  await expect(steps.getByText('S256', { exact: true })).toBeVisible();
  await button('Next step').click();
  await browse(`${new URL(await nextLink()).searchParams.get('redirect_uri')}?code=forged&state=forged`);
  await expect(page.getByRole('alert')).toContainText('its state is wrong');
  await expect(steps.getByText('The "state" that was sent.')).toBeVisible();
  await expect(page.getByText('No token')).toBeVisible();

  await button('Step through').click();
  await expect(strip).toContainText('Next: Resource metadata');
  await button('Run through').click();
  await browse(await nextLink());
  await expect(page.getByRole('tab', { name: /^Tools \d/ })).toBeVisible();
  await button('Log out').click();
  await expect(steps).toContainText('The issuer revoked it.');
  await expect(page.getByText('No token')).toBeVisible();
  expect(server).toMatchObject({ grants: ['authorization_code'], revoked: 1 });
});
