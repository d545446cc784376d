import { readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LiveRecording } from '../../../src-main/recording/store/live-recording';
import { OpenedRecording } from '../../../src-main/recording/store/opened-recording';
import { bytesOf, payloadOf } from '../../../src-main/recording/store/payload';
import { RecordingError } from '../../../src-main/recording/store/record-line';
import { ROOT } from '../../support/paths';
import { tempDir, tempFile } from '../../support/temp';

const SAMPLE = readFileSync(join(ROOT, 'tests/samples/recording-v1.wirelens'), 'utf8');
const LINES = SAMPLE.trimEnd().split('\n');
const RECORDS = LINES.map((line) => JSON.parse(line)).filter(({ seq }) => seq);
const scratch = tempFile('scratch.wirelens');

const recordsOf = (recording) =>
  Array.from({ length: recording.index.count }, (_, slot) => recording.recordAt(slot));

async function read(content: string | Buffer) {
  writeFileSync(scratch, content);
  const recording = await OpenedRecording.read(scratch);
  const { header, notices, annotations } = recording;
  const found = { header, records: recordsOf(recording), annotations: annotations.list(), notices };
  await recording.close();
  return found;
}

test('a version 1 file opens with its records and annotations', async () => {
  const { header, records, annotations, notices } = await read(SAMPLE);
  expect(header.server).toMatchObject({ name: 'orders', command: 'node', args: ['build/index.js'] });
  expect([records, notices]).toEqual([RECORDS, []]);
  expect(records[10].text).toContain('9007199254740993');
  expect(bytesOf(records[11])).toEqual(Buffer.from('caf\xe9', 'latin1'));
  expect(annotations).toEqual([
    { type: 'name', name: 'Large order id' },
    { type: 'pin', pinned: true },
    { type: 'ignore', paths: ['$.result.content[0].text'] },
    { type: 'note', on: 11, text: 'The id is past 2^53.' },
  ]);
});

test('any bytes survive being written and read, in the writer and in another reader', async () => {
  const awkward = fc.constantFrom(
    '\uFEFF',
    '\r',
    '\n',
    '\0',
    '\u2028',
    '"',
    '\\',
    '😀',
    '\uFFFD',
    '{"seq":1,"t":0}',
  );
  const payload = fc.oneof(
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    fc
      .string({ unit: fc.oneof(awkward, fc.string({ unit: 'binary', maxLength: 2 })) })
      .map((text) => Buffer.from(text)),
    fc.json().map((text) => Buffer.from(text)),
    // Around the sizes of the writer's buffer and the reader's chunk.
    fc
      .tuple(fc.constantFrom(87_000, 262_100, 524_200), fc.nat(400), awkward)
      .map(([size, more, fill]) => Buffer.alloc(size + more, fill)),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(payload, { maxLength: 6 }), async (payloads) => {
      // A recording with no result in it would not replace the one that is there.
      rmSync(scratch, { force: true });
      const live = new LiveRecording({ name: 'x', command: 'x' }, { path: scratch });
      for (const bytes of payloads) live.append({ type: 'frame', from: 'server', ...payloadOf(bytes) });
      const own = recordsOf(live);
      await live.close();
      const { records, notices } = await read(readFileSync(scratch));
      expect(notices).toEqual([]);
      for (const kept of [own, records])
        expect(kept.map((record, at) => bytesOf(record).equals(payloads[at]))).toEqual(
          payloads.map(() => true),
        );
    }),
    { seed: 11, numRuns: 80 },
  );
});

test('a file cut at any byte opens with every whole line, and says so if a line was lost', async () => {
  const bytes = Buffer.from(SAMPLE);
  const ends: number[] = [];
  for (const line of LINES) ends.push((ends.at(-1) ?? -1) + 1 + Buffer.byteLength(line));
  writeFileSync(scratch, bytes);
  for (let size = bytes.length; size >= ends[0]; size--) {
    truncateSync(scratch, size);
    const whole = ends.filter((end) => end <= size).length;
    const recording = await OpenedRecording.read(scratch);
    expect(recording.index.count).toBe(
      LINES.slice(0, whole).filter((line) => line.startsWith('{"seq"')).length,
    );
    const cutInLine = size > ends[whole - 1] + 1;
    expect(recording.notices).toEqual(
      cutInLine ? [expect.stringContaining(`cut off in line ${whole + 1}.`)] : [],
    );
    await recording.close();
  }
  for (let size = ends[0] - 1; size > 1; size--) {
    truncateSync(scratch, size);
    await expect(OpenedRecording.open(scratch)).rejects.toThrow('has a header that is damaged or cut off');
  }
});

test('bytes overwritten anywhere past the header cost only the lines that they touch', async () => {
  const bytes = Buffer.from(SAMPLE);
  const place = fc.integer({ min: LINES[0].length + 1, max: bytes.length - 1 });
  await fc.assert(
    fc.asyncProperty(
      place,
      fc.oneof(fc.uint8Array({ minLength: 1, maxLength: 8 }), fc.constant(Buffer.from('9'))),
      async (at, noise) => {
        const damaged = Buffer.from(bytes);
        Buffer.from(noise).copy(damaged, at);
        const intact = new Set(damaged.toString().split('\n'));
        const kept = RECORDS.filter((record) => intact.has(JSON.stringify(record)));
        expect((await read(damaged)).records).toEqual(expect.arrayContaining(kept));
      },
    ),
    { seed: 5, numRuns: 400 },
  );
});

test('a line whose number was damaged does not take the later ones with it', async () => {
  const { records, notices } = await read(SAMPLE.replace('"seq":4,', '"seq":94,'));
  expect(records).toEqual(RECORDS.filter(({ seq }) => seq !== 4));
  expect(notices).toEqual(['Skipped 1 damaged line: line 5.']);
});

test.each([
  ['CRLF', SAMPLE.replaceAll('\n', '\r\n')],
  ['a BOM', `\uFEFF${SAMPLE}`],
  ['a BOM and CRLF', `\uFEFF${SAMPLE.replaceAll('\n', '\r\n')}`],
  ['no last newline', SAMPLE.trimEnd()],
  ['blank lines', `\n\n${SAMPLE.replaceAll('\n', '\n \n')}`],
  [
    'spaces after its colons',
    LINES.map((line) => JSON.stringify(JSON.parse(line), null, 1).replace(/\n */g, ' ')).join('\n'),
  ],
])('a file saved with %s reads like a clean one', async (_, content) => {
  expect(await read(content)).toEqual(await read(SAMPLE));
});

test('damaged lines are stepped over and named, and unknown types and fields are kept', async () => {
  const { records, notices } = await read(
    LINES.with(4, LINES[4].slice(0, 30))
      .with(5, '<<<<<<< HEAD')
      .with(7, '{"seq":7,"t":41.9,"type":"frame","from":"nobody","text":""}')
      .with(8, '{"seq":8,"t":42,"type":"hologram","depth":3}')
      .join('\n'),
  );
  expect(records.map(({ seq }) => seq)).toEqual([1, 2, 3, 6, 8, 9, 10, 11, 12, 13, 14, 15]);
  expect(records[4]).toEqual({ seq: 8, t: 42, type: 'hologram', depth: 3 });
  expect(notices).toEqual(['Skipped 3 damaged lines: line 5, 6, 8.']);
});

test.each([
  ['empty', '', 'is empty'],
  ['blank', '\uFEFF \r\n', 'is empty'],
  ['a log', 'INFO started\n', 'is not a Wirelens recording'],
  ['a picture', Buffer.from('89504e470d0a1a0a0000', 'hex'), 'is not a Wirelens recording'],
  ['a HAR file', '{"log":{"version":"1.2","entries":[]}}', 'is not a Wirelens recording'],
  ['indented', JSON.stringify(JSON.parse(LINES[0]), null, 2), 'is indented JSON'],
  ['UTF-16', Buffer.from(`\uFEFF${SAMPLE}`, 'utf16le'), 'is saved as UTF-16'],
  ['for the old Mac OS', SAMPLE.replaceAll('\n', '\r'), 'has CR alone at the end of its lines'],
  ['without its header', LINES.slice(1).join('\n'), 'has lost its header'],
  [
    'newer',
    SAMPLE.replace('"version":1', '"version":2'),
    'is in format version 2, and this Wirelens reads up to version 1',
  ],
  ['without a version', SAMPLE.replace('"version":1,', ''), 'has no format version'],
])('a file that is %s is refused with the cause', async (_, content, cause) => {
  const error = await read(content).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(RecordingError);
  expect(error.message).toContain(`${scratch} ${cause}`);
});

test('a missing file, a folder and a file past 4 GiB are refused with the cause', async () => {
  await expect(OpenedRecording.open(tempFile('gone.wirelens'))).rejects.toThrow('there is no such file');
  await expect(OpenedRecording.open(tempDir())).rejects.toThrow(RecordingError);
  // Only Windows would have to write the zeros.
  if (process.platform === 'win32') return;
  const huge = tempFile('huge.wirelens', SAMPLE);
  truncateSync(huge, 2 ** 32);
  const atLimit = await OpenedRecording.open(huge);
  expect(atLimit.header.format).toBe('wirelens');
  await atLimit.close();
  truncateSync(huge, 2 ** 32 + 1);
  await expect(OpenedRecording.open(huge)).rejects.toThrow('a recording may be 4 GiB at most');
});

test.runIf(process.platform !== 'win32')('a new recording is private', async () => {
  const live = new LiveRecording({ name: 'x', command: 'x' }, { path: tempFile('new.wirelens') });
  await live.close();
  expect(statSync(live.path).mode & 0o777).toBe(0o600);
});
