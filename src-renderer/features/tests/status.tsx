import type { TestProgress } from '@shared/api/tests';
import { Circle, CircleCheck, CircleDashed, CircleMinus, CircleX, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';

type Status = TestProgress['status'] | 'skipped' | 'none';

const LOOKS: Record<Status, [Icon: LucideIcon, label: string, className: string]> = {
  none: [Circle, 'Not run', 'muted'],
  waiting: [CircleDashed, 'Waiting', 'muted'],
  running: [CircleDashed, 'Running', 'tone-accent'],
  passed: [CircleCheck, 'Passed', 'tone-ok'],
  failed: [CircleX, 'Failed', 'tone-error'],
  error: [CircleX, 'No response', 'tone-error'],
  stopped: [CircleMinus, 'Stopped', 'tone-warning'],
  skipped: [CircleMinus, 'Skipped', 'muted'],
};

export const hasFailed = ({ status }: { status: Status }): boolean =>
  status === 'failed' || status === 'error';

export function StatusMark({ status = 'none' }: { status?: Status }): ReactNode {
  const [Icon, label, className] = LOOKS[status];
  return <Icon className={className} role="img" aria-label={label} />;
}

/** A run has a recording of its own, which opens beside this session. */
export function RunFrameLink({
  recording,
  seq,
  short,
}: {
  recording: string;
  seq?: number;
  short?: boolean;
}): ReactNode {
  const label = seq ? `Show frame #${seq}` : 'Show the frames';
  return (
    <button
      type="button"
      className="link"
      aria-label={label}
      title="Opens the run’s recording"
      onClick={() => attempt(engine.openRecording({ path: recording, frame: seq || undefined }))}
    >
      {short ? `#${seq}` : label}
    </button>
  );
}
