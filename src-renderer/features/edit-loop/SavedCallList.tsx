import type { SavedCall } from '@shared/api/edit-loop';
import { clip } from '@shared/format';
import { Bookmark, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { SidebarRow, SidebarSection } from '../../ui/SidebarSection';
import { AskDialog } from '../../ui/AskDialog';
import { IconButton } from '../../ui/Button';
import { openSavedCall } from './open-saved-call';

export function SavedCallList(): ReactNode {
  const { data: calls = [], error } = useEngine('savedCalls', {}, { topic: 'servers' });
  const [removing, setRemoving] = useState<SavedCall>();
  if (calls.length === 0 && !error) return null;
  const severalServers = calls.some(({ server }) => server !== calls[0]?.server);
  return (
    <>
      <SidebarSection title="Saved calls" action={<span className="saved-calls-strut" />} note={error}>
        {calls.map((call) => (
          <SidebarRow
            key={JSON.stringify([call.server, call.name])}
            icon={<Bookmark className="muted" />}
            name={call.name}
            detail={severalServers ? clip(call.server, 10) : undefined}
            hint={`${call.tool} on ${call.server}\n${clip(call.arguments, 300)}`}
            onOpen={() => attempt(openSavedCall(call))}
          >
            <IconButton icon={Trash2} label={`Remove ${call.name}`} onClick={() => setRemoving(call)} />
          </SidebarRow>
        ))}
      </SidebarSection>
      {removing && (
        <AskDialog
          title={`Remove ${removing.name}?`}
          action="Remove"
          risky
          onAgree={() => engine.removeCall({ server: removing.server, name: removing.name })}
          onClose={() => setRemoving(undefined)}
        >
          <pre className="code-box">{clip(removing.arguments, 1500)}</pre>
        </AskDialog>
      )}
    </>
  );
}
