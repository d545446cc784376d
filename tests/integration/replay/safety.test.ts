import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runCli } from '../../support/cli';
import { connected, firstText, scripted } from '../../support/connection';
import { serverArgs } from '../../support/servers';
import { tempFile } from '../../support/temp';

const notesServer = ({ seeded = false, full = false, noisy = false } = {}) =>
  scripted(`
    const notes = ${seeded} ? [{ id: crypto.randomUUID(), text: 'not yours' }] : [];
    if (${noisy}) console.log('listening');
    const json = (value) => textResult(JSON.stringify(value));
    serveLines(toolHandlers({
      create: { run: ({ text }) => ${full}
        ? { ...json({ id: notes[0].id }), isError: true }
        : json(notes[notes.push({ id: crypto.randomUUID(), text }) - 1]) },
      list: { run: () => json({ notes }) },
      delete: { run: ({ id }) => (console.error('deleted:', notes.find((note) => note.id === id)?.text), json({})) },
    }));`);

async function recorded() {
  const { call, connection, recording } = await connected(notesServer());
  const { id } = JSON.parse(firstText(await call('create', { text: 'mine' })));
  await call('list');
  await call('delete', { id });
  await connection.close();
  await recording.close();
  return ['replay', recording.path, '--ignore', '$.result'];
}

test('a replay deletes its own note on a shared server, or sends no delete and fails', async () => {
  const replay = await recorded();
  const own = await runCli([...replay, ...serverArgs(notesServer({ seeded: true }))]);
  expect(own).toMatchObject({ code: 0, stderr: expect.stringContaining('deleted: mine') });

  const baseline = tempFile('new.wirelens');
  for (const [flags, full, why] of [
    [['--only', '2,3'], false, 'was left out'],
    [['--accept', baseline], true, 'failed'],
  ] as const) {
    const server = serverArgs(notesServer({ seeded: true, full }));
    const { code, stdout, stderr } = await runCli([...replay, '--json', ...flags, ...server]);
    expect(stderr).not.toContain('deleted:');
    expect([code, JSON.parse(stdout).notSent]).toMatchObject([
      1,
      [{ step: 3, message: expect.stringContaining(`came from call 1, which ${why}`) }],
    ]);
  }
  expect(existsSync(baseline)).toBe(false);
});

test('--fail-on fails a replay whose server breaks the protocol, and is off by default', async () => {
  const replay = await recorded();
  const noisy = serverArgs(notesServer({ noisy: true }));
  expect((await runCli([...replay, ...noisy])).code).toBe(0);
  const junit = tempFile('junit.xml');
  const { code, stdout } = await runCli([
    ...replay,
    '--fail-on',
    'error',
    '--json',
    '--junit',
    junit,
    ...noisy,
  ]);
  const { same, findings } = JSON.parse(stdout);
  expect([code, same, findings]).toMatchObject([1, 3, [{ severity: 'error' }]]);
  expect(readFileSync(junit, 'utf8')).toContain('failures="1"');
  expect((await runCli([...replay, '--fail-on', 'error', '--mute', findings[0].rule, ...noisy])).code).toBe(
    0,
  );
});
