import { setImmediate } from 'node:timers/promises';
import type { RecordingHeader, WireRecord } from '@shared/records';
import { type Annotation, annotationLine } from '../../recording/store/annotations';
import type { Recording } from '../../recording/store/recording';
import { type RecordSummary, summaries } from '../../recording/store/summaries';

const BATCH_RECORDS = 500;
const BATCH_BYTES = 1024 * 1024;

/** A recording as an export sees it: as it stood at one moment, and perhaps redacted. */
export interface Source {
  header: RecordingHeader;
  annotations: Annotation[];
  /** For its flows, links and times. Every text has to come through `read`. */
  recording: Recording;
  /** The `seq` of the last record. */
  until: number;
  read(seq: number): WireRecord | undefined;
}

export function sourceOf(recording: Recording): Source {
  const [last] = summaries(recording, { before: Infinity, newestFirst: true });
  return {
    header: recording.header,
    annotations: recording.annotations.list(),
    recording,
    until: last?.seq ?? 0,
    read: (seq) => recording.read(seq),
  };
}

/** Every record, a few at a time, so that connections go on while a large recording is worked through. */
export async function* batchesOf({ recording, until }: Source): AsyncGenerator<RecordSummary[]> {
  let batch: RecordSummary[] = [];
  let bytes = 0;
  for (const summary of summaries(recording, { before: until + 1 })) {
    bytes += summary.size;
    if (batch.push(summary) < BATCH_RECORDS && bytes < BATCH_BYTES && summary.seq < until) continue;
    yield batch;
    [batch, bytes] = [[], 0];
    await setImmediate();
  }
}

/** Every readable record, and the annotations as they stand now. */
export async function* recordingLines(source: Source): AsyncGenerator<string> {
  yield `${JSON.stringify(source.header)}\n`;
  for await (const batch of batchesOf(source))
    yield batch
      .flatMap(({ seq }) => source.read(seq) ?? [])
      .map((record) => `${JSON.stringify(record)}\n`)
      .join('');
  for (const annotation of source.annotations) yield `${annotationLine(annotation)}\n`;
}
