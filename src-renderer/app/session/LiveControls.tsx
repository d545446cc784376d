import type { Peer } from '@shared/api/workspace';
import { formatDuration } from '@shared/format';
import { isModern, LOG_LEVELS, type LogLevel } from '@shared/protocol-versions';
import { Activity, FolderTree } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCommand } from '../../core/use-command';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { Button } from '../../ui/Button';
import { RootsDialog } from './RootsDialog';
import { useSession } from '../../core/session-context';

function Ping(): ReactNode {
  const { id } = useSession();
  const [outcome, setOutcome] = useState('');
  const ping = async (): Promise<void> => {
    let shown = 'failed';
    setOutcome('…');
    try {
      shown = formatDuration(await engine.ping({ session: id }));
    } finally {
      setOutcome(shown);
    }
  };
  useCommand('ping', () => attempt(ping()));
  return (
    <Button variant="quiet" icon={Activity} onClick={() => attempt(ping())}>
      Ping <span aria-live="polite">{outcome}</span>
    </Button>
  );
}

/** What can be done to a connection without restarting it, as far as its protocol version has it. */
export function LiveControls({ peer }: { peer: Peer }): ReactNode {
  const { id: session } = useSession();
  const { data } = useEngine('controls', { session }, { topic: `calls:${session}` });
  const [editingRoots, setEditingRoots] = useState(false);
  const hasRoots = peer.clientCapabilities.roots !== undefined;
  useCommand('editRoots', hasRoots && (() => setEditingRoots(true)));
  if (!data) return undefined;
  const modern = isModern(peer.protocolVersion);
  return (
    <div className="row live-controls">
      {!modern && <Ping />}
      {hasRoots && (
        <Button variant="quiet" icon={FolderTree} onClick={() => setEditingRoots(true)}>
          Roots {data.roots.length || ''}
        </Button>
      )}
      {(modern || peer.capabilities.logging !== undefined) && (
        <select
          className="input"
          aria-label="Log level"
          title={modern ? 'Sent with every request' : 'Sent as logging/setLevel'}
          value={data.logLevel ?? ''}
          onChange={({ target }) =>
            attempt(engine.setLogLevel({ session, level: (target.value as LogLevel) || undefined }))
          }
        >
          {/* Legacy versions have no request that takes a level back. */}
          <option value="" disabled={!modern}>
            Log: not set
          </option>
          {LOG_LEVELS.map((level) => (
            <option key={level} value={level}>
              Log: {level}
            </option>
          ))}
        </select>
      )}
      {editingRoots && <RootsDialog roots={data.roots} onClose={() => setEditingRoots(false)} />}
    </div>
  );
}
