import { setImmediate } from 'node:timers/promises';
import type { RecordingHeader, WireRecord } from '@shared/records';
import type { Annotation } from '../../recording/store/annotations';
import type { RecordIndex } from '../../recording/store/record-index';
import type { Recording } from '../../recording/store/recording';

const BATCH_RECORDS = 500;
const BATCH_BYTES = 1024 * 1024;

/** A recording as an export sees it: as it stood at one moment, and perhaps redacted. */
export interface Source {
  header: RecordingHeader;
  annotations: Annotation[];
  count: number;
  /** For its links and times. Every text has to come through `recordAt`. */
  index: RecordIndex;
  recordAt(slot: number): WireRecord | undefined;
}

export function sourceOf(recording: Recording): Source {
  const { header, annotations, index } = recording;
  return {
    header,
    annotations: annotations.list(),
    count: index.count,
    index,
    recordAt: (slot) => recording.recordAt(slot),
  };
}

/** Every slot, a few at a time, so that connections go on while a large recording is worked through. */
export async function* batchesOf({ index, count }: Source): AsyncGenerator<number[]> {
  for (let slot = 0; slot < count;) {
    const slots: number[] = [];
    for (let bytes = 0; slot < count && slots.length < BATCH_RECORDS && bytes < BATCH_BYTES; slot++) {
      slots.push(slot);
      bytes += index.length[slot] ?? 0;
    }
    yield slots;
    await setImmediate();
  }
}
