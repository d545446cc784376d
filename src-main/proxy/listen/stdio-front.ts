import { Writable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Failure } from '@shared/records';
import { Backlog } from '../../platform/backpressure';
import type { KeptBytes } from '../../platform/bounded-bytes';
import { payloadOf } from '../../recording/store/payload';
import { LineFrameRecorder, NEWLINE } from '../../connect/transports/line-frames';
import type { Interceptor } from '../intercept/interceptor';
import { DISCONNECTED, STDIO_ROUTE } from '../intercept/verdict';
import { oneLine, tooLarge } from '../frames';
import type { Serving, StartResponder } from './responder';
import type { Recorder } from './traffic-log';

const isBlank = ({ bytes }: KeptBytes): boolean =>
  bytes.every((byte) => ' \t\r'.includes(String.fromCharCode(byte)));

/**
 * Serves the host at the other end of this process's stdin and stdout. `records` is off for a responder
 * that records its own frames, with how they reached it.
 */
export function serveStdio(
  log: Recorder,
  start: StartResponder,
  interceptor: Interceptor,
  { records = true } = {},
): Serving {
  let end!: (failure?: Failure) => void;
  const ended = new Promise<Failure | undefined>((resolve) => (end = resolve));

  const unread = new Backlog();
  const write = (frame: Buffer | undefined): void => {
    if (frame) process.stdout.write(Buffer.concat([frame, NEWLINE]), unread.add(frame.length));
  };
  const send = (frame: Buffer, _request?: string, recordedAs = 0): void => {
    const line = oneLine(frame);
    const claim = interceptor.fromServer(STDIO_ROUTE, line);
    if (!claim) write(line);
    const seq = records ? log.record({ type: 'frame', from: 'server', ...payloadOf(line) }) : recordedAs;
    claim?.(seq, write);
  };
  const responder = start({ records, send, drained: () => unread.drained(), lost: end });

  const receive = (frame: Buffer, seq: number): void => {
    const claim = interceptor.fromHost(STDIO_ROUTE, frame);
    if (!claim) return responder.receive(frame, seq);
    claim(seq, (verdict) => {
      if (verdict.kind === 'forward') responder.receive(verdict.bytes, seq);
      else if (verdict.kind === 'respond') write(verdict.bytes);
      else if (verdict.kind === 'disconnect') end(DISCONNECTED);
    });
  };
  const settle = async (): Promise<void> => {
    interceptor.endOfInput();
    await responder.settled();
    await interceptor.delaysOver();
    end();
  };

  // One frame a turn, so that what it makes the responder write counts before the next one is taken.
  const take = async (line: KeptBytes, seq: number): Promise<void> => {
    await nextTurn();
    for (let drained; (drained = unread.drained() ?? responder.drained?.());) await drained;
    if (inbox.destroyed) return;
    if (line.fullSize === undefined) receive(line.bytes, seq);
    else send(tooLarge(line));
  };
  const inbox: Writable = new Writable({
    objectMode: true,
    highWaterMark: 2,
    write: ([line, seq]: Parameters<typeof take>, _, done) => void take(line, seq).then(() => done()),
  }).on('drain', () => process.stdin.resume());

  const frames = new LineFrameRecorder(log, 'client', (line, seq) => {
    if (isBlank(line)) return;
    if (inbox.writable && !inbox.write([line, seq])) process.stdin.pause();
  });
  const endOfInput = (): void => {
    frames.flush();
    inbox.end(() => void settle());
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
      interceptor.releaseAll('The connection ended.');
    },
  };
}
