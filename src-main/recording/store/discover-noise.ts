// Version 1 of the Python SDK logs a request that it does not know as up to 200 lines of validation errors.
import { stripVTControlCharacters } from 'node:util';
import type { StderrEntry } from '@shared/records';
import { textOf } from './payload';
import { Kind, NONE, type RecordIndex } from './record-index';

const FIRST_LINE = /\bFailed to validate request\b/;
/** Pydantic names a field and indents the rest. Rich indents all of it, and also the level of its next entry. */
const FURTHER_LINE = /^(\w+Request\.\S+\s*$|\s+(?!(DEBUG|INFO|WARNING|ERROR|CRITICAL)\b)\S)/;

/**
 * Finds the lines of stderr that `server/discover` caused. Each gets that method in the index, and all but
 * the first become children of the first. It goes by their text: a slow starter prints its own lines at the same time.
 */
export class DiscoverNoise {
  private expected = false;
  private first = NONE;

  constructor(private readonly index: RecordIndex) {}

  discoverSent(): void {
    this.expected = true;
  }

  add(slot: number, record: StderrEntry): void {
    if (!this.expected && this.first === NONE) return;
    const { index } = this;
    const line = stripVTControlCharacters(textOf(record).slice(0, 500));
    if (this.expected && FIRST_LINE.test(line)) {
      this.expected = false;
      this.first = slot;
      index.children.set(slot, []);
    } else if (this.first !== NONE && FURTHER_LINE.test(line)) {
      index.parent[slot] = this.first;
      index.children.get(this.first)?.push(slot);
    } else this.first = NONE;
    if (this.first !== NONE) index.method[slot] = index.label('server/discover');
  }
}

/** For a line of stderr that `server/discover` caused: whether it is the first, which stands for the rest. */
export function discoverNoiseAt(
  { index }: { index: RecordIndex },
  seq: number,
): 'first' | 'further' | undefined {
  const slot = index.slotOf(seq);
  if (index.kind[slot] !== Kind.stderr || !index.method[slot]) return undefined;
  return index.parentOf(slot) === NONE ? 'first' : 'further';
}
