import { expect, test } from '../support/app';
import { runCli } from '../support/cli';
import { fixturePath, nodeServer, serverArgs } from '../support/servers';
import { tempDir } from '../support/temp';

test('a session from a shell is live in the window', async ({ launch }) => {
  const home = tempDir();
  const run = (...args: string[]) => runCli(args, { home });
  const { page } = await launch({ home });
  await run(
    'session',
    'start',
    'dev',
    ...serverArgs(nodeServer('projects', [fixturePath('project-server.js')])),
  );
  try {
    await page
      .getByRole('list', { name: 'Taps' })
      .getByRole('button', { name: /Session with/ })
      .click();
    await run('call', 'use_project', 'key=WEB', '--session', 'dev');
    const frames = page.getByRole('grid', { name: 'Frames' });
    await expect(frames.getByRole('row', { name: /now in WEB/ })).toBeVisible();
    await run('session', 'stop', 'dev');
    await expect(frames.getByRole('row', { name: /Disconnected/ })).toBeVisible();
  } finally {
    await run('session', 'stop', 'dev');
  }
});
