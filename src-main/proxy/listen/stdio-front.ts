import { Writable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Failure, FrameEntry } from '@shared/records';
import { Backlog } from '../../platform/backpressure';
import { bytesOf, payloadOf } from '../../recording/store/payload';
import { LineFrameRecorder, NEWLINE } from '../../connect/transports/line-frames';
import { oneLine, tooLarge } from './frames';
import type { Serving, StartResponder } from './responder';
import type { Recorder } from './traffic-log';

/**
 * Serves the host at the other end of this process's stdin and stdout. `records` is off for a responder
 * that records its own frames, with how they reached it.
 */
export function serveStdio(log: Recorder, start: StartResponder, { records = true } = {}): Serving {
  let end!: (failure?: Failure) => void;
  const ended = new Promise<Failure | undefined>((resolve) => (end = resolve));

  const unread = new Backlog();
  const send = (frame: Buffer): void => {
    const line = oneLine(frame);
    process.stdout.write(Buffer.concat([line, NEWLINE]), unread.add(line.length));
    if (records) log.record({ type: 'frame', from: 'server', ...payloadOf(line) });
  };
  const responder = start({ records, send, drained: () => unread.drained(), lost: end });

  // One frame a turn, so that what it makes the responder write counts before the next one is taken.
  const take = async (frame: FrameEntry, seq: number): Promise<void> => {
    await nextTurn();
    for (let drained; (drained = unread.drained() ?? responder.drained?.());) await drained;
    if (inbox.destroyed) return;
    if (frame.fullSize === undefined) responder.receive(bytesOf(frame), seq);
    else send(tooLarge(bytesOf(frame)));
  };
  const inbox: Writable = new Writable({
    objectMode: true,
    highWaterMark: 2,
    write: ([frame, seq]: Parameters<typeof take>, _, done) => void take(frame, seq).then(() => done()),
  }).on('drain', () => process.stdin.resume());

  const record: Recorder['record'] = (entry, arrivedAt) => {
    const seq = log.record(entry, arrivedAt);
    if (entry.type !== 'frame' || entry.text?.trim() === '') return seq;
    if (inbox.writable && !inbox.write([entry, seq])) process.stdin.pause();
    return seq;
  };
  const frames = new LineFrameRecorder({ record }, 'client');
  const endOfInput = (): void => {
    frames.flush();
    inbox.end(() => void responder.settled().then(() => end()));
  };
  process.stdin.on('data', (chunk: Buffer) => frames.push(chunk));
  process.stdin.once('end', endOfInput).on('error', endOfInput);
  process.stdout.on('error', () => end());

  return {
    ended,
    async stop() {
      process.stdin.destroy();
      inbox.destroy();
      await responder.close();
    },
  };
}
