// What was done to a call, in the detail pane. The frames under it are as their senders wrote them.
import type { InterceptStep } from '@shared/api/intercept';
import { clip, formatCount } from '@shared/format';
import { visible } from '@shared/visible';
import { Split } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { DetailSubject } from '../../core/detail-subject';
import { goTo } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { useEngine } from '../../core/use-engine';
import { FramesDialog } from '../../widgets/diff/FramesDialog';
import './intercept.css';

const brief = (json = 'nothing'): string => visible(clip(json, 80));

function Step({ step, isOnShow }: { step: InterceptStep; isOnShow: boolean }): ReactNode {
  const { id: session } = useSession();
  const [isComparing, setComparing] = useState(false);
  const { seq, frame, message, to, changes } = step;
  const [sender, receiver] = to === 'client' ? ['server', 'host'] : ['host', 'server'];
  const more = changes?.differences.length ? changes.count - changes.differences.length : 0;
  return (
    <li>
      {message}{' '}
      {changes ? (
        <button type="button" className="link" onClick={() => setComparing(true)}>
          Compare
        </button>
      ) : (
        to &&
        !isOnShow && (
          <button type="button" className="link" onClick={() => goTo(session, { frame: seq })}>
            Show it
          </button>
        )
      )}
      {changes?.differences.map(({ path, before, after }) => (
        <code key={path}>
          <span className="muted">{brief(path)}</span> <del>{brief(before)}</del> → <ins>{brief(after)}</ins>
        </code>
      ))}
      {more > 0 && <p className="muted">and {formatCount(more)} more</p>}
      {isComparing && (
        <FramesDialog
          frames={[
            { session, seq: frame, title: `#${frame} What the ${sender} sent` },
            { session, seq, title: `#${seq} What the ${receiver} got` },
          ]}
          onClose={() => setComparing(false)}
        />
      )}
    </li>
  );
}

export function InterceptSection({ request, part, interceptions }: DetailSubject): ReactNode {
  const { id: session } = useSession();
  const input = request && interceptions ? { session, seq: request.seq, count: interceptions } : undefined;
  const { data: steps = [] } = useEngine('interceptSteps', input);
  if (steps.length === 0) return null;
  return (
    <section className="notice intercept-steps" aria-label="Intercepted">
      <Split className="tone-accent" />
      <div className="grow">
        <ol>
          {steps.map((step) => (
            <Step key={step.seq} step={step} isOnShow={step.seq === part.seq} />
          ))}
        </ol>
        {[...new Set(steps.flatMap(({ rule }) => rule ?? []))].map((rule) => (
          <p key={rule} className="muted">
            Rule: {rule}
          </p>
        ))}
      </div>
    </section>
  );
}
