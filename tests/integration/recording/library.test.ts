import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { homePath } from '../../../src-main/platform/home';
import { annotateFile } from '../../../src-main/recording/store/annotations';
import { deleteRecording, libraryFolder } from '../../../src-main/recording/store/library';
import { LibraryFacts } from '../../../src-main/recording/store/library-facts';
import { LiveRecording } from '../../../src-main/recording/store/live-recording';
import { OpenedRecording } from '../../../src-main/recording/store/opened-recording';
import { Playback } from '../../../src-main/recording/store/playback';
import { applyRetention } from '../../../src-main/recording/store/retention';
import { changeSettings } from '../../../src-main/platform/settings/settings';
import { frame, TROUBLED_SESSION, writeRecording } from '../../support/log-samples';
import { tempDir } from '../../support/temp';

beforeEach(() => void (process.env.WIRELENS_HOME = tempDir()));
afterEach(() => void vi.useRealTimers());

/** 10 kB, started on this day of January. */
function old(day: number, name = `202601${10 + day}T000000000-orders-1-1.wirelens`): string {
  const header = {
    format: 'wirelens',
    version: 1,
    started: `2026-01-${10 + day}`,
    server: { name: 'orders' },
  };
  const path = join(libraryFolder(), name);
  writeFileSync(path, `${JSON.stringify(header).padEnd(9_999)}\n`);
  return path;
}

test('the oldest automatic recordings go first, until the rest fit', async () => {
  const paths = [1, 2, 3, 4].map((day) => old(day));
  await changeSettings({ retentionBytes: 40_000 });
  expect(await applyRetention()).toEqual([]);
  await changeSettings({ retentionBytes: 29_999 });
  expect(await applyRetention()).toEqual(paths.slice(0, 2));
  expect(paths.map(existsSync)).toEqual([false, false, true, true]);
});

test('a named, pinned, annotated, open, live, hand-placed or unreadable recording is never deleted', async () => {
  const [named, pinned, noted, opened, unpinned, newer] = [1, 2, 3, 4, 5, 6].map((day) => old(day));
  const placed = old(0, 'bug.wirelens');
  // The cache from before the annotations must not count.
  await new LibraryFacts().list();
  annotateFile(named, { type: 'name', name: 'bug' });
  annotateFile(pinned, { type: 'pin', pinned: true });
  annotateFile(noted, { type: 'note', on: 1, text: 'look' });
  for (const value of [true, false]) annotateFile(unpinned, { type: 'pin', pinned: value });
  writeFileSync(newer, '{"format":"wirelens","version":9}\n');
  const open = await OpenedRecording.read(opened);
  const live = new LiveRecording({ name: 'orders', command: 'node' });
  await changeSettings({ retentionBytes: 1 });

  expect(await applyRetention()).toEqual([unpinned]);
  await open.close();
  await live.close();
  expect(await applyRetention()).toEqual([opened, live.path]);
  expect([named, pinned, noted, placed, newer].every(existsSync)).toBe(true);
});

test('a process that died holds nothing, and a mistyped limit deletes nothing', async () => {
  const path = old(1);
  mkdirSync(homePath('in-use'));
  const { pid } = spawnSync(process.execPath, ['-e', '']);
  writeFileSync(homePath('in-use', `${pid}-1-writing-20260111T000000000-orders-1-1.wirelens`), '');
  writeFileSync(homePath('settings.json'), '{"retentionBytes":"1 GB"}');
  await expect(applyRetention()).rejects.toThrow('retentionBytes');
  writeFileSync(homePath('settings.json'), '{"retentionBytes":1}');
  expect(await applyRetention()).toEqual([path]);
  expect(readdirSync(homePath('in-use'))).toEqual([]);
});

test('the list counts each error once, leaves out a refused probe, and survives a damaged cache', async () => {
  const live = new LiveRecording({ name: 'orders', command: 'node' });
  live.append(frame('client', { id: 1, method: 'server/discover' }));
  live.append(frame('server', { id: 1, error: { code: -32601, message: 'no' } }));
  live.append(frame('client', { id: 2, method: 'tools/call' }));
  live.append(frame('server', { id: 2, result: { isError: true } }));
  live.append(frame('server', 'stray'));
  expect(() => deleteRecording(live.path)).toThrow('still being written');
  await live.close();
  writeFileSync(homePath('library-cache.json'), '{"version":1,"files":{"x"');
  const facts = new LibraryFacts();
  await facts.countErrors(await facts.list());
  expect(await new LibraryFacts().list()).toMatchObject([{ name: 'orders', errors: 2, live: false }]);
});

test('only the library’s own files can be deleted', () => {
  const outside = writeRecording([]);
  expect(() => deleteRecording(outside)).toThrow('is not in the library');
  expect(existsSync(outside)).toBe(true);
});

test('playback keeps the recorded pace, pauses, steps, and shows everything at the end', async () => {
  const recording = await OpenedRecording.read(writeRecording(TROUBLED_SESSION));
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'performance'] });
  const playback = new Playback(recording, () => {});
  playback.play(1);
  vi.advanceTimersByTime(650);
  expect(playback.view()).toMatchObject({
    position: 6,
    t: 650,
    current: { tab: 'tools', key: 'search_orders' },
  });
  playback.pause();
  vi.advanceTimersByTime(5000);
  playback.play(10);
  vi.advanceTimersByTime(50);
  expect(recording.visible).toBe(11);
  playback.step(-1);
  expect(playback.view()).toMatchObject({ position: 10, playing: false });
  playback.play(10);
  vi.advanceTimersByTime(100);
  expect([recording.horizon, playback.view().playing]).toEqual([undefined, false]);
  await recording.close();
});
