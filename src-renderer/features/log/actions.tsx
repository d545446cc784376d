import { Copy, Download, Pencil, Repeat } from 'lucide-react';
import type { ReactNode } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { changeRaw } from '../../core/raw-state';
import { goTo } from '../../core/navigation';
import { canSend, useSession } from '../../core/session-context';
import { IconButton } from '../../ui/Button';
import type { DetailSubject } from '../../core/detail-subject';

/** The client's frame, while there is a connection to send it on. */
function useResendable(seq?: number): { session: string; seq: number } | undefined {
  const session = useSession();
  return seq !== undefined && canSend(session) ? { session: session.id, seq } : undefined;
}

export function ResendAction({ sent }: DetailSubject): ReactNode {
  const frame = useResendable(sent);
  if (!frame) return null;
  const { session } = frame;
  const resend = async (): Promise<void> =>
    goTo(session, { frame: await engine.sendRaw({ session, text: await engine.resendText(frame) }) });
  return <IconButton icon={Repeat} label={`Resend #${frame.seq}`} onClick={() => attempt(resend())} />;
}

export function EditAndResendAction({ sent }: DetailSubject): ReactNode {
  const frame = useResendable(sent);
  if (!frame) return null;
  const edit = async (): Promise<void> => {
    const raw = await engine.resendText(frame);
    changeRaw(frame.session, { sent: undefined });
    goTo(frame.session, { tab: 'raw', raw });
  };
  return <IconButton icon={Pencil} label={`Edit and resend #${frame.seq}`} onClick={() => attempt(edit())} />;
}

export function CopyAction({ part }: DetailSubject): ReactNode {
  const record = { session: useSession().id, seq: part.seq };
  return (
    <IconButton icon={Copy} label="Copy the exact text" onClick={() => attempt(engine.copyRecord(record))} />
  );
}

export function SaveAction({ part }: DetailSubject): ReactNode {
  const record = { session: useSession().id, seq: part.seq };
  return (
    <IconButton
      icon={Download}
      label="Save the exact bytes"
      onClick={() => attempt(engine.saveRecord(record))}
    />
  );
}
