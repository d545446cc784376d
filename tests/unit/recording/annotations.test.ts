import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { annotate } from '../../../src-main/recording/store/annotations';
import { LiveRecording } from '../../../src-main/recording/store/live-recording';
import { OpenedRecording } from '../../../src-main/recording/store/opened-recording';
import { tempFile } from '../../support/temp';

const start = () => new LiveRecording({ name: 'orders', command: 'node' }, { path: tempFile('a.wirelens') });
const texts = (recording) =>
  Array.from({ length: recording.index.count }, (_, slot) => recording.recordAt(slot)?.text);

test('notes from the writer and from another reader lose nothing and misplace no record', async () => {
  const step = fc.constantFrom('short', 'long', 'flush', 'own note', 'other note');
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 20 }), async (steps) => {
      const live = start();
      const other = await OpenedRecording.open(live.path);
      const written: string[] = [];
      const notes = new Map();
      for (const [position, action] of steps.entries()) {
        const text = `${position} é ${action === 'long' ? 'x'.repeat(100_000) : '{"seq":1,"t":0}'}`;
        if (action === 'flush') live.flush();
        else if (action.endsWith('note')) {
          annotate(action === 'own note' ? live : other, { type: 'note', on: position, text });
          notes.set(position, text);
        } else {
          live.append({ type: 'stderr', text });
          written.push(text);
        }
      }
      expect(texts(live)).toEqual(written);
      await live.close();
      await other.load();
      expect([texts(other), other.annotations.notes, other.notices]).toEqual([written, notes, []]);
      await other.close();
    }),
    { seed: 4, numRuns: 60 },
  );
});

test('the last name, pin, note and ignored paths count', async () => {
  const live = start();
  annotate(live, { type: 'name', name: 'first' });
  annotate(live, { type: 'name', name: 'second' });
  annotate(live, { type: 'pin', pinned: true });
  annotate(live, { type: 'pin', pinned: false });
  annotate(live, { type: 'note', on: 1, text: 'gone' });
  annotate(live, { type: 'note', on: 1, text: '' });
  annotate(live, { type: 'ignore', paths: ['$.id'] });
  await live.close();
  const opened = await OpenedRecording.read(live.path);
  expect(opened.annotations.list()).toEqual([
    { type: 'name', name: 'second' },
    { type: 'ignore', paths: ['$.id'] },
  ]);
  await opened.close();
});

test.each([
  [1, ['one', 'two']],
  [9, ['one']],
])('a note after a last line that lacks %i bytes keeps every byte before it', async (missing, kept) => {
  const live = start();
  for (const text of ['one', 'two']) live.append({ type: 'stderr', text });
  await live.close();
  const cut = readFileSync(live.path).subarray(0, -missing);
  writeFileSync(live.path, cut);
  const first = await OpenedRecording.read(live.path);
  annotate(first, { type: 'note', on: 1, text: 'here' });
  await first.load();
  for (const opened of [first, await OpenedRecording.read(live.path)]) {
    expect([texts(opened), [...opened.annotations.notes]]).toEqual([kept, [[1, 'here']]]);
    expect(opened.notices).toEqual(kept.length === 2 ? [] : ['Skipped 1 damaged line: line 3.']);
    await opened.close();
  }
  expect(readFileSync(live.path).subarray(0, cut.length)).toEqual(cut);
});
