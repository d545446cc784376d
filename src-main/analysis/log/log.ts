import type { LogMode } from '@shared/api/log';
import type { SeenValues } from '@shared/filter/complete';
import type { Recording } from '../../recording/store/recording';
import { LogView } from './log-view';
import { TextSearch } from './search/text-search';
import { TimelineCounter } from './timeline';

const KEPT_VIEWS = 4;
const KEPT_SEARCHES = 4;

/** One recording's log. It keeps the work done for the last few filters. */
export class Log {
  readonly timeline: TimelineCounter;
  private readonly views = new Map<string, LogView>();
  private readonly searches = new Map<string, TextSearch>();
  private current?: LogView;

  constructor(
    private readonly recording: Recording,
    private readonly onSearchProgress: () => void,
  ) {
    this.timeline = new TimelineCounter(recording);
  }

  /** Throws a `FilterError`. */
  view(filter: string, mode: LogMode): LogView {
    const { recording } = this;
    const searchFor = (text: string): TextSearch =>
      recent(this.searches, KEPT_SEARCHES, text, () => new TextSearch(recording, text));
    const make = (): LogView => new LogView(recording, filter, mode, searchFor);
    const view = recent(this.views, KEPT_VIEWS, `${mode} ${filter}`, make);
    for (const search of this.current?.searches ?? []) search.rest();
    this.current = view;
    for (const search of view.searches) search.advance(this.onSearchProgress);
    return view;
  }

  /** The methods and names that the filter can offer. */
  values(): SeenValues {
    const { seen, labels } = this.recording.index;
    const sorted = (numbers: Set<number>): string[] =>
      [...numbers].map((label) => labels[label] ?? '').toSorted();
    return { method: sorted(seen.method), name: sorted(seen.name) };
  }
}

/** A map as a cache that drops what was used longest ago. */
function recent<Value>(kept: Map<string, Value>, most: number, key: string, make: () => Value): Value {
  const value = kept.get(key) ?? make();
  kept.delete(key);
  kept.set(key, value);
  const [oldest = ''] = kept.keys();
  if (kept.size > most) kept.delete(oldest);
  return value;
}
