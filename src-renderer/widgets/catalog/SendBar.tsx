import { Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { shortcutOf } from '../../core/keys';
import { useCommand } from '../../core/use-command';
import { canSend, useSession } from '../../core/session-context';
import { Slot } from '../../core/slots';
import { Button } from '../../ui/Button';
import { singlePress } from '../../ui/single-press';
import { History } from './History';
import type { Calls } from './use-calls';

interface SendBarProps {
  label: string;
  /** Missing while there is nothing to send. */
  onSend?: () => void;
  /** Why `onSend` will send nothing. */
  obstacle?: string;
  calls: Calls;
  /** Takes an earlier call's arguments back into the form. */
  onReuse?: (args: string) => void;
  /** Shown in a recording too. */
  copy?: ReactNode;
  children?: ReactNode;
}

export function SendBar({
  label,
  onSend,
  obstacle,
  calls,
  onReuse,
  copy,
  children,
}: SendBarProps): ReactNode {
  const session = useSession();
  const send = canSend(session) ? onSend : undefined;
  useCommand('send', send && (() => send()));
  return (
    <div className="send-bar">
      {session.live ? (
        <>
          {/* `disabled` would drop the focus when the server crashes in mid-call. */}
          <Button
            variant="primary"
            icon={Send}
            aria-disabled={!send || obstacle !== undefined}
            title={canSend(session) ? obstacle : 'The server is not connected.'}
            {...singlePress(send)}
          >
            {label} <kbd aria-hidden>{shortcutOf('send')}</kbd>
          </Button>
          {children}
        </>
      ) : (
        <>
          <span className="muted">{calls.shown ? 'As recorded' : 'Not used up to this point'}</span>
          {calls.shown && <Slot name="recordedCall" props={{ call: calls.shown }} />}
        </>
      )}
      {copy}
      <History calls={calls} onReuse={session.live ? onReuse : undefined} />
    </div>
  );
}
