import type { CallView } from '@shared/api/calls';
import { isHandshakeMethod } from '@shared/protocol-versions';
import { FlaskConical } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { DetailSubject } from '../../core/detail-subject';
import { useCommand } from '../../core/use-command';
import { IconButton } from '../../ui/Button';
import { ContextMenuItem } from '../../ui/ContextMenu';
import { SaveTestDialog } from './SaveTestDialog';

export function SaveTestButton({ call }: { call: CallView }): ReactNode {
  const [open, setOpen] = useState(false);
  useCommand('saveAsTest', () => setOpen(true));
  return (
    <>
      <IconButton icon={FlaskConical} label="Save as test…" onClick={() => setOpen(true)} />
      {open && <SaveTestDialog seq={call.seq} onClose={() => setOpen(false)} />}
    </>
  );
}

export function SaveTestAction({ request }: DetailSubject): ReactNode {
  if (!request || isHandshakeMethod(request.method)) return null;
  return (
    <ContextMenuItem
      icon={FlaskConical}
      label="Save as test…"
      renderDialog={(close) => <SaveTestDialog seq={request.seq} onClose={close} />}
    />
  );
}
