import { type Outcome, OUTCOMES } from '@shared/outcome';

export const Kind = {
  request: 1,
  response: 2,
  notification: 3,
  /** A frame with no message in it. */
  invalid: 4,
  stderr: 5,
  processStart: 6,
  processExit: 7,
  httpRequest: 8,
  httpResponse: 9,
  httpBody: 10,
  sse: 11,
  httpEnd: 12,
  connection: 13,
  /** Any other type, known to this version or not. */
  other: 14,
  oauth: 15,
  intercept: 16,
  /** Between a view and its host. What is no JSON-RPC counts as a notification, and is flagged invalid. */
  appRequest: 17,
  appResponse: 18,
  appNotification: 19,
  appEvent: 20,
} as const;

export const Flag = {
  fromServer: 1,
  /** An error response or `isError` (set on its request too), a failure, a bad status or exit. */
  error: 2,
  /** A frame with a `FrameProblem`, bytes that are not UTF-8, or a response to no request. */
  invalid: 4,
  /** A request whose sender still waits for a first response. Only the pairing needs it: others read `outcome`. */
  pending: 8,
  /** An `intercept` record, the frame that it is about, and the request and the call that this is part of. */
  intercepted: 16,
  batch: 32,
  /** A response that asks for input or starts a task, so its call goes on. */
  interim: 64,
  findingError: 128,
  findingWarning: 256,
  findingInfo: 512,
  /** A view's message or event, or a request that was sent to the server for a view. */
  app: 1024,
} as const;

/** No slot. */
export const NONE = -1;
const MAX_LABEL_LENGTH = 2048;
const MOST_SEEN = 1000;
/** An id that is a small whole number is kept as this much more, since each would otherwise be a label of its own. */
const NUMBERED = 2 ** 31;
const SMALL_NUMBER = /^(?:0|[1-9]\d{0,8})$/;

const COLUMNS = [
  'seq',
  'offset',
  'length',
  't',
  'kind',
  'flags',
  'method',
  'name',
  'id',
  'partner',
  'parent',
  'size',
  'status',
  'outcome',
  'end',
] as const;

/**
 * What is known of each record without reading it, by slot: its position among the readable records.
 * The arrays are replaced as they grow, so take them afresh after any `await`.
 */
export class RecordIndex {
  count = 0;
  seq = new Uint32Array(1024);
  /** Where its line starts in the file, and the line's bytes without the newline. */
  offset = new Float64Array(1024);
  length = new Uint32Array(1024);
  t = new Float64Array(1024);
  kind = new Uint8Array(1024);
  flags = new Uint16Array(1024);
  /** These two are labels, 0 for none. A response has its request's method and name; a connection record's name is its event. */
  method = new Uint32Array(1024);
  name = new Uint32Array(1024);
  /** 0 for none. Read it with `idAt`. */
  id = new Uint32Array(1024);
  /** A request's response and the reverse, for JSON-RPC and for HTTP. */
  partner = new Int32Array(1024);
  /** For a frame, an `intercept` record or an `abandoned` note, the first request of its call. For an `http-request`, its frame; for other HTTP records, their `http-request`. */
  parent = new Int32Array(1024);
  /** The payload's bytes. */
  size = new Uint32Array(1024);
  /** A response's error code, an HTTP status (on its `http-request` and that one's frame too), or an exit code. */
  status = new Int32Array(1024);
  /** For a request: how its flow stands, and the record that ended it. Both are 0 for none, which takes no memory. */
  outcome = new Uint8Array(1024);
  end = new Uint32Array(1024);

  readonly labels: string[] = [''];
  /** By parent: its frames, `intercept` records and `abandoned` notes, in order. Responses are found through `partner`. */
  readonly children = new Map<number, number[]>();
  /** The client's requests, by method. */
  readonly requests = new Map<string, number[]>();
  /** The `connection` records. */
  readonly events: number[] = [];
  /** The first requests of calls that became tasks. */
  readonly tasks: number[] = [];
  /** The first labels that frames had in these columns, for the filter to offer. */
  readonly seen = { method: new Set<number>(), name: new Set<number>() };
  private readonly labelNumbers = new Map<string, number>();
  private lastLabel = 0;

  /** A new slot with no links. */
  push(): number {
    if (this.count === this.seq.length) this.grow();
    this.partner[this.count] = NONE;
    this.parent[this.count] = NONE;
    return this.count++;
  }

  label(text: string | undefined): number {
    if (!text) return 0;
    // A flood repeats one method, and comparing is quicker than hashing.
    if (text === this.labels[this.lastLabel]) return this.lastLabel;
    const known = this.findLabel(text);
    if (known !== undefined) return (this.lastLabel = known);
    // A slice would keep its whole frame alive.
    const own =
      text.length > MAX_LABEL_LENGTH ? Buffer.from(text.slice(0, MAX_LABEL_LENGTH)).toString() : text;
    this.labelNumbers.set(own, this.labels.length);
    return this.labels.push(own) - 1;
  }

  /** Labels a frame. Writing zeros would make an unused column take memory. */
  setLabel(column: 'method' | 'name', slot: number, text: string | undefined): void {
    if (!text) return;
    const label = (this[column][slot] = this.label(text));
    if (this.seen[column].size < MOST_SEEN) this.seen[column].add(label);
  }

  setId(slot: number, id: string): void {
    this.id[slot] = SMALL_NUMBER.test(id) ? NUMBERED + Number(id) : this.label(id);
  }

  findLabel(text: string): number | undefined {
    return this.labelNumbers.get(text.slice(0, MAX_LABEL_LENGTH));
  }

  has(slot: number, flag: number): boolean {
    return ((this.flags[slot] ?? 0) & flag) !== 0;
  }

  mark(slot: number, set: number, clear = 0): void {
    this.flags[slot] = ((this.flags[slot] ?? 0) & ~clear) | set;
  }

  seqAt(slot: number): number {
    return this.seq[slot] ?? 0;
  }

  partnerOf(slot: number): number {
    return this.partner[slot] ?? NONE;
  }

  parentOf(slot: number): number {
    return this.parent[slot] ?? NONE;
  }

  /** Undefined for a record that holds no request. */
  outcomeAt(slot: number): Outcome | undefined {
    const code = this.outcome[slot];
    return code ? OUTCOMES[code - 1] : undefined;
  }

  endOf(slot: number): number {
    return this.end[slot] || NONE;
  }

  setOutcome(slot: number, outcome: Outcome, end = 0): void {
    this.outcome[slot] = OUTCOMES.indexOf(outcome) + 1;
    this.end[slot] = end;
  }

  methodAt(slot: number): string {
    return this.labels[this.method[slot] ?? 0] ?? '';
  }

  nameAt(slot: number): string {
    return this.labels[this.name[slot] ?? 0] ?? '';
  }

  idAt(slot: number): string {
    const id = this.id[slot] ?? 0;
    return id >= NUMBERED ? String(id - NUMBERED) : (this.labels[id] ?? '');
  }

  /** `NONE` if no record has this `seq`. */
  slotOf(seq: number): number {
    const slot = this.countUpTo(seq) - 1;
    return this.seq[slot] === seq ? slot : NONE;
  }

  /** How many records have this `seq` or a lower one. */
  countUpTo(seq: number): number {
    if (seq <= this.count && this.seq[seq - 1] === seq) return seq;
    let low = 0;
    let high = this.count;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.seqAt(middle) <= seq) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private grow(): void {
    // Room that is never written takes no memory, but each array left behind does until it is collected.
    const length = this.count * (this.count < 2 ** 20 ? 4 : 2);
    for (const name of COLUMNS) {
      const column = this[name];
      const grown = new (column.constructor as new (length: number) => Float64Array)(length);
      grown.set(column);
      Object.assign(this, { [name]: grown });
    }
  }
}

export { pushTo } from '@shared/push-to';
