import './start.css';
import type { ServerConfig } from '@shared/server-config';
import { FolderOpen, Play, Plug, Settings2 } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { ImportChoice } from '../../features/imports/ImportChoice';
import { chooseRecording } from '../../features/recordings/RecordingList';
import { editNewServer } from '../../core/server-editing';
import { SecretsNote } from '../../features/servers/SecretsNote';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { ServerPreview } from './ServerPreview';

const KIND_LABELS = { command: 'a command line', url: 'a URL', configuration: 'configuration' };

export function StartPage(): ReactNode {
  const [text, setText] = useState('');
  const [cwd, setCwd] = useState<string>();
  const { data: defaultFolder = '' } = useEngine('defaultFolder', {});
  const { data: understood, error } = useEngine('understand', text.trim() ? { text } : undefined, {
    keepPrevious: true,
  });

  // The working directory is saved with the command, so that relative paths hold wherever Wirelens is started next.
  const inFolder = (server: ServerConfig): ServerConfig =>
    server.command && !server.cwd ? { ...server, cwd: cwd?.trim() || defaultFolder || undefined } : server;
  const servers = understood?.servers ?? [];
  const several = servers.length > 1;

  /** Reads the text afresh, since the preview may be a keystroke behind. */
  const submit = async (): Promise<void> => {
    if (!text.trim()) return;
    const found = (await engine.understand({ text })).servers;
    for (const server of found)
      await engine.addServer({ server: inFolder(server), connect: found.length === 1 });
    if (found.length > 1) setText('');
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const unfinished = /^\s*[{"]|\\$/.test(text) && servers.length === 0;
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing || unfinished) return;
    event.preventDefault();
    attempt(submit());
  };

  return (
    <div className="scroll">
      <div className="start stack">
        <h1>Inspect an MCP server</h1>
        <label htmlFor="start-box" className="muted">
          Command line, URL or configuration JSON
        </label>
        <textarea
          id="start-box"
          className="input mono"
          placeholder={'node build/index.js\nhttps://example.com/mcp\n{ "mcpServers": { … } }'}
          autoFocus
          spellCheck={false}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={onKeyDown}
        />
        <div className="row">
          <Button
            variant="primary"
            icon={Plug}
            disabled={servers.length === 0}
            onClick={() => attempt(submit())}
          >
            {several ? `Save ${servers.length} servers` : 'Connect'}
          </Button>
          <Button
            icon={Settings2}
            disabled={several}
            onClick={() => editNewServer(servers[0] && inFolder(servers[0]))}
          >
            More settings
          </Button>
          {servers.length > 0 && (
            <span className="muted">
              {several ? 'Nothing starts until you choose one.' : 'It is saved once it has connected.'}
            </span>
          )}
        </div>
        {error && <Notice tone="error">{error}</Notice>}
        {understood && (
          <section className="stack" aria-label="Understood as">
            <h2 className="muted">Read as {KIND_LABELS[understood.kind]}</h2>
            {understood.problems.map((problem) => (
              <Notice key={problem} tone="error">
                {problem}
              </Notice>
            ))}
            {servers.map((server) => (
              <ServerPreview
                key={several ? server.name : 'only'}
                server={server}
                directory={cwd ?? defaultFolder}
                onDirectoryChange={setCwd}
              />
            ))}
            {understood.cautions.map((caution) => (
              <Notice key={caution} tone="warning">
                {caution}
              </Notice>
            ))}
            <SecretsNote servers={servers} />
          </section>
        )}
        <div className="start-choices">
          <button type="button" onClick={() => attempt(engine.connectDemo({}))}>
            <Play className="tone-accent" />
            <strong>Try the demo server</strong>{' '}
            <span className="muted">Forms, progress, an image and an error. It needs no network.</span>
          </button>
          <button type="button" onClick={chooseRecording}>
            <FolderOpen className="tone-accent" />
            <strong>Open recording</strong>{' '}
            <span className="muted">Choose a .wirelens file, or drop one here. Nothing is started.</span>
          </button>
          <ImportChoice />
        </div>
      </div>
    </div>
  );
}
