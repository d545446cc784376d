import type { LogMode } from '@shared/api/log';
import { usableTerms } from '@shared/filter/parse';
import { perSession } from './per-session';

export interface TimeRange {
  from: number;
  to: number;
}

/** How the user has set up one session's log. */
export interface LogSettings {
  typed: string;
  /** The terms of `typed` that are valid. */
  filter: string;
  mode: LogMode;
  range?: TimeRange;
  /** Unset until the user chooses: a live session then follows, and a recording does not. */
  follow?: boolean;
  /** The first rows of the groups that are folded. */
  folded?: number[];
  /** The latest call when the detail pane was hidden. A later one shows it again. */
  hiddenAt?: number;
}

export interface LogQuery {
  session: string;
  filter: string;
  mode: LogMode;
  folded?: number[];
}

const INITIAL: LogSettings = { typed: '', filter: '', mode: 'paired' };
export const { useOf: useLogSettings, change: changeLog } = perSession(INITIAL, 'log');

export function typeFilter(session: string, typed: string): void {
  changeLog(session, { typed, filter: usableTerms(typed) });
}

export function clearFilter(session: string): void {
  changeLog(session, { typed: '', filter: '', range: undefined });
}

export function queryOf(session: string, { filter, mode, range, folded }: LogSettings): LogQuery {
  const narrowed = range ? `time>=${range.from}ms time<${range.to}ms ${filter}` : filter;
  return { session, filter: narrowed, mode, folded };
}

/** Gives the query as it is afterwards. */
export function foldGroup(query: LogQuery, group: number, fold: boolean): LogQuery {
  const others = (query.folded ?? []).filter((seq) => seq !== group);
  const folded = fold ? [...others, group] : others;
  changeLog(query.session, { folded });
  return { ...query, folded };
}
