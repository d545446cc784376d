import type { Failure } from '@shared/records';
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

  const send = (frame: Buffer): void => {
    const line = oneLine(frame);
    process.stdout.write(Buffer.concat([line, NEWLINE]));
    if (records) log.record({ type: 'frame', from: 'server', ...payloadOf(line) });
  };
  const responder = start({ records, send, lost: end });

  const record: Recorder['record'] = (entry, arrivedAt) => {
    const seq = log.record(entry, arrivedAt);
    if (entry.type !== 'frame' || entry.text?.trim() === '') return seq;
    if (entry.fullSize === undefined) responder.receive(bytesOf(entry), seq);
    else send(tooLarge());
    return seq;
  };
  const frames = new LineFrameRecorder({ record }, 'client');
  const endOfInput = (): void => {
    frames.flush();
    void responder.settled().then(() => end());
  };
  process.stdin.on('data', (chunk: Buffer) => frames.push(chunk));
  process.stdin.once('end', endOfInput).on('error', endOfInput);
  process.stdout.on('error', () => end());

  return {
    ended,
    async stop() {
      process.stdin.destroy();
      await responder.close();
    },
  };
}
