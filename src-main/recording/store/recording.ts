import { readSync } from 'node:fs';
import { textAt, type JsonPath } from '@shared/json/text';
import type { Message, ParsedFrame } from '@shared/messages';
import type { RecordingHeader, WireRecord } from '@shared/records';
import { Annotations } from './annotations';
import { Indexer, parseRecordedFrame, type Place } from './indexer';
import { Flag, NONE, type RecordIndex } from './record-index';
import { readText } from './read-text';
import { parseRecord } from './record-line';

/** A record that has just been indexed. `parsed` is set for frames, and is shared: do not change it. */
export interface Arrival {
  record: WireRecord;
  slot: number;
  parsed?: ParsedFrame;
}

/** One message with the frame that it came in. `json` is exact, and `message.path` leads to it in there. */
export interface RecordedMessage {
  seq: number;
  t: number;
  json: string;
  message: Message;
}

/** A recording on disk behind its index. The live view, an opened file and the CLI all read through this. */
export abstract class Recording {
  /** Goes up when something changes about records that were already there, other than their pairing. */
  revision = 0;
  /** While set, views leave out the records after this `seq`. */
  horizon?: number;
  private readonly indexer = new Indexer();
  readonly index: RecordIndex = this.indexer.index;
  private observers: ((arrival: Arrival) => void)[] = [];
  /** Views ask for the same big frame several times in a row. */
  private recent?: WeakRef<Arrival>;

  constructor(
    public path: string,
    readonly header: RecordingHeader,
    private readonly descriptor: number,
    /** The user's notes, name and pin. `annotate` changes them. */
    readonly annotations = new Annotations(),
  ) {}

  /** How many records it has, in view or not. */
  get count(): number {
    return this.index.count;
  }

  /** How many slots are in view. */
  get visible(): number {
    return this.horizon === undefined ? this.index.count : this.index.countUpTo(this.horizon);
  }

  /** What could not be read or written. */
  abstract get notices(): string[];
  /** Makes sure that every indexed record is in the file, for another reader of it. */
  abstract flush(): void;
  abstract close(): Promise<void>;

  /** Returns the function that stops observing. */
  observe(observer: (arrival: Arrival) => void): () => void {
    this.observers = [...this.observers, observer];
    return () => {
      this.observers = this.observers.filter((other) => other !== observer);
    };
  }

  /** A record's line as it is stored, or its first `maxBytes`. */
  lineAt(slot: number, maxBytes = Infinity): Buffer {
    this.flush();
    const line = Buffer.allocUnsafe(Math.min(this.index.length[slot] ?? 0, maxBytes));
    return line.subarray(0, readSync(this.descriptor, line, 0, line.length, this.index.offset[slot] ?? 0));
  }

  recordAt(slot: number): WireRecord | undefined {
    const recent = this.recent?.deref();
    if (recent?.slot === slot) return recent.record;
    if (slot < 0 || slot >= this.index.count) return undefined;
    this.flush();
    return parseRecord(readText(this.descriptor, this.index.offset[slot] ?? 0, this.index.length[slot] ?? 0));
  }

  /** A slot is a record's position among the readable ones, which unlike a `seq` has no gaps. */
  slotOf(seq: number): number {
    return this.index.slotOf(seq);
  }

  seqAt(slot: number): number {
    return this.index.seqAt(slot);
  }

  read(seq: number): WireRecord | undefined {
    return this.recordAt(this.index.slotOf(seq));
  }

  /** The first message of the frame with this `seq`. */
  message(seq: number): RecordedMessage | undefined {
    return this.messageAt(this.index.slotOf(seq));
  }

  arrival(seq: number): Arrival | undefined {
    return this.arrivalAt(this.index.slotOf(seq));
  }

  /** The record as observers saw it. */
  arrivalAt(slot: number): Arrival | undefined {
    const recent = this.recent?.deref();
    if (recent?.slot === slot) return recent;
    const record = this.recordAt(slot);
    return (
      record &&
      this.remember({
        record,
        slot,
        parsed: record.type === 'frame' ? parseRecordedFrame(record) : undefined,
      })
    );
  }

  /** The frame's first message, or the first that `matches`. */
  messageAt(slot: number, matches: (message: Message) => boolean = () => true): RecordedMessage | undefined {
    const { record, parsed } = this.arrivalAt(slot) ?? {};
    const message = parsed?.messages.find(matches);
    return record && message && { seq: record.seq, t: record.t, json: parsed?.json ?? '', message };
  }

  /** The slot of a request's response, if it has come and is in view. */
  responseSlot(request: number): number {
    const slot = this.index.partnerOf(request);
    return slot < this.visible ? slot : NONE;
  }

  responseTo(request: number): RecordedMessage | undefined {
    const slot = this.responseSlot(request);
    const id = this.index.idAt(request);
    return this.messageAt(slot, (message) => !this.index.has(slot, Flag.batch) || message.id === id);
  }

  /** The slots of the client's requests of one method that are in view, oldest first. */
  requests(method: string): number[] {
    return this.inView(this.index.requests.get(method));
  }

  /** The part of an ascending list of slots that is in view. */
  inView(slots: number[] = [], visible = this.visible): number[] {
    return (slots.at(-1) ?? NONE) < visible ? slots : slots.filter((slot) => slot < visible);
  }

  protected add(record: WireRecord, place: Place): void {
    const parsed = record.type === 'frame' ? parseRecordedFrame(record) : undefined;
    const arrival = this.remember({ record, parsed, slot: this.indexer.add(record, place, parsed) });
    const marksEarlier =
      record.type === 'app-event' && (record.event === 'forwarded' || record.event === 'closed');
    if (record.type === 'intercept' || marksEarlier) this.revision++;
    for (const observer of this.observers) observer(arrival);
  }

  private remember(arrival: Arrival): Arrival {
    if ((this.index.length[arrival.slot] ?? 0) > 256 * 1024) this.recent = new WeakRef(arrival);
    return arrival;
  }
}

/** The exact text of a message's `params`, `result` or anything below them. */
export function partOf({ json, message }: RecordedMessage, ...path: JsonPath): string | undefined {
  return textAt(json, [...message.path, ...path]);
}
