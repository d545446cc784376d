import type { SavedServerView } from '@shared/api/servers';
import type { WorkspaceView } from '@shared/api/workspace';
import { TRANSPORT_LABELS } from '@shared/transport-kind';
import { Plus, Settings2, Share, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCommand } from '../../core/use-command';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { AskingMark } from '../../widgets/session/AskingMark';
import { showInHost } from '../../core/import-dialogs';
import { StatusIcon } from '../../widgets/session/StatusIcon';
import { SidebarRow, SidebarSection } from '../../ui/SidebarSection';
import { IconButton } from '../../ui/Button';
import { editServer } from '../../core/server-editing';

const showStartPage = (): void => attempt(engine.select({}));

/** The saved servers, then those that are connected without being saved. */
export function ServerList({ workspace: { sessions, selected } }: { workspace: WorkspaceView }): ReactNode {
  const { data: saved = [], error } = useEngine('savedServers', {}, { topic: 'servers' });
  useCommand('newServer', showStartPage);
  const live = sessions.filter((session) => session.live);
  const rows: SavedServerView[] = [
    ...saved,
    ...live.filter(({ name }) => !saved.some((server) => server.name === name)),
  ];
  const problem = error && (
    <span role="alert" className="tone-error">
      {error}
    </span>
  );
  return (
    <SidebarSection
      title="Servers"
      action={<IconButton icon={Plus} label="New server" onClick={showStartPage} />}
      note={problem ?? (rows.length === 0 && 'None yet.')}
    >
      {rows.map((server) => {
        const { name } = server;
        const session = live.find((candidate) => candidate.name === name);
        const { transport, target } = session ?? server;
        return (
          <SidebarRow
            key={name}
            icon={<StatusIcon status={session?.status ?? (server.problem ? 'failed' : 'closed')} />}
            name={name}
            detail={<AskingMark session={session?.id}>{transport && TRANSPORT_LABELS[transport]}</AskingMark>}
            hint={target ?? server.problem}
            selected={session !== undefined && session.id === selected}
            onOpen={() =>
              attempt(session ? engine.select({ session: session.id }) : engine.connectSaved({ name }))
            }
          >
            <IconButton icon={Share} label={`Use ${name} in a host`} onClick={() => showInHost(name)} />
            <IconButton icon={Settings2} label={`Edit ${name}`} onClick={() => editServer(name)} />
            {session && (
              <IconButton
                icon={X}
                label={`Close ${name}`}
                onClick={() => attempt(engine.closeSession({ session: session.id }))}
              />
            )}
          </SidebarRow>
        );
      })}
    </SidebarSection>
  );
}
