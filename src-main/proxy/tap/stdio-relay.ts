import type { Side } from '@shared/records';
import { LineFrameRecorder, NEWLINE } from '../../connect/transports/line-frames';
import { notice } from '../../connect/transports/notices';
import type { KeptBytes } from '../../platform/bounded-bytes';
import { Gate, LINES } from '../intercept/gate';
import type { Interceptor } from '../intercept/interceptor';
import { PAST_LIMIT, STDIO_ROUTE } from '../intercept/verdict';
import { tooLarge } from '../frames';
import type { Recorder } from '../listen/traffic-log';

export interface StdioEnds {
  toServer(bytes: Buffer): void;
  toHost(bytes: Buffer): void;
  /** The host got a response that the server did not write. */
  responded(): void;
  disconnect(): void;
}

interface Direction {
  push(chunk: Buffer): void;
  flush(): void;
  /** Sends a frame as a line of its own. */
  send(frame: Buffer): void;
}

/** Both directions of a stdio tap: it records their lines, and shows them to the interceptor while that is active. */
export class StdioRelay {
  readonly fromHost: Direction;
  readonly fromServer: Direction;

  constructor(
    private readonly log: Recorder,
    private readonly interceptor: Interceptor,
    private readonly ends: StdioEnds,
  ) {
    this.fromHost = this.direction('client', ends.toServer, (frame, seq) => this.takeFromHost(frame, seq));
    this.fromServer = this.direction('server', ends.toHost, (frame, seq) => this.takeFromServer(frame, seq));
  }

  private takeFromHost(frame: Buffer, seq: number): boolean {
    const claim = this.interceptor.fromHost(STDIO_ROUTE, frame);
    claim?.(seq, (verdict) => {
      if (verdict.kind === 'forward') this.fromHost.send(verdict.bytes);
      else if (verdict.kind === 'respond') this.respond(verdict.bytes);
      else if (verdict.kind === 'disconnect') this.ends.disconnect();
    });
    return claim !== undefined;
  }

  private takeFromServer(frame: Buffer, seq: number): boolean {
    const claim = this.interceptor.fromServer(STDIO_ROUTE, frame);
    claim?.(seq, (bytes) => bytes && this.fromServer.send(bytes));
    return claim !== undefined;
  }

  private respond(frame: Buffer): void {
    this.fromServer.send(frame);
    this.ends.responded();
  }

  private direction(
    from: Side,
    write: (bytes: Buffer) => void,
    take: (frame: Buffer, seq: number) => boolean,
  ): Direction {
    let seq = 0;
    const lines = new LineFrameRecorder(
      { record: (entry, arrivedAt) => (seq = this.log.record(entry, arrivedAt)) },
      from,
    );
    const gate = new Gate(LINES, {
      isClosed: () => this.interceptor.active,
      write,
      record: (bytes) => lines.push(bytes),
      take: (line: KeptBytes) => {
        const { bytes, fullSize } = line;
        if (fullSize === undefined)
          return take(bytes.at(-1) === NEWLINE[0] ? bytes.subarray(0, -1) : bytes, seq);
        notice(this.log, PAST_LIMIT);
        if (from === 'client') this.respond(tooLarge(line));
        return true;
      },
    });
    return {
      push: (chunk) => gate.push(chunk),
      flush() {
        lines.flush();
        gate.flush();
      },
      send: (frame) => gate.insert(Buffer.concat([frame, NEWLINE])),
    };
  }
}
