import type { PendingInput } from '@shared/api/calls';
import { messageOf } from '@shared/format';
import { Logs, MessageSquareMore } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { shortcutOf } from '../../core/keys';
import { engine } from '../../core/engine';
import { goTo } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { useCommand } from '../../core/use-command';
import { Badge } from '../../ui/Badge';
import { Button, IconButton } from '../../ui/Button';
import { Problem } from '../../ui/Notice';
import { singlePress } from '../../ui/single-press';
import { useFocusIn } from '../../ui/use-focus-in';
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
  const armed = useFocusIn(`[data-request="${request.id}"]`);
  const inResult = useFocusIn('section.result');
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
  const primary = responses.find((response) => response.primary);
  const sendPrimary = (): void => {
    if (armed && primary && !primary.disabled) send(primary);
  };
  // Pressed in Result but outside the card, the keys do nothing: they were not meant to call the tool again.
  useCommand('send', (armed || inResult) && sendPrimary, { overOthers: true });

  const keys = shortcutOf(armed ? 'send' : 'showInputRequest');
  const effect = armed ? primary?.label : 'to go here';

  return (
    <section
      ref={card}
      role="group"
      aria-label={title}
      tabIndex={-1}
      className="input-request"
      data-request={request.id}
    >
      <div className="toolbar">
        <MessageSquareMore className="input-request-icon" />
        <h2 className="truncate">
          <span role="alert">{title}</span>
        </h2>
        <IconButton
          icon={Logs}
          label="Show the request in the log"
          onClick={() => goTo(session, { frame: request.seq })}
        />
        {waiting > 0 && <Badge>{waiting} more</Badge>}
        <span className="grow" />
        {tools}
      </div>
      {children}
      <Problem text={failure} />
      <footer className="toolbar">
        <span className="muted truncate grow input-request-keys" title={`${keys} ${effect}`}>
          {keys} <span className="input-request-effect">{effect}</span>
        </span>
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
          </Button>
        ))}
      </footer>
    </section>
  );
}
