import { clip } from '@shared/format';
import { asString } from '@shared/json/values';
import { FileClock, Radio, Settings2, ShieldOff, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { shortcutOf } from '../../core/keys';
import { useCommand } from '../../core/use-command';
import { WatchButton } from '../../features/edit-loop/WatchButton';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { MockButton } from '../../features/mock/MockButton';
import { RecordingMenu } from '../../features/recordings/RecordingMenu';
import { editServer } from '../../core/server-editing';
import { useWriter } from '../../core/use-running';
import { Badge } from '../../ui/Badge';
import { Button, IconButton } from '../../ui/Button';
import { formatMoment } from '../../ui/dates';
import { LongName } from '../../ui/LongName';
import { canSend, useSession } from '../../core/session-context';
import { LiveControls } from './LiveControls';
import { shortenPaths } from './short-paths';
import { StatusIcon } from '../../widgets/session/StatusIcon';

function ConnectionButtons(): ReactNode {
  const { id: session, name, status } = useSession();
  const restart = (): void => attempt(engine.restart({ session }));
  const disconnect = (): void => attempt(engine.disconnect({ session }));
  const open = status === 'ready' || status === 'connecting';
  useCommand('restart', restart);
  useCommand('disconnect', open && disconnect);
  useCommand('serverSettings', () => editServer(name));
  return (
    <>
      <WatchButton />
      <Button title={shortcutOf('restart')} onClick={restart}>
        Restart
      </Button>
      <Button className="connection-toggle" onClick={open ? disconnect : restart}>
        {open ? 'Disconnect' : 'Connect'}
      </Button>
      <IconButton icon={Settings2} label="Server settings" onClick={() => editServer(name)} />
    </>
  );
}

export function SessionHeader(): ReactNode {
  const session = useSession();
  const { id, label, live, status, target, peer, skipsVerification, started, path } = session;
  const isFollowed = useWriter() !== undefined;
  const identity = [peer?.serverInfo?.name, peer?.serverInfo?.version].map(asString).join(' ').trim();
  return (
    <header className="toolbar session-header">
      <div className="row session-identity">
        <span role="status" className="row">
          {live ? (
            <StatusIcon status={session.unreachable ? 'unreachable' : status} />
          ) : (
            <FileClock className="muted" role="img" aria-label="Recording" />
          )}
        </span>
        <h1 className="row" title={label}>
          <LongName name={label} />
        </h1>
        <code className="muted truncate" title={target}>
          {shortenPaths(target)}
        </code>
        {identity && (
          <span className="badge muted server-identity" title={identity}>
            <span className="truncate">{identity}</span>
          </span>
        )}
        {peer && <Badge title="Protocol version">{clip(peer.protocolVersion, 20)}</Badge>}
        {skipsVerification && (
          <Badge tone="warning" title="The server's certificate is not checked">
            <ShieldOff /> TLS not verified
          </Badge>
        )}
        {isFollowed && (
          <Badge tone="ok" title={`Still recording to ${path}`}>
            <Radio /> Live
          </Badge>
        )}
        {!live && !isFollowed && (
          <Badge tone="accent" title={path}>
            Recorded {formatMoment(started)}
          </Badge>
        )}
      </div>
      <div className="row session-controls">
        {canSend(session) && peer && <LiveControls peer={peer} />}
        <RecordingMenu />
        {!live && <MockButton />}
        {live ? (
          <ConnectionButtons />
        ) : (
          <Button icon={X} onClick={() => attempt(engine.closeSession({ session: id }))}>
            Close
          </Button>
        )}
      </div>
    </header>
  );
}
