import { eachToken } from '@shared/json/text';
import { parseFrame } from '@shared/messages';
import type { Side } from '@shared/records';
import { textOf } from '../../recording/store/payload';
import type { ObservedFrame } from './observed';

const MAX_HELD_LENGTH = 8 * 1024 * 1024;
const FRAMING_HEADER = /^content-(length: ?\d+|type: ?application\/\S+.*)\r?$|\}content-length: ?\d+\r?$/i;

/** The lines of a client's frame that has several, as only one written by hand can. Otherwise empty. */
export function linesOf({ from, record }: ObservedFrame): string[] {
  return from === 'client' && record.text?.includes('\n') ? record.text.trim().split('\n') : [];
}

/** Whether such a frame is one message over several lines. */
export const isSpread = (frame: ObservedFrame): boolean =>
  frame.parsed.messages.length > 0 && frame.parsed.prefix === undefined && linesOf(frame).length > 1;

export interface Stray {
  /** `spread` is one message over several lines; `header` is framing as the Language Server Protocol has it. */
  kind: 'text' | 'spread' | 'header';
  from: Side;
  lines: { slot: number; text: string }[];
  /** For `spread`, the id in the message. */
  id?: string;
}

/** Sorts one side's lines that hold no message. One that opens an object waits for those that may close it. */
export class StrayLines {
  private held: Stray['lines'] = [];
  private heldLength = 0;
  private depth = 0;
  private afterHeader = false;

  constructor(
    private readonly from: Side,
    private readonly emit: (stray: Stray) => void,
  ) {}

  add({ slot, record, parsed }: ObservedFrame): void {
    const { from } = this;
    const text = textOf(record);
    const isHeader = FRAMING_HEADER.test(text.slice(-100));
    const framing = isHeader || (this.afterHeader && parsed.problem === 'blank');
    this.afterHeader = isHeader;
    if (framing) return this.emit({ kind: 'header', from, lines: [{ slot, text }] });
    if (this.held.length === 0 && !/^\ufeff?(\{|\[\s*$)/.test(text))
      return this.emit({ kind: 'text', from, lines: [{ slot, text }] });
    this.held.push({ slot, text });
    this.heldLength += text.length + 100;
    eachToken(text, (start) => {
      const char = text.charAt(start);
      if ('{['.includes(char)) this.depth++;
      else if ('}]'.includes(char)) this.depth--;
    });
    if (this.depth <= 0 || this.heldLength > MAX_HELD_LENGTH) this.flush();
  }

  /** Checks the lines that wait. */
  flush(): void {
    const { held: lines, from } = this;
    if (lines.length === 0) return;
    this.held = [];
    this.heldLength = this.depth = 0;
    // A line break may also have fallen inside a string, where JSON has no room for it.
    const [message] =
      lines.length > 1 ? parseFrame(lines.map(({ text }) => text.trim()).join(' ')).messages : [];
    const spread = message?.value.jsonrpc !== undefined;
    this.emit({ kind: spread ? 'spread' : 'text', from, lines, id: spread ? message?.id : undefined });
  }
}
