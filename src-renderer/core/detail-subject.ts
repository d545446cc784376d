import type { DetailPart } from '@shared/api/log';

/** What the detail pane gives each of its sections and actions. */
export interface DetailSubject {
  /** The record on show. */
  part: DetailPart;
  /** That record alone, or the request and the response of its exchange. */
  parts: DetailPart[];
  /** The `seq` of the client's frame behind it, if there is one. */
  sent?: number;
}
