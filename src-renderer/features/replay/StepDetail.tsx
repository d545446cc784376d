import type { PlannedStep, ReplayView } from '@shared/api/replay';
import { formatDuration } from '@shared/format';
import type { ReactNode } from 'react';
import { DiffView } from '../../widgets/diff/DiffView';
import { JsonEditor } from '../../widgets/editor/JsonEditor';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { Empty } from '../../ui/Empty';
import { changeSetup } from './store';

const timed = (label: string, milliseconds?: number): string =>
  `${label} · ${milliseconds === undefined ? 'no reply' : formatDuration(milliseconds)}`;

export function StepDetail({
  step: { number, skip },
  run,
}: {
  step: PlannedStep;
  run?: ReplayView;
}): ReactNode {
  const { id: session } = useSession();
  const result = run?.results[number];
  const { data, error } = useEngine(
    'replayStep',
    { session, number },
    { topic: `replay:${session}`, keepPrevious: true },
  );
  const note = result?.message ?? skip;
  return (
    // Once the user works in a step, ignoring its last difference must not move the view on.
    <section
      className="pane diff-pane"
      aria-label="Replies"
      onFocus={() => changeSetup(session, { picked: number })}
    >
      {note && (
        <p className={result?.status === 'failed' ? 'replay-note tone-error' : 'replay-note muted'}>{note}</p>
      )}
      {data?.replaced.map(([before, after]) => (
        <p key={before} className="replay-note muted truncate" title={`${before} → ${after}`}>
          Sent <code>{after}</code> in place of <code>{before}</code>
        </p>
      ))}
      {error && <Empty title="The replies cannot be shown">{error}</Empty>}
      {data && data.after !== '' && (
        <DiffView
          diff={data}
          headings={[timed('Recorded', result?.beforeMs), timed(`Now, on ${run?.target}`, result?.afterMs)]}
          canIgnore
        />
      )}
      {data?.after === '' && !skip && (
        <>
          <div className="diff-headings muted">
            <span>The recorded reply</span>
          </div>
          <JsonEditor label="The recorded reply" value={data.before} />
        </>
      )}
    </section>
  );
}
