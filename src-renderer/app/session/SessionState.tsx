import { Hourglass, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { AuthorizationStrip } from '../../features/authorization/AuthorizationStrip';
import { MockStrip } from '../../features/mock/MockStrip';
import { Button } from '../../ui/Button';
import { useNow } from '../../ui/use-now';
import { FailurePanel } from './FailurePanel';
import { ReachStrip } from './ReachStrip';
import { useSession } from '../../core/session-context';

/** A quick start shows no strip, so that a restart does not make the views jump. */
const QUIET_MS = 700;

function Connecting({ since, deadline }: { since: number; deadline?: number }): ReactNode {
  const { id } = useSession();
  const now = useNow();
  if (now - since < QUIET_MS) return undefined;
  const limit = deadline
    ? `Times out in ${Math.max(0, Math.ceil((deadline - now) / 1000))} s.`
    : 'No time limit.';
  return (
    <section className="strip" aria-label="Connecting">
      <Hourglass className="muted" />
      <strong>Connecting for {Math.round((now - since) / 1000)} s</strong>
      <span className="muted grow truncate">{limit} What the server says meanwhile is in the log.</span>
      <Button aria-disabled={!deadline} onClick={() => attempt(engine.keepWaiting({ session: id }))}>
        Keep waiting
      </Button>
    </section>
  );
}

/** What stands between the user and a working session, under the header. */
export function SessionState(): ReactNode {
  const { connecting, failure, indexed, login, notices } = useSession();
  return (
    <>
      {login && <AuthorizationStrip wait={login} />}
      {connecting && !login && <Connecting {...connecting} />}
      <MockStrip />
      <ReachStrip />
      {failure && !login && <FailurePanel failure={failure} />}
      {indexed !== undefined && (
        <label className="strip">
          Reading the recording
          <progress className="grow" value={indexed} />
          {Math.floor(indexed * 100)}%
        </label>
      )}
      {notices.length > 0 && (
        <section className="strip warning" aria-label="Recording notices">
          <TriangleAlert className="tone-warning" />
          <p className="grow strip-text">{notices.join('\n')}</p>
        </section>
      )}
    </>
  );
}
