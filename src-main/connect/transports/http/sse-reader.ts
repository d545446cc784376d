import { LIMITS } from '@shared/limits';
import { BoundedBytes, type KeptBytes } from '../../../platform/bounded-bytes';
import { NEWLINE } from '../line-frames';

const LF = 0x0a;
const CR = 0x0d;
const COLON = 0x3a;
const SPACE = 0x20;
const BOM = Buffer.from('\uFEFF');

export interface SseEvent {
  event?: string;
  id?: string;
  data: KeptBytes;
  /** No blank line closed it. */
  unterminated?: true;
}

export interface SseListener {
  event(event: SseEvent): void;
  /** A comment or `retry` without its field name, or a whole line that is no field at all. */
  line(kind: 'comment' | 'retry' | 'stray', content: KeptBytes): void;
}

/** Reads an event stream as bytes, so that data stays exact, and reports what other readers drop. */
export class SseReader {
  private readonly line: BoundedBytes;
  private readonly data: BoundedBytes;
  private fields: Pick<SseEvent, 'event' | 'id'> = {};
  private hasData = false;
  private isFirstLine = true;
  private afterCr = false;

  constructor(
    private readonly listener: SseListener,
    limit: number = LIMITS.frameBytes,
  ) {
    this.line = new BoundedBytes(limit + 'data: '.length);
    this.data = new BoundedBytes(limit);
  }

  push(chunk: Buffer): void {
    if (chunk.length === 0) return;
    let start = this.afterCr && chunk[0] === LF ? 1 : 0;
    let lf = chunk.indexOf(LF, start);
    let cr = chunk.indexOf(CR, start);
    while (lf !== -1 || cr !== -1) {
      const end = cr === -1 || (lf !== -1 && lf < cr) ? lf : cr;
      this.line.add(chunk.subarray(start, end));
      start = end + (end === cr && lf === cr + 1 ? 2 : 1);
      if (lf !== -1 && lf < start) lf = chunk.indexOf(LF, start);
      if (cr !== -1 && cr < start) cr = chunk.indexOf(CR, start);
      this.readLine();
    }
    this.line.add(chunk.subarray(start));
    this.afterCr = chunk.at(-1) === CR;
  }

  /** The data of an event that lacks only its blank line. */
  pendingData(): KeptBytes | undefined {
    return this.hasData && this.line.size === 0 ? this.data.peek() : undefined;
  }

  /** Reports the unfinished line and event, as at the stream's end. */
  flush(): void {
    if (this.line.size > 0) this.readLine();
    this.dispatch({ unterminated: true });
  }

  private readLine(): void {
    let line = this.line.take();
    if (this.isFirstLine && line.bytes.subarray(0, BOM.length).equals(BOM)) line = after(line, BOM.length);
    this.isFirstLine = false;
    const { bytes } = line;
    if (bytes.length === 0) return this.dispatch({});

    const colon = bytes.indexOf(COLON);
    const nameEnd = colon === -1 ? bytes.length : colon;
    const name = bytes.toString('latin1', 0, Math.min(nameEnd, 8));
    const value = after(line, nameEnd + (bytes[nameEnd + 1] === SPACE ? 2 : 1));
    const text = (): string => value.bytes.toString('utf8', 0, LIMITS.oversizeKeptBytes);

    if (name === 'data') {
      if (this.hasData) this.data.add(NEWLINE);
      this.data.add(value.bytes, value.fullSize);
      this.hasData = true;
    } else if (name === 'event') this.fields.event = text();
    else if (name === 'id' && !value.bytes.includes(0)) this.fields.id = text();
    else if (name === 'retry' && /^\d+$/.test(text())) this.listener.line('retry', value);
    else if (name === '') this.listener.line('comment', value);
    else this.listener.line('stray', line);
  }

  private dispatch(mark: Pick<SseEvent, 'unterminated'>): void {
    const { fields, hasData } = this;
    if (!hasData && fields.event === undefined && fields.id === undefined) return;
    this.fields = {};
    this.hasData = false;
    this.listener.event({ ...fields, data: this.data.take(), ...mark });
  }
}

function after({ bytes, fullSize }: KeptBytes, offset: number): KeptBytes {
  const rest = bytes.subarray(offset);
  return fullSize === undefined ? { bytes: rest } : { bytes: rest, fullSize: fullSize - offset };
}
