import type { DetailPart, LogDetail } from '@shared/api/log';

/** What the log gives each section of the detail pane and each item of a row's menu. */
export interface DetailSubject {
  /** As in its row: the method, or what kind of record it is. */
  title: string;
  /** The record on show. */
  part: DetailPart;
  /** That record alone, or the request and the response of its exchange. */
  parts: DetailPart[];
  /** The `seq` of the client's frame behind it, if there is one. */
  sent?: number;
  /** The client's request whose call it is part of: its `seq`, method, and tool, prompt or resource. */
  request?: LogDetail['request'];
  /** How many things a tap or a mock has done to that call, if any. */
  interceptions?: number;
}
