// The index holds the severities of each record's findings, for the log's rows and its filter.
import type { Severity } from '@shared/findings';
import { frameSentIn, isHttp } from './facts';
import { Flag, NONE } from './record-index';
import type { Recording } from './recording';

const FLAGS: Record<Severity, number> = {
  error: Flag.findingError,
  warning: Flag.findingWarning,
  info: Flag.findingInfo,
};

/** False if the record had that mark already. */
export function markFinding({ index }: Recording, slot: number, severity: Severity): boolean {
  const isNew = !index.has(slot, FLAGS[severity]);
  index.mark(slot, FLAGS[severity]);
  return isNew;
}

export function clearFindings({ index }: Recording, slot: number): void {
  index.mark(slot, 0, FLAGS.error | FLAGS.warning | FLAGS.info);
}

/** An HTTP record is folded into the row of the frame that it carries, so that frame shares its findings. */
export function frameSharingFindings({ index }: Recording, slot: number): number | undefined {
  const frame = isHttp(index, slot) ? frameSentIn(index, slot) : NONE;
  return frame === NONE ? undefined : frame;
}
