import type { ViewAsk } from '@shared/api/mcp-apps';
import { type ReactNode, useEffect, useState } from 'react';
import { Button } from '../../ui/Button';
import { Address } from '../../widgets/result/PageToOpen';

/** A view chooses when it asks, so a click that was meant for the view must not agree. */
const ARMING_MS = 600;

export function ViewAskCard({
  ask,
  onRespond,
}: {
  ask: ViewAsk;
  onRespond: (allowed: boolean) => void;
}): ReactNode {
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <section className="app-ask stack" aria-label="The view’s request">
      <strong role="alert">The view wants to {ask.wish}.</strong>
      {(ask.link ?? ask.detail) && (
        <div className="scroll stack" tabIndex={0}>
          {ask.link ? <Address url={new URL(ask.link)} /> : <pre className="code-box">{ask.detail}</pre>}
        </div>
      )}
      <div className="row">
        <Button onClick={() => onRespond(false)}>Deny</Button>
        <Button variant={ask.risky ? 'risky' : 'primary'} disabled={!armed} onClick={() => onRespond(true)}>
          {ask.action}
        </Button>
      </div>
    </section>
  );
}
