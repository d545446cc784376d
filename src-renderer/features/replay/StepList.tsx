import type { PlannedStep, ReplayView } from '@shared/api/replay';
import { formatCount, plural } from '@shared/format';
import { type ReactNode, useMemo } from 'react';
import type { Mark, Row } from '../../widgets/catalog/entries';
import { RowList } from '../../widgets/catalog/RowList';
import { useSession } from '../../core/session-context';
import { changeSetup, useSetup } from './store';

const TONES = {
  same: 'ok',
  different: 'warning',
  failed: 'error',
  'not sent': 'error',
  skipped: undefined,
} as const;

function rowOf({ number, method, name, preview }: PlannedStep): Row {
  const detail = name && method !== 'tools/call' ? `${method} ${preview}` : preview;
  return { id: String(number), name: `${number} ${name || method}`, detail, marks: [] };
}

export function StepList({
  steps,
  run,
  selected,
}: {
  steps: PlannedStep[];
  run?: ReplayView;
  selected: number;
}): ReactNode {
  const { id: session } = useSession();
  const { leftOut } = useSetup(session);
  const rows = useMemo(() => steps.map(rowOf), [steps]);
  const sendable = steps.filter(({ skip }) => !skip);
  const isIn = ({ number, skip }: PlannedStep): boolean => !skip && !leftOut.has(number);
  const chosen = sendable.filter(isIn);
  const risky = chosen.filter(({ mayWrite }) => mayWrite).length;
  const stepAt = (id: string): PlannedStep => steps[Number(id) - 1] as PlannedStep;
  // A run's steps are settled when it starts.
  const leaveOut = (out: PlannedStep[]): void => {
    if (!run || run.state === 'ended')
      changeSetup(session, { leftOut: new Set(out.map(({ number }) => number)) });
  };

  const marksOf = (id: string): Mark[] => {
    const { number, mayWrite, skip } = stepAt(id);
    const status = run?.results[number]?.status;
    const marks: (Mark | false)[] = [
      status !== undefined && { text: status, tone: TONES[status] },
      run?.current === number && { text: run.state === 'running' ? 'running' : 'next', tone: 'accent' },
      skip !== undefined && { text: 'no response' },
      mayWrite && !skip && { text: 'may write', tone: status ? undefined : 'warning' },
    ];
    return marks.filter((mark) => mark !== false);
  };
  const toggle = (id: string): void =>
    leaveOut(sendable.filter((step) => isIn(step) === (step === stepAt(id))));
  return (
    <div className="pane">
      <div className="row replay-checks">
        <label className="row grow">
          <input
            type="checkbox"
            aria-label="Run every call"
            checked={chosen.length === sendable.length}
            ref={(box) => {
              if (box) box.indeterminate = chosen.length > 0 && chosen.length < sendable.length;
            }}
            onChange={(event) => leaveOut(event.target.checked ? [] : sendable)}
          />
          <span className="muted truncate" title="A tool may write unless it is listed as read-only">
            {plural(chosen.length, 'call')}
            {risky > 0 && `, ${formatCount(risky)} may write`}
          </span>
        </label>
      </div>
      <RowList
        label="Recorded calls"
        rows={rows}
        selected={String(selected)}
        onSelect={(id) => changeSetup(session, { picked: Number(id) })}
        moreMarks={marksOf}
        checks={{ has: (id) => isIn(stepAt(id)), toggle }}
      />
    </div>
  );
}
