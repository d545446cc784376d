import type { PendingInput } from '@shared/api/calls';
import { clip, messageOf } from '@shared/format';
import { MessageCircleQuestionMark } from 'lucide-react';
import { type ReactNode, useId, useLayoutEffect, useRef, useState } from 'react';
import { shortcutOf } from '../../core/keys';
import { engine } from '../../core/engine';
import { FrameLink } from '../../widgets/session/FrameLink';
import { useSession } from '../../core/session-context';
import { Badge } from '../../ui/Badge';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/Notice';

export interface InputRequestProps {
  question: PendingInput;
  /** How many more questions come after this one. */
  waiting: number;
}

export interface Reply {
  label: string;
  hint?: string;
  /** JSON text. Without it the question is refused. */
  result?: string;
  primary?: boolean;
  disabled?: boolean;
}

interface InputRequestCardProps extends InputRequestProps {
  /** Reads on from the server's name. */
  asks: string;
  tools?: ReactNode;
  replies: Reply[];
  children: ReactNode;
}

export const ELICITATION_REFUSALS: Reply[] = [
  { label: 'Cancel', hint: 'Tell the server that you made no choice', result: '{"action":"cancel"}' },
  { label: 'Decline', hint: 'Tell the server no', result: '{"action":"decline"}' },
];

export function InputRequestCard({
  question,
  waiting,
  asks,
  tools,
  replies,
  children,
}: InputRequestCardProps): ReactNode {
  const session = useSession();
  const titleId = useId();
  const card = useRef<HTMLElement>(null);
  const [failure, setFailure] = useState<string>();

  // The card takes the focus, not a field or button in it: keys meant for something else must not answer.
  useLayoutEffect(() => {
    const [element, before] = [card.current, document.activeElement];
    element?.focus();
    return () => {
      if (before instanceof HTMLElement && element?.contains(document.activeElement)) before.focus();
    };
  }, []);

  const send = ({ result }: Reply): void =>
    void engine
      .answer({ session: session.id, id: question.id, result })
      .catch((error: unknown) => setFailure(messageOf(error)));

  return (
    <section ref={card} role="dialog" aria-labelledby={titleId} tabIndex={-1} className="question">
      <div className="toolbar">
        <MessageCircleQuestionMark className="question-icon" />
        <h2 id={titleId} className="truncate">
          {clip(session.name, 40)} {asks}
        </h2>
        {waiting > 0 && <Badge>{waiting} more waiting</Badge>}
        <span className="grow" />
        {tools}
      </div>
      {children}
      {failure && <Notice tone="error">{failure}</Notice>}
      <footer className="toolbar">
        <FrameLink seq={question.seq} />
        <span className="grow" />
        {replies.map((reply, position) => (
          <Button
            key={position}
            variant={reply.primary ? 'primary' : undefined}
            aria-keyshortcuts={reply.primary ? 'Control+Enter Meta+Enter' : undefined}
            title={reply.hint}
            disabled={reply.disabled}
            onClick={() => send(reply)}
          >
            {reply.label}
            {reply.primary && <kbd aria-hidden>{shortcutOf('send')}</kbd>}
          </Button>
        ))}
      </footer>
    </section>
  );
}
