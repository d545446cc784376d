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
}

export interface LogQuery {
  session: string;
  filter: string;
  mode: LogMode;
}

const INITIAL: LogSettings = { typed: '', filter: '', mode: 'paired' };
export const { useOf: useLogSettings, change: changeLog } = perSession(INITIAL, 'log');

export function typeFilter(session: string, typed: string): void {
  changeLog(session, { typed, filter: usableTerms(typed) });
}

export function clearFilter(session: string): void {
  changeLog(session, { typed: '', filter: '', range: undefined });
}

export function queryOf(session: string, { filter, mode, range }: LogSettings): LogQuery {
  const narrowed = range ? `time>=${range.from}ms time<${range.to}ms ${filter}` : filter;
  return { session, filter: narrowed, mode };
}
