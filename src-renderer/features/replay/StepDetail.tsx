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
  `${label} · ${milliseconds === undefined ? 'no response' : formatDuration(milliseconds)}`;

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
  const isWrong = result?.status === 'failed' || result?.status === 'not sent';
  return (
    // Once the user works in a step, ignoring its last difference must not move the view on.
    <section
      className="pane diff-pane"
      aria-label="Responses"
      onFocus={() => changeSetup(session, { picked: number })}
    >
      {note && (
        <p className={isWrong ? 'replay-note tone-error' : 'replay-note muted'}>
          {result?.status === 'not sent' && 'Not sent: '}
          {note}
        </p>
      )}
      {data?.replaced.map(([before, after]) => (
        <p key={before} className="replay-note muted truncate" title={`${before} → ${after}`}>
          Sent <code>{after}</code> in place of <code>{before}</code>
        </p>
      ))}
      {error && <Empty title="The responses cannot be shown">{error}</Empty>}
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
            <span>The recorded response</span>
          </div>
          <JsonEditor label="The recorded response" value={data.before} />
        </>
      )}
    </section>
  );
}
