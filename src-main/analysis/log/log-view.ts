import type { FoundRow, LogMode, LogPage, LogRow } from '@shared/api/log';
import { compileFilter } from '@shared/filter/compile';
import { parseFilter } from '@shared/filter/parse';
import type { SlotTest } from '@shared/filter/subject';
import { Kind, NONE } from '../../recording/store/record-index';
import type { Recording } from '../../recording/store/recording';
import { Folds } from './folds';
import { indexSubject } from './index-subject';
import { type Layout, layoutFor } from './layout';
import { rowAt } from './row';
import { RowList } from './row-list';
import type { TextSearch } from './search/text-search';

/** The rows of one filter in one mode. It looks at each record once, and again only when a later one bears on it. */
export class LogView {
  readonly searches: TextSearch[] = [];
  private readonly layout: Layout;
  private readonly matches: SlotTest;
  private readonly readsFlags: boolean;
  private readonly rows: RowList;
  /** The slots below this have been tested. */
  private tested = 0;
  /** Requests that were pending when they were tested. */
  private readonly waiting = new Set<number>();
  private revision: number;
  private horizon?: number;

  constructor(
    private readonly recording: Recording,
    filter: string,
    mode: LogMode,
    searchFor: (text: string) => TextSearch,
  ) {
    const terms = parseFilter(filter);
    const layout = layoutFor(recording, mode, terms);
    const subject = indexSubject(recording, (text) => {
      const search = searchFor(text);
      this.searches.push(search);
      return (slot) => search.has(slot);
    });
    this.layout = layout;
    this.matches = compileFilter(terms, subject, mode === 'paired' ? layout.second : undefined);
    this.readsFlags = terms.some(({ key }) => key === 'is');
    this.rows = new RowList((a, b) => layout.group(a) - layout.group(b) || a - b);
    this.revision = recording.revision;
  }

  /** With no `start`, the last rows. */
  page(start: number | undefined, count: number, folded: number[] = []): LogPage {
    this.catchUp();
    const { recording } = this;
    const folds = this.foldsOf(folded);
    const total = this.rows.length - folds.hidden;
    const first = start === undefined || start >= total ? Math.max(0, total - count) : start;
    return {
      total,
      records: recording.visible,
      start: first,
      rows: Array.from({ length: Math.min(count, total - first) }, (_, offset) =>
        this.rowIn(folds.amongAll(first + offset)),
      ),
      end: recording.index.t[recording.visible - 1] ?? 0,
      searching: this.tested < recording.visible,
    };
  }

  /** Steps from a record's row, or from where it would stand. With no record, from the edge that the step leads away from. */
  find(seq: number | undefined, step: number, folded: number[] = []): FoundRow | undefined {
    this.catchUp();
    const { rows } = this;
    const folds = this.foldsOf(folded);
    const slot = seq === undefined ? NONE : this.recording.index.slotOf(seq);
    const own = this.positionHolding(slot);
    const gap = slot === NONE ? (step > 0 ? 0 : rows.length) : rows.placeFor(slot);
    if (own === undefined && (step === 0 || gap === (step > 0 ? rows.length : 0))) return undefined;
    const from = own === undefined ? folds.amongShown(gap - 1) + (step > 0 ? 0 : 1) : folds.amongShown(own);
    const position = Math.min(Math.max(from + step, 0), rows.length - folds.hidden - 1);
    const found = folds.amongAll(position);
    const inFold = (step === 0 && found !== own) || undefined;
    return { position, seq: this.recording.index.seqAt(rows.at(found)), inFold };
  }

  private rowIn(position: number): LogRow {
    const { recording, rows, layout } = this;
    const slot = rows.at(position);
    const head = layout.group(slot);
    const nested = head !== slot && rows.positionOf(head) !== undefined;
    const children = this.rowsUnder(position) || undefined;
    const group = nested || children ? recording.index.seqAt(head) : undefined;
    return { ...rowAt(recording, slot, layout.second(slot)), nested, group, children };
  }

  /** A group's rows stand together, so its end is found by bisection. */
  private rowsUnder(position: number): number {
    const { rows, layout } = this;
    const head = rows.at(position);
    if (layout.group(head) !== head) return 0;
    return rows.countWhile((slot) => layout.group(slot) <= head) - position - 1;
  }

  private foldsOf(folded: number[]): Folds {
    const heads = [...new Set(folded)].flatMap(
      (seq) => this.rows.positionOf(this.recording.index.slotOf(seq)) ?? [],
    );
    return new Folds(heads.map((head) => ({ head, count: this.rowsUnder(head) })));
  }

  private positionHolding(record: number): number | undefined {
    for (let slot = record; slot !== NONE; slot = this.layout.holder(slot)) {
      const position = this.rows.positionOf(slot);
      if (position !== undefined) return position;
    }
    return undefined;
  }

  private catchUp(): void {
    const { recording, rows, layout, matches, waiting } = this;
    const { index } = recording;
    if (recording.horizon !== this.horizon || (this.readsFlags && recording.revision !== this.revision))
      this.startOver();
    const { tested } = this;
    const until = Math.min(recording.visible, ...this.searches.map(({ searched }) => searched));
    const touched = new Set<number>();
    const added: number[] = [];
    for (const slot of waiting)
      if (index.outcomeAt(slot) !== 'pending' && waiting.delete(slot)) touched.add(slot);

    for (let slot = this.takeLone(tested, until); slot < until; slot = this.takeLone(slot + 1, until)) {
      if (matches(slot) && layout.hasRow(slot) && !rows.append(slot)) added.push(slot);
      // A poll may take up a task that was lost.
      const call = index.kind[slot] === Kind.request ? index.parentOf(slot) : NONE;
      if (call !== NONE && call < tested) touched.add(call);
      for (const each of [slot, call]) if (index.outcomeAt(each) === 'pending') waiting.add(each);
      const partner = index.partnerOf(slot);
      if (partner === NONE) continue;
      if (partner < tested) touched.add(partner);
      // An HTTP status also counts for the frame that was sent.
      const frame = index.kind[slot] === Kind.httpResponse ? index.parentOf(partner) : NONE;
      if (frame !== NONE && frame < tested) touched.add(frame);
    }

    const removed: number[] = [];
    for (const slot of touched) {
      const belongs = layout.hasRow(slot) && matches(slot);
      if (belongs !== (rows.positionOf(slot) !== undefined)) (belongs ? added : removed).push(slot);
    }
    rows.remove(removed);
    rows.insert(added);
    this.tested = until;
  }

  /** Tests records up to the first that has to do with another, and gives its slot. A flood is mostly these. */
  private takeLone(from: number, until: number): number {
    const { rows, matches } = this;
    const { kind, partner, parent } = this.recording.index;
    let slot = from;
    for (
      ;
      slot < until && kind[slot] !== Kind.request && partner[slot] === NONE && parent[slot] === NONE;
      slot++
    )
      if (matches(slot)) rows.push(slot);
    return slot;
  }

  private startOver(): void {
    this.horizon = this.recording.horizon;
    this.revision = this.recording.revision;
    this.rows.length = 0;
    this.tested = 0;
    this.waiting.clear();
  }
}
