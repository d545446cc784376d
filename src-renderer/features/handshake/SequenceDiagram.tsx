import type { HandshakeStep, HandshakeView } from '@shared/api/handshake';
import { formatDuration } from '@shared/format';
import { ArrowLeftRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { goTo, usePlace } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { Empty } from '../../ui/Empty';
import { useOneTabStop } from '../../ui/use-one-tab-stop';

function Step({
  step: { seq, t, from, frame, label, detail, via, took, tone },
}: {
  step: HandshakeStep;
}): ReactNode {
  const { id } = useSession();
  const selected = usePlace(id, 'frame') === seq;
  const toneClass = tone ? `tone-${tone}` : frame ? '' : 'muted';
  return (
    <li>
      <button
        type="button"
        className="sequence-row"
        aria-current={selected}
        title={detail}
        onClick={() => goTo(id, { frame: seq })}
      >
        <code className="muted">{(t / 1000).toFixed(3)}</code>{' '}
        <span className="sequence-lane">
          {from ? (
            <span className={`sequence-arrow from-${from} ${frame ? '' : 'dashed'}`}>
              <span className="visually-hidden">{from}: </span>
              <code className="truncate">
                {via && <span className="muted">{via} · </span>}
                <span className={toneClass}>{label}</span> <span className="muted">{detail}</span>
              </code>
            </span>
          ) : (
            <span className={`sequence-note ${toneClass}`}>{label}</span>
          )}
        </span>{' '}
        <code className="muted">{took !== undefined && formatDuration(took)}</code>
      </button>
    </li>
  );
}

export function SequenceDiagram({ handshake: { steps, cut } }: { handshake: HandshakeView }): ReactNode {
  const { status } = useSession();
  const oneTabStop = useOneTabStop();
  if (steps.length === 0)
    return (
      <Empty
        icon={ArrowLeftRight}
        title={status === 'connecting' ? 'Nothing has been sent yet' : 'No initialization was recorded'}
      />
    );
  return (
    <div className="pane">
      <div className="sequence-row sequence-head" aria-hidden>
        <span className="muted">Time</span>
        <span className="sequence-sides">
          <strong className="from-client">Client</strong>
          <strong className="from-server">Server</strong>
        </span>
        <span className="muted">Took</span>
      </div>
      <ol className="scroll sequence" aria-label="Initialization" {...oneTabStop}>
        {steps.map((step) => (
          <Step key={step.seq} step={step} />
        ))}
        {cut && <li className="padded muted">The rest is in the log.</li>}
      </ol>
    </div>
  );
}
