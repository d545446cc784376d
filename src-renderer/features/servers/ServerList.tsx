import type { WorkspaceView } from '@shared/api/workspace';
import { TRANSPORT_LABELS } from '@shared/transport-kind';
import { Plus, Settings2, Share } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCommand } from '../../core/use-command';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { showInHost } from '../../core/import-dialogs';
import { StatusIcon } from '../../widgets/session/StatusIcon';
import { SidebarRow, SidebarSection } from '../../ui/SidebarSection';
import { IconButton } from '../../ui/Button';
import { editServer } from '../../core/server-editing';

const showStartPage = (): void => attempt(engine.select({}));

export function ServerActions({ name }: { name: string }): ReactNode {
  return (
    <>
      <IconButton icon={Share} label={`Use ${name} in a host`} onClick={() => showInHost(name)} />
      <IconButton icon={Settings2} label={`Edit ${name}`} onClick={() => editServer(name)} />
    </>
  );
}

/** The saved servers that are not open. */
export function ServerList({ workspace: { sessions } }: { workspace: WorkspaceView }): ReactNode {
  const { data: saved = [], error } = useEngine('savedServers', {}, { topic: 'servers' });
  useCommand('newServer', showStartPage);
  const rows = saved.filter(({ name }) => !sessions.some((open) => open.live && open.name === name));
  const problem = error && (
    <span role="alert" className="tone-error">
      {error}
    </span>
  );
  return (
    <SidebarSection
      title="Servers"
      action={<IconButton icon={Plus} label="New server" onClick={showStartPage} />}
      note={
        problem ?? (rows.length === 0 && (saved.length === 0 ? 'None saved yet.' : 'All are open, above.'))
      }
    >
      {rows.map(({ name, transport, target, problem: fault }) => (
        <SidebarRow
          key={name}
          icon={<StatusIcon status={fault ? 'failed' : 'closed'} />}
          name={name}
          detail={transport && TRANSPORT_LABELS[transport]}
          hint={target ?? fault}
          onOpen={() => attempt(engine.connectSaved({ name }))}
        >
          <ServerActions name={name} />
        </SidebarRow>
      ))}
    </SidebarSection>
  );
}
