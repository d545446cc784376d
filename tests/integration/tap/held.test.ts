import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, startCli } from '../../support/cli';
import { fixturePath, nodeServer, serverArgs } from '../../support/servers';
import { tempDir, tempFile } from '../../support/temp';

const SERVER = serverArgs(nodeServer('projects', [fixturePath('project-server.js')]));
const RULES = `version: 1
rules:
  - { when: "name:exact", hold: request }
  - { when: "name:current_project", hold: response }
`;
const call = (id: number, name: string, args = '{}') =>
  `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"${name}","arguments":${args}}}`;

function startTap(home = tempDir()) {
  const tap = startCli(['tap', '--rules', tempFile('rules.yaml', RULES), ...SERVER], { home });
  const held = (...words: string[]) => runCli(['held', ...words], { home });
  return {
    ...tap,
    home,
    held,
    send: (...frames: string[]) => tap.child.stdin.write(`${frames.join('\n')}\n`),
    list: async () => JSON.parse((await held('--json')).stdout).held,
  };
}

test('a shell lists held frames, and resumes, edits, responds to or drops each', async () => {
  const { send, held, list, output, child, done, home } = startTap();
  const first = call(1, 'exact', '{"n":9007199254740993}');
  send(
    first,
    call(2, 'exact'),
    call(3, 'exact'),
    call(4, 'exact'),
    call(5, 'current_project'),
    call(6, 'exact'),
  );
  send('{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":6}}', call(7, 'pid'));
  await expect.poll(() => output.stdout).toContain('"id":7');
  const frames = await list();
  expect(frames.map(({ side, text }) => [side, JSON.parse(text).id])).toEqual([
    ['client', 1],
    ['client', 2],
    ['client', 3],
    ['client', 4],
    ['server', 5],
  ]);
  expect(frames[0]).toMatchObject({ text: first, method: 'tools/call', name: 'exact' });
  const ids = frames.map(({ id }) => id);

  expect(await held('resume', ids[1], '--with', call(9, 'exact'))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('with the id 2'),
  });
  const saved = tempFile('edit.json', `\ufeff${call(2, 'exact', '{"n":1.0}').replace(',', ',\r\n  ')}\r\n`);
  const results = await Promise.all([
    held('resume', ids[0]),
    held('resume', ids[1], '--with', `@${saved}`),
    held('respond', ids[2], '--with', '{"error":{"code":-1,"message":"planted"}}'),
    held('drop', ids[3]),
    held('resume', ids[4], '--with', frames[4].text.replace('none', 'edited')),
  ]);
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0, 0]);
  expect(await held('drop', ids[0])).toMatchObject({ code: 1, stderr: expect.stringContaining('No frame') });
  child.stdin.end();
  const lines = (await done).stdout.trim().split('\n');
  const byId = Object.fromEntries(lines.map((line) => [JSON.parse(line).id, line]));
  expect(byId).toEqual({
    1: expect.stringContaining('{"n":9007199254740993}'),
    2: expect.stringContaining('{"n":1.0}'),
    3: expect.stringContaining('planted'),
    5: expect.stringContaining('edited'),
    7: expect.any(String),
  });
  expect(readdirSync(join(home, 'control'))).toEqual([]);
});

test('what a killed tap left behind is cleared by the next one', async () => {
  const killed = startTap();
  killed.send(call(1, 'exact'));
  await expect.poll(killed.list).toHaveLength(1);
  killed.child.kill('SIGKILL');
  await killed.done;
  const folder = join(killed.home, 'control');
  const pids = () =>
    readdirSync(folder)
      .filter((file) => file.endsWith('.json'))
      .map((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')).pid);
  expect(pids()).toEqual([killed.child.pid]);
  const next = startTap(killed.home);
  await expect.poll(pids).toEqual([next.child.pid]);
  next.child.stdin.end();
  await next.done;
  expect(readdirSync(folder)).toEqual([]);
});

test('a tap is reached from a data folder too deep for a socket', async () => {
  const { send, list, held, child, done, home } = startTap(join(tempDir(), 'é'.repeat(60)));
  send(call(1, 'exact'));
  await expect.poll(list).toHaveLength(1);
  const folder = join(home, 'control');
  const { address } = JSON.parse(readFileSync(join(folder, readdirSync(folder)[0]), 'utf8'));
  await held('resume', (await list())[0].id);
  child.stdin.end();
  expect((await done).stdout).toContain('"id":1');
  expect([readdirSync(folder), existsSync(dirname(address))]).toEqual([[], false]);
});

test('a tap that cannot open its control channel says so and forwards', async () => {
  const home = tempDir();
  writeFileSync(join(home, 'control'), '');
  const { send, child, done } = startTap(home);
  send(call(1, 'pid'));
  child.stdin.end();
  expect(await done).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('"id":1'),
    stderr: expect.stringContaining('wirelens held cannot reach this process'),
  });
});
