import { z } from 'zod';
import type { SeenValues } from '../filter/complete';
import type { Span } from '../json/text';
import type { Side } from '../records';
import { SHELLS, type Snippet } from './edit-loop';
import { seq, session, takes } from './procedure';

export type LogMode = 'paired' | 'wire';
export type LogTone = 'ok' | 'warning' | 'error';

/** One line of the log. Its texts are short, and safe to show as they are. */
export interface LogRow {
  seq: number;
  /** In paired mode, the response that shares the row. */
  response?: number;
  t: number;
  source: Side | 'stderr' | 'process' | 'http' | 'note' | 'view' | 'host' | 'app';
  title: string;
  summary: string;
  /** The tool, prompt or resource, if the summary starts with it. */
  name?: string;
  status?: string;
  statusTone?: LogTone;
  duration?: number;
  size?: number;
  /** It belongs to the request above it. */
  nested?: boolean;
  /** The `seq` of that request, or its own if it heads a group. */
  group?: number;
  /** How many rows its group has under it, folded or not. */
  children?: number;
  /** Something is wrong with the record itself. */
  problem?: 'warning' | 'error';
  finding?: 'info' | 'warning' | 'error';
  /** A rule or a lock acted on this frame or on its call. */
  intercepted?: true;
  /** The start of the user's note on it. */
  note?: string;
}

export interface LogPage {
  /** How many rows pass the filter, and how many records there are in all. */
  total: number;
  records: number;
  /** The position of the first of `rows`. */
  start: number;
  rows: LogRow[];
  /** The time of the newest record. */
  end: number;
  /** More rows may come, because a text search is under way. */
  searching: boolean;
}

export interface FoundRow {
  position: number;
  seq: number;
  /** The record's own row is in this row's group, which is folded. */
  inFold?: true;
}

export interface Timeline {
  bucketMs: number;
  records: number[];
  errors: number[];
}

export interface DetailPart {
  seq: number;
  /** `Request`, `Response`, `Notification`, `Output` or `Record`. */
  label: string;
  hasBytes: boolean;
  fromClient: boolean;
  /** A message's method, and its tool, prompt or resource. Empty if it has none. */
  method: string;
  name: string;
}

export interface TransportSection {
  title: string;
  fields: [name: string, value: string][];
}

/** A record with the other half of its exchange. */
export interface LogDetail {
  /** The record that was asked for. */
  seq: number;
  /** As in its row: the method, or what kind of record it is. */
  title: string;
  parts: DetailPart[];
  /** The `seq` of the part that holds the filter's text. */
  hit?: number;
  /** The client's request whose call it is part of. */
  request?: { seq: number; method: string; name: string };
  /** The client's frame that it is, responds to, was carried with or belongs to. */
  sent?: number;
  /** How many things a tap or a mock has done to that call, if any. */
  interceptions?: number;
  /** Why a request has no response. */
  noResponse?: string;
  transport: TransportSection[];
}

export interface RecordText {
  text: string;
  language: 'json' | 'plaintext';
  notes: { tone: 'error' | 'warning' | 'info'; title: string; quote?: string }[];
  clipped: boolean;
  /** Where the filter's text stands in it. */
  hits: Span[];
}

export interface BytesPage {
  /** The offset of this page, and how many bytes were kept in all. */
  offset: number;
  size: number;
  pageSize: number;
  text: string;
  /** The offset of the first byte that is not UTF-8. */
  invalidAt?: number;
}

const query = {
  session,
  filter: z.string(),
  mode: z.enum(['paired', 'wire']),
  /** The first rows of the groups that are folded. */
  folded: z.array(seq).optional(),
};
const record = { session, seq, filter: z.string().optional() };
const position = z.number().int().nonnegative();

export const logProcedures = {
  /** With no `start`, the last rows. */
  logPage: takes({ ...query, start: position.optional(), count: position.max(500) }).gives<LogPage>(),
  /** The row `step` rows after the one that holds `seq`. Undefined if there is no such row. */
  logFind: takes({ ...query, seq: seq.optional(), step: z.number().int() }).gives<FoundRow | undefined>(),
  logTimeline: takes({ session }).gives<Timeline>(),
  logValues: takes({ session }).gives<SeenValues>(),
  /** For when the user is about to type a filter. */
  prepareSearch: takes({ session }).gives<void>(),
  /** The `seq` of the client's newest tool call, resource read or prompt. */
  latestCall: takes({ session }).gives<number | undefined>(),
  logDetail: takes(record).gives<LogDetail | undefined>(),
  recordText: takes(record).gives<RecordText>(),
  recordBytes: takes({ session, seq, page: position, as: z.enum(['text', 'hex']) }).gives<BytesPage>(),
  /** The whole payload, exact. */
  copyRecord: takes({ session, seq }).gives(),
  /** A command line that sends a request of the client's again. Secrets in the server's settings become variables. */
  requestCommand: takes({
    session,
    seq,
    form: z.enum(['curl', 'wirelens']),
    shell: z.enum(SHELLS),
  }).gives<Snippet>(),
  /** Asks where to put the payload's bytes. */
  saveRecord: takes({ session, seq }).gives(),
};
