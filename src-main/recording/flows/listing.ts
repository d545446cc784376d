// One pass through the pages of a list, as the recording has it.
import { formatCount } from '@shared/format';
import { childrenOf, spanAt } from '@shared/json/text';
import { asNumber, asString, dig } from '@shared/json/values';
import { LIMITS } from '@shared/limits';
import { type ListKind, LISTS } from '@shared/lists';
import { describeError, errorOf } from '@shared/messages';
import type { RecordedMessage, Recording } from '../store/recording';
import type { Flow } from './flow';
import { latestFlows } from './flows';

export interface ListedItem {
  value: unknown;
  /** Exact. */
  text: string;
  /** Counted from 0. */
  page: number;
}

/** Takes a list's pages one by one and says whether to ask for another. */
export class Listing {
  readonly items: ListedItem[] = [];
  pages = 0;
  nextCursor?: string;
  /** Why it failed or stopped early. */
  problem?: string;
  /** The last page, which may be an error. */
  last?: RecordedMessage;
  ttlMs?: number;
  cacheScope?: string;
  /** From the first to the last of the empty pages in a row at its end. */
  emptyForMs = 0;
  private emptySince?: number;
  private readonly cursors = new Set<string>();

  constructor(readonly kind: ListKind) {}

  get finished(): boolean {
    return this.problem !== undefined || (this.pages > 0 && this.nextCursor === undefined);
  }

  add(page: RecordedMessage): void {
    const { field, method } = LISTS[this.kind];
    const { result } = page.message.value;
    const values = dig(result, field);
    this.last = page;
    this.nextCursor = undefined;
    if (!Array.isArray(values)) {
      const error = errorOf(page.message);
      this.problem =
        error === undefined
          ? `The result of ${method} has no "${field}" array.`
          : `${method} failed: ${describeError(error)}`;
      return;
    }
    this.pages++;
    this.emptySince = values.length > 0 ? undefined : (this.emptySince ?? page.t);
    this.emptyForMs = page.t - (this.emptySince ?? page.t);
    this.ttlMs ??= asNumber(dig(result, 'ttlMs'));
    this.cacheScope ??= asString(dig(result, 'cacheScope'));
    const room = LIMITS.listItems - this.items.length;
    const spans = childrenOf(
      page.json,
      spanAt(page.json, [...page.message.path, 'result', field])?.start,
    ).slice(0, room);
    spans.forEach(({ start, end }, position) =>
      this.items.push({ value: values[position], text: page.json.slice(start, end), page: this.pages - 1 }),
    );
    this.follow(asString(dig(result, 'nextCursor')), values.length - room);
  }

  private follow(cursor: string | undefined, excess: number): void {
    if (excess > 0 || (cursor !== undefined && (excess === 0 || this.pages >= LIMITS.listItems))) {
      this.problem = `Stopped at the limit of ${formatCount(LIMITS.listItems)} items or pages.`;
    } else if (cursor !== undefined && this.cursors.has(cursor)) {
      this.problem = `Stopped because the server gave the cursor ${JSON.stringify(cursor)} twice.`;
    } else if (cursor !== undefined) {
      this.cursors.add(cursor);
      this.nextCursor = cursor;
    }
  }
}

/** The recorded passes through a list, newest first. Each is read from disk only when it is reached. */
export function* listings(recording: Recording, kind: ListKind): Generator<Listing> {
  let pages: Flow[] = [];
  for (const flow of latestFlows(recording, LISTS[kind].method)) {
    pages.push(flow);
    const cursor = dig(flow.request.message.value, 'params', 'cursor');
    if (cursor !== undefined && cursor !== null) continue;
    yield readListing(kind, pages.toReversed());
    pages = [];
  }
}

function readListing(kind: ListKind, pages: Flow[]): Listing {
  const listing = new Listing(kind);
  for (const { firstResponse, interruption } of pages) {
    if (listing.finished) break;
    if (firstResponse) listing.add(firstResponse);
    else listing.problem = interruption?.message;
  }
  return listing;
}
