import type { SessionSummary, WorkspaceView } from '@shared/api/workspace';
import { TRANSPORT_LABELS } from '@shared/transport-kind';
import { FileClock, Radio, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { SessionContext } from '../../core/session-context';
import { useRunning } from '../../core/use-running';
import { ServerActions } from '../../features/servers/ServerList';
import { IconButton } from '../../ui/Button';
import { formatShortMoment } from '../../ui/dates';
import { SidebarList, SidebarRow } from '../../ui/SidebarSection';
import { InputRequestMark } from '../../widgets/session/InputRequestMark';
import { StatusIcon } from '../../widgets/session/StatusIcon';
import { ViewTabs } from '../session/ViewTabs';

const KINDS = ['servers', 'taps', 'recordings'] as const;
type Kind = (typeof KINDS)[number];

function looksOf(session: SessionSummary, kind: Kind): { icon: ReactNode; detail?: ReactNode } {
  const { id, status, transport, started, unreachable } = session;
  if (kind === 'taps') return { icon: <Radio className="tone-ok" role="img" aria-label="Running" /> };
  if (kind === 'recordings')
    return { icon: <FileClock className="tone-accent" />, detail: formatShortMoment(started) };
  if (unreachable) return { icon: <StatusIcon status="unreachable" />, detail: 'unreachable' };
  return {
    icon: <StatusIcon status={status} />,
    detail: <InputRequestMark session={id}>{TRANSPORT_LABELS[transport]}</InputRequestMark>,
  };
}

/** What is open, at the top of the sidebar, with the views under the one on screen. */
export function OpenSessions({ workspace: { sessions, selected } }: { workspace: WorkspaceView }): ReactNode {
  const { data: running = [] } = useRunning();
  const kindOf = ({ live, path }: SessionSummary): Kind =>
    live ? 'servers' : running.some((tap) => tap.path === path) ? 'taps' : 'recordings';
  const rowOf = (session: SessionSummary): ReactNode => {
    const { id, name, label, live, target, path } = session;
    return (
      <SidebarRow
        key={id}
        {...looksOf(session, kindOf(session))}
        name={label}
        hint={live ? target : path}
        selected={id === selected}
        onOpen={() => attempt(engine.select({ session: id }))}
        below={
          id === selected && (
            <SessionContext value={session}>
              <ViewTabs />
            </SessionContext>
          )
        }
      >
        {live && <ServerActions name={name} />}
        <IconButton
          icon={X}
          label={`Close ${label}`}
          onClick={() => attempt(engine.closeSession({ session: id }))}
        />
      </SidebarRow>
    );
  };
  return (
    <div className="sidebar-open">
      {KINDS.map((kind) => {
        const rows = sessions.filter((session) => kindOf(session) === kind).map(rowOf);
        return (
          rows.length > 0 && (
            <SidebarList key={kind} label={`Open ${kind}`}>
              {rows}
            </SidebarList>
          )
        );
      })}
    </div>
  );
}
