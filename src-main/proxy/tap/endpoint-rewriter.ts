/** The `endpoint` event comes first, so it lies within this much of the stream. */
const OPENING_BYTES = 8192;
const DATA_ORIGIN = /^(data: ?)(https?:\/\/[^/?\s]+)(?=[/?\s])/gim;
const UNFINISHED_ORIGIN = /^data: ?https?:\/\/[^/?\s]*$/i;
const STARTS = ['data: http://', 'data: https://', 'data:http://', 'data:https://'];

/**
 * An HTTP+SSE server may announce its POST address with its own origin, which a host that came through the
 * tap would refuse. This puts the tap's in its place. It holds back only a line that may become such an address.
 */
export class EndpointRewriter {
  private held = '';
  private seen = 0;
  /** What was passed on ended inside a line. */
  private midLine = false;

  constructor(
    private readonly serverOrigin: string,
    private readonly tapOrigin: string,
  ) {}

  push(chunk: Buffer): Buffer {
    if (this.seen > OPENING_BYTES) return this.held ? Buffer.concat([this.flush(), chunk]) : chunk;
    this.seen += chunk.length;
    // The mark keeps the rest of a line from passing for the start of one.
    const mark = this.midLine ? '.' : '';
    const text = mark + this.held + chunk.toString('latin1');
    const lastLine = text.slice(Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1);
    const isUndecided =
      STARTS.some((start) => start.startsWith(lastLine)) || UNFINISHED_ORIGIN.test(lastLine);
    this.held = isUndecided ? lastLine : '';
    this.midLine = !isUndecided;
    const rewritten = text
      .slice(0, text.length - this.held.length)
      .replace(DATA_ORIGIN, (whole: string, field: string, origin: string) =>
        URL.canParse(origin) && new URL(origin).origin === this.serverOrigin ? field + this.tapOrigin : whole,
      );
    return Buffer.from(rewritten.slice(mark.length), 'latin1');
  }

  flush(): Buffer {
    const rest = Buffer.from(this.held, 'latin1');
    this.held = '';
    return rest;
  }
}
