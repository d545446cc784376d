import type { WorkspaceView } from '@shared/api/workspace';
import type { ServerConfig } from '@shared/server-config';
import { Hourglass, Radio } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Notice } from '../../ui/Notice';
import { ServerChoice } from './ServerChoice';
import { CopySnippet, HostSelect, Snippet, useHost } from '../../widgets/host-config/Snippet';
import { useRunning } from '../../core/use-running';

/** The choice of a server that is typed in. No server has an empty name. */
const TYPED = '';

function useServer(name: string, text: string): { server?: ServerConfig; problem?: string } {
  const known = useEngine('serverSettings', name === TYPED ? undefined : { name });
  const typed = useEngine('understand', name === TYPED && text.trim() ? { text } : undefined, {
    keepPrevious: true,
  });
  const missing = known.data?.missing.join(', ');
  return {
    server: known.data?.server ?? typed.data?.servers[0],
    problem:
      known.error ??
      typed.error ??
      typed.data?.problems[0] ??
      (missing && `These secrets could not be read: ${missing}.`),
  };
}

/** Says when the host has started the tap. */
function Arrival({ server, onClose }: { server: string; onClose: () => void }): ReactNode {
  const tap = useRunning().data?.findLast(
    ({ source, title }) => source === 'tap' && (title === server || title.endsWith(` → ${server}`)),
  );
  const watch = (path: string): void => attempt(engine.openRecording({ path }).then(onClose));
  return (
    <span className="row grow">
      {tap ? <Radio className="tone-ok" /> : <Hourglass className="muted" />}
      <span role="status" className={tap ? 'truncate' : 'truncate muted'}>
        {tap ? `${tap.title} is running.` : 'Waiting for a host to start it.'}
      </span>
      {tap && <Button onClick={() => watch(tap.path)}>Watch</Button>}
    </span>
  );
}

export function TapDialog({
  workspace,
  onClose,
}: {
  workspace: WorkspaceView;
  onClose: () => void;
}): ReactNode {
  const { data: saved = [] } = useEngine('savedServers', {}, { topic: 'servers' });
  const live = workspace.sessions.filter((session) => session.live);
  const names = [...new Set([...saved, ...live].map((server) => server.name))];
  const [name, setName] = useState(live.find(({ id }) => id === workspace.selected)?.name ?? TYPED);
  const [text, setText] = useState('');
  const [login, setLogin] = useState(false);
  const { server, problem } = useServer(name, text);
  const isHttp = /^https?:/i.test(server?.url ?? '');
  const { host } = useHost();
  const snippet = useEngine('tapSnippet', server && { server, host, login: login && isHttp }, {
    keepPrevious: true,
  });

  const footer = (
    <>
      {server && snippet.data && <Arrival server={server.name} onClose={onClose} />}
      <CopySnippet snippet={snippet.data} variant="primary" />
    </>
  );
  return (
    <Dialog title="Tap a host" onClose={onClose} footer={footer}>
      <p className="muted">
        A tap takes a server’s place in a host such as Claude Desktop or VS Code. It passes every byte on, and
        this window shows them as they pass.
      </p>
      <div className="serving-fields">
        <ServerChoice names={names} other="Type or paste one…" value={name} onChange={setName} />
        {name === TYPED && (
          <label>
            <span>Command or URL</span>
            <textarea
              className="input mono"
              data-autofocus
              spellCheck={false}
              placeholder="node /path/to/server.js, a URL, or the host’s entry"
              value={text}
              onChange={(event) => setText(event.target.value)}
            />
          </label>
        )}
        <label>
          <span>Host</span>
          <HostSelect />
        </label>
      </div>
      {isHttp && (
        <label className="row">
          <input type="checkbox" checked={login} onChange={(event) => setLogin(event.target.checked)} />
          Use the login that Wirelens has saved for this server
        </label>
      )}
      {problem && <Notice tone="error">{problem}</Notice>}
      <Snippet snippet={snippet} lead="Put this in place of the server’s entry, then restart the host." />
    </Dialog>
  );
}
