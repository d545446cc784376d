import { RefreshCw, Unplug, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { goTo, usePlace } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { IconButton } from '../../ui/Button';
import { FrameLink } from '../../widgets/session/FrameLink';

/** Says that an HTTP server has gone, or has come back without its session. */
export function ReachStrip(): ReactNode {
  const { id, unreachable, newSession } = useSession();
  const dismissed = usePlace(id, 'dismissedNewSession');
  if (unreachable)
    return (
      <section className="strip error" aria-label="Connection">
        <Unplug className="tone-error" />
        <p role="alert" className="grow strip-text">
          <strong>The server is unreachable.</strong> The next request tries again.{' '}
          <span className="muted">{unreachable.reason}</span>
        </p>
        <FrameLink seq={unreachable.seq} />
      </section>
    );
  if (newSession === undefined || newSession === dismissed) return undefined;
  return (
    <section className="strip warning" aria-label="Connection">
      <RefreshCw className="tone-warning" />
      <p role="status" className="grow strip-text">
        <strong>A new session began,</strong> because the server did not know the old one. No call was
        repeated.
      </p>
      <FrameLink seq={newSession} />
      <IconButton icon={X} label="Dismiss" onClick={() => goTo(id, { dismissedNewSession: newSession })} />
    </section>
  );
}
