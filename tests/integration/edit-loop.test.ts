import {
  appendFileSync,
  copyFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { changeLoopSettings, readLoopSettings } from '../../src-main/workflows/watch/loop-settings';
import { listCalls, moveCalls, removeCall, saveCall } from '../../src-main/workflows/watch/saved-calls';
import { guessPath, SourceWatch } from '../../src-main/workflows/watch/source-watch';
import { LiveSession } from '../../src-main/apps/rpc/live-session';
import { homePath } from '../../src-main/platform/home';
import { catalogOf } from '../../src-main/recording/flows/list-view';
import { scripted } from '../support/connection';
import { ROOT } from '../support/paths';
import { tempDir } from '../support/temp';

beforeEach(() => void (process.env.WIRELENS_HOME = tempDir()));

const eventually = (read: () => unknown) => expect.poll(read, { timeout: 30_000 });
const useSample = (name: string) =>
  copyFileSync(join(ROOT, `tests/samples/${name}-v1.json`), homePath(`${name}.json`));

test('saved calls open from version 1, keep their digits, and are replaced by name', async () => {
  useSample('calls');
  const [first] = await listCalls();
  expect(first).toEqual({
    server: 'orders',
    name: 'Large id',
    tool: 'get_order',
    arguments: '{"id":9007199254740993}',
  });
  await Promise.all(['a', 'b'].map((server) => saveCall({ ...first, server })));
  await saveCall({ ...first, arguments: '{"id":1.0}' });
  await removeCall({ ...first, server: 'a' });
  await moveCalls('b', 'c');
  expect(await listCalls()).toEqual([
    { ...first, arguments: '{"id":1.0}' },
    { ...first, server: 'c' },
  ]);
  await expect(saveCall({ ...first, arguments: '{' })).rejects.toThrow('not JSON');
});

test('a file of calls with a wrong entry names it, and is not written to', async () => {
  const text = '\uFEFF{"calls":[{"server":"a","name":"b","tool":"c","arguments":{}}]}\r\n';
  writeFileSync(homePath('calls.json'), text);
  await expect(saveCall({ server: 'a', name: 'n', tool: 't', arguments: '{}' })).rejects.toThrow(
    '$.calls[0].arguments',
  );
  expect(readFileSync(homePath('calls.json'), 'utf8')).toBe(text);
});

test('trust in a tool does not pass to another server of the same name', async () => {
  useSample('edit-loop');
  const server = { name: 'orders', command: 'node', args: ['build/index.js'] };
  expect(await readLoopSettings(server)).toEqual({
    watch: true,
    paths: ['build'],
    rerun: true,
    trusted: ['cancel_order'],
  });
  expect((await readLoopSettings({ ...server, args: ['production.js'] })).trusted).toEqual([]);
});

test('the guess is the script’s folder, and never the whole home folder', () => {
  const cwd = tempDir();
  mkdirSync(join(cwd, 'build'));
  writeFileSync(join(cwd, 'build/index.js'), '');
  expect(guessPath({ name: 'x', command: 'node', args: ['--inspect', 'build/index.js'], cwd })).toBe(
    join(cwd, 'build'),
  );
  expect(guessPath({ name: 'x', command: 'uv', args: ['run', 'orders'], cwd })).toBe(cwd);
  expect(guessPath({ name: 'x', command: 'npx', args: ['orders'], cwd: homedir() })).toBeUndefined();
});

test('code is noticed through atomic saves and a rebuilt folder, and data and dependencies are not', async () => {
  const project = tempDir();
  const at = (path: string) => join(project, path);
  mkdirSync(at('build/node_modules'), { recursive: true });
  for (const file of ['build/index.js', '.env']) writeFileSync(at(file), '1');
  const seen: string[] = [];
  const watch = new SourceWatch([at('build'), at('.env')], {
    changed: (path) => seen.push(path),
    failed: (why) => seen.push(why),
  });
  onTestFinished(() => watch.close());
  await watch.ready;
  const expectNoticed = async (path: string, change: () => void) => {
    seen.length = 0;
    change();
    // Written last, these would be the ones reported.
    for (const other of ['build/memory.json', 'build/node_modules/a.js', 'other.js'])
      appendFileSync(at(other), '1');
    await eventually(() => seen.at(-1)).toBe(at(path));
  };
  await expectNoticed('build/index.js', () => writeFileSync(at('build/index.js'), '22'));
  for (const text of ['22', '333'])
    await expectNoticed('.env', () => {
      writeFileSync(at('.env.new'), text);
      renameSync(at('.env.new'), at('.env'));
    });
  await expectNoticed('build/index.js', () => {
    rmSync(at('build'), { recursive: true });
    mkdirSync(at('build/node_modules'), { recursive: true });
    writeFileSync(at('build/index.js'), '333');
  });
  await expectNoticed('build/index.js', () => writeFileSync(at('build/index.js'), '4444'));
});

async function watched(source: string) {
  const server = scripted(source);
  await changeLoopSettings(server, { watch: true, rerun: true });
  const session = new LiveSession('s', server, () => {});
  onTestFinished(() => session.close());
  session.start();
  await eventually(async () => (await session.editLoop.view()).watching).toBe(true);
  await session.connection.ready();
  const log = () => readFileSync(session.recording.path, 'utf8');
  return { session, log, script: server.args![0] };
}

test('a destructive tool runs again by itself only once it is trusted', async () => {
  const { session, log } = await watched(
    `serveLines(toolHandlers({ wipe: { annotations: { destructiveHint: true }, run: () => textResult('all gone') } }))`,
  );
  session.editLoop.lastCall = { method: 'tools/call', name: 'wipe', args: '{}' };
  session.start();
  await eventually(log).toContain('wipe is marked destructive');
  expect(log()).not.toContain('tools/call');
  await session.editLoop.change({ trusted: ['wipe'] });
  session.start();
  await eventually(log).toContain('all gone');
});

test('a server that rewrites its own code is not restarted for ever', async () => {
  const { session, script } = await watched(`import { writeFileSync } from 'node:fs';
    serveLines({ 'tools/list': () => (writeFileSync(new URL('generated.js', import.meta.url), '// ' + process.pid), { tools: [] }) })`);
  appendFileSync(script, '\n');
  await eventually(async () => (await session.editLoop.view()).problem).toContain(
    'generated.js changes with every restart',
  );
});

test('marks outlast a change notice that changes nothing, and end with a restart that does not', async () => {
  const server = scripted(`const tools = toolHandlers({ greet: { description: 'Hello' }, same: {} });
    let lists = 0;
    serveLines({ ...tools, 'tools/list': () => {
      if (lists++ === 0) setTimeout(() => notify('notifications/tools/list_changed'), 50);
      return tools['tools/list']();
    } })`);
  const session = new LiveSession('s', server, () => {});
  onTestFinished(() => session.close());
  const { recording } = session;
  const marksAfterStart = async () => {
    const asked = recording.requests('tools/list').length;
    session.start();
    await eventually(() =>
      recording.responseTo(recording.requests('tools/list')[asked + 1] ?? -1),
    ).toBeDefined();
    return catalogOf(recording, 'tools').view.items.map(({ change }) => change);
  };
  expect(await marksAfterStart()).toEqual([undefined, undefined]);
  const [script] = server.args!;
  writeFileSync(script, readFileSync(script, 'utf8').replace('Hello', 'Welcome'));
  expect(await marksAfterStart()).toEqual(['changed', undefined]);
  expect(await marksAfterStart()).toEqual([undefined, undefined]);
});
