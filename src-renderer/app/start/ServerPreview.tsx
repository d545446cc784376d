import type { ServerConfig } from '@shared/server-config';
import { TRANSPORT_LABELS, transportKindOf } from '@shared/transport-kind';
import type { ReactNode } from 'react';
import { Facts, Words } from '../../ui/Facts';
import { PathInput } from '../../widgets/paths/PathInput';

interface PreviewProps {
  server: ServerConfig;
  /** For a command that names no working directory. */
  directory: string;
  onDirectoryChange: (directory: string) => void;
}

function pairs(map: Record<string, string> = {}, separator: string): ReactNode {
  const words = Object.entries(map).map((pair) => pair.join(separator));
  return words.length > 0 && <Words words={words} />;
}

/** Everything that connecting would run or reach. */
export function ServerPreview({ server, directory, onDirectoryChange }: PreviewProps): ReactNode {
  const { name, command, args = [], cwd, url, env, headers, transportModule, tls } = server;
  const transport = transportKindOf(server);
  const folderView = cwd ? (
    <code>{cwd}</code>
  ) : (
    <PathInput label="Working directory" kind="folder" value={directory} onChange={onDirectoryChange} />
  );
  return (
    <div className="start-preview">
      <Facts
        facts={[
          ['Name', <strong key="name">{name}</strong>],
          [
            'Transport',
            transport === 'http' && !server.transport
              ? 'Streamable HTTP, or else HTTP+SSE'
              : TRANSPORT_LABELS[transport],
          ],
          ['Runs module', transportModule && <code>{transportModule}</code>],
          ['Command', command && <Words words={[command]} />],
          ['Arguments', args.length > 0 && <Words words={args} />],
          ['Environment', pairs(env, '=')],
          ['Environment file', server.envFile && <code>{server.envFile}</code>],
          ['Working directory', command && folderView],
          ['URL', url && <code>{url}</code>],
          ['Headers', pairs(headers, ': ')],
          ['TLS', tls?.skipVerification && <span className="tone-warning">not verified</span>],
        ]}
      />
    </div>
  );
}
