import type { AuthorizationWait } from '@shared/api/authorization';
import { stepLabel } from '@shared/authorization-steps';
import { KeyRound } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { goTo } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { Button } from '../../ui/Button';

function wording(wait: AuthorizationWait): [title: string, detail: string] {
  switch (wait.for) {
    case 'consent':
      return [
        wait.moreScope ? 'The server requires more scope' : 'The server requires authorization',
        `at ${wait.issuer}${wait.scope ? `, for ${wait.scope}` : ''}`,
      ];
    case 'step':
      return [
        'Authorization is paused.',
        `Next: ${wait.step === 'callback' ? 'open the browser' : stepLabel(wait.step)}`,
      ];
    case 'browser':
      return wait.problem
        ? ['No browser opened.', `Copy the address and open it yourself. ${wait.problem}`]
        : ['Go on in the browser', `at ${new URL(wait.url).origin}`];
    case 'response':
      return ['Authorizing:', stepLabel(wait.step)];
  }
}

/** What an authorization waits for, whichever view is open. */
export function AuthorizationStrip({ wait }: { wait: AuthorizationWait }): ReactNode {
  const { id: session } = useSession();
  const [title, detail] = wording(wait);
  const first = useRef<HTMLButtonElement>(null);
  // The focus is taken only where it is idle, never from a form.
  useEffect(() => {
    if (detail && document.activeElement?.matches('body, [role="tab"]')) first.current?.focus();
  }, [detail]);
  const goOn = (stepwise: boolean): void => {
    if (stepwise) goTo(session, { tab: 'handshake', handshake: 'login' });
    attempt(engine.continueAuthorization({ session, stepwise }));
  };
  const choices: Record<AuthorizationWait['for'], [label: string, act: () => void][]> = {
    consent: [
      ['Log in', () => goOn(false)],
      ['Step by step', () => goOn(true)],
    ],
    step: [
      ['Next step', () => goOn(true)],
      ['Run through', () => goOn(false)],
    ],
    browser: [['Copy address', () => wait.for === 'browser' && attempt(engine.copyText({ text: wait.url }))]],
    response: [],
  };
  return (
    <section className="strip" aria-label="Authorization">
      <KeyRound className="tone-accent" />
      <p role="status" className="grow strip-text">
        <strong>{title}</strong> <span className="muted">{detail}</span>
      </p>
      {choices[wait.for].map(([label, act], position) => (
        <Button
          // By position, a focused “Step by step” would turn into “Run through” under the next Enter.
          key={label}
          ref={position === 0 ? first : undefined}
          variant={position === 0 && wait.for !== 'browser' ? 'primary' : undefined}
          onClick={act}
        >
          {label}
        </Button>
      ))}
      <Button onClick={() => attempt(engine.cancelAuthorization({ session }))}>Cancel authorization</Button>
    </section>
  );
}
