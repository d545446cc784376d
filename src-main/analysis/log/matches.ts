import type { LogRow } from '@shared/api/log';
import { compileFilter } from '@shared/filter/compile';
import { parseFilter } from '@shared/filter/parse';
import type { SlotTest } from '@shared/filter/subject';
import type { Recording } from '../../recording/store/recording';
import { indexSubject } from './index-subject';
import { rowAt } from './row';
import { TextSearch } from './search/text-search';

export interface Match {
  seq: number;
  row(): LogRow;
  /** The record as it is stored. */
  line(): string;
}

/** The records that pass a filter, in wire order, each given once however the recording grows. */
export class Matches {
  private readonly searches: TextSearch[] = [];
  private readonly passes: SlotTest;
  private slot = 0;

  /** Throws a `FilterError`. */
  constructor(
    private readonly recording: Recording,
    filter: string,
  ) {
    const subject = indexSubject(recording, (text) => {
      const search = new TextSearch(recording, text);
      this.searches.push(search);
      return (slot) => search.has(slot);
    });
    this.passes = compileFilter(parseFilter(filter), subject);
  }

  /** Those that have not been given yet, in batches of about `batchBytes`. */
  *batches(batchBytes: number): Generator<Match[]> {
    const { recording } = this;
    for (const search of this.searches) search.finish();
    for (const until = recording.count; this.slot < until;) {
      const batch: Match[] = [];
      for (let bytes = 0; this.slot < until && bytes < batchBytes; this.slot++) {
        const { slot } = this;
        if (!this.passes(slot)) continue;
        batch.push({
          seq: recording.index.seqAt(slot),
          row: () => rowAt(recording, slot),
          line: () => recording.lineAt(slot).toString('utf8').trimEnd(),
        });
        bytes += recording.index.length[slot] ?? 0;
      }
      if (batch.length > 0) yield batch;
    }
  }
}
