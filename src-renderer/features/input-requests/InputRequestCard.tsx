import type { PendingInput } from '@shared/api/calls';
import { messageOf } from '@shared/format';
import { MessageSquareMore } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { shortcutOf } from '../../core/keys';
import { engine } from '../../core/engine';
import { goTo } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { useCommand } from '../../core/use-command';
import { Badge } from '../../ui/Badge';
import { Button } from '../../ui/Button';
import { Problem } from '../../ui/Notice';
import { singlePress } from '../../ui/single-press';
import { useDocking } from './open-requests';
import { titleOf } from './params';

export interface InputRequestProps {
  request: PendingInput;
  /** How many more come after this one. */
  waiting: number;
}

export interface ResponseChoice {
  label: string;
  hint?: string;
  /** JSON text. Without it the request is refused. */
  result?: string;
  primary?: boolean;
  disabled?: boolean;
}

interface InputRequestCardProps extends InputRequestProps {
  tools?: ReactNode;
  responses: ResponseChoice[];
  children: ReactNode;
}

export const ELICITATION_REFUSALS: ResponseChoice[] = [
  { label: 'Cancel', hint: 'Tell the server that you made no choice', result: '{"action":"cancel"}' },
  { label: 'Decline', hint: 'Tell the server no', result: '{"action":"decline"}' },
];

const FIRST_FIELD = ':scope > :not(.toolbar) :is(input, textarea, select)';

/** It takes the focus only when the user goes to it, and has the keys only while the focus is in it. */
export function InputRequestCard({
  request,
  waiting,
  tools,
  responses,
  children,
}: InputRequestCardProps): ReactNode {
  const { id: session } = useSession();
  const card = useRef<HTMLElement>(null);
  const [failure, setFailure] = useState<string>();
  const [armed, setArmed] = useState(false);
  const title = titleOf(request);

  const isWanted = useDocking(({ wanted }) => wanted?.session === session && wanted.id === request.id);
  useLayoutEffect(() => {
    if (!isWanted) return;
    (card.current?.querySelector<HTMLElement>(FIRST_FIELD) ?? card.current)?.focus();
    useDocking.setState({ wanted: undefined });
  }, [isWanted]);
  // The focus goes neither to the next request nor to Call, where a second Enter would act.
  useLayoutEffect(() => {
    const element = card.current;
    return () => {
      if (element?.contains(document.activeElement))
        document.querySelector<HTMLElement>('section.result')?.focus();
    };
  }, []);

  const send = ({ result }: ResponseChoice): void =>
    void engine
      .respondToInput({ session, id: request.id, result })
      .catch((error: unknown) => setFailure(messageOf(error)));
  const sendPrimary = (): void => {
    const primary = responses.find((response) => response.primary && !response.disabled);
    if (primary) send(primary);
  };
  useCommand('send', armed && sendPrimary, { overOthers: true });

  return (
    <section
      ref={card}
      role="group"
      aria-label={title}
      tabIndex={-1}
      className="input-request"
      onFocus={() => setArmed(true)}
      onBlur={({ currentTarget, relatedTarget }) => setArmed(currentTarget.contains(relatedTarget))}
    >
      <div className="toolbar">
        <MessageSquareMore className="input-request-icon" />
        <h2 className="truncate">
          <span role="alert">{title}</span>
        </h2>
        <button
          type="button"
          className="link"
          title="Show in the log"
          aria-label={`Show frame #${request.seq} in the log`}
          onClick={() => goTo(session, { frame: request.seq })}
        >
          #{request.seq}
        </button>
        {waiting > 0 && <Badge>{waiting} more</Badge>}
        <span className="grow" />
        {tools}
      </div>
      {children}
      <Problem text={failure} />
      <footer className="toolbar">
        {responses.map((response, position) => (
          <Button
            key={position}
            variant={response.primary ? 'primary' : undefined}
            aria-keyshortcuts={response.primary && armed ? 'Control+Enter Meta+Enter' : undefined}
            title={response.hint}
            disabled={response.disabled}
            {...singlePress(() => send(response))}
          >
            {response.label}
            {/* It keeps its room, so that no button moves under the pointer that arms it. */}
            {response.primary && (
              <kbd aria-hidden className={armed ? undefined : 'unarmed'}>
                {shortcutOf('send')}
              </kbd>
            )}
          </Button>
        ))}
      </footer>
    </section>
  );
}
