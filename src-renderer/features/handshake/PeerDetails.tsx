import type { HandshakeView } from '@shared/api/handshake';
import { clip } from '@shared/format';
import { asString, type JsonObject } from '@shared/json/values';
import type { ProcessStartEntry } from '@shared/records';
import { TRANSPORT_LABELS } from '@shared/transport-kind';
import { revealed } from '@shared/visible';
import type { ReactNode } from 'react';
import { useSession } from '../../core/session-context';
import { Facts, Words } from '../../ui/Facts';
import { CapabilityTable } from './CapabilityTable';

const code = (text?: string): ReactNode => text && <code>{text}</code>;

function identityOf(info: JsonObject | undefined): string {
  const [name, version, title] = [info?.name, info?.version, info?.title].map(asString);
  return clip([name, version, title && `(${title})`].filter(Boolean).join(' '), 300) || 'not given';
}

function Process({ process: { resolved, args, cwd, env, pid } }: { process: ProcessStartEntry }): ReactNode {
  const variables = Object.entries(env).toSorted(([one], [other]) => one.localeCompare(other));
  return (
    <>
      <h2>Process</h2>
      <Facts
        facts={[
          ['Runs', code(resolved)],
          ['Arguments', args.length > 0 && <Words words={args} />],
          ['Working directory', code(cwd)],
          ['Process id', pid],
        ]}
      />
      <details>
        <summary>
          Environment <span className="muted">({variables.length}, secrets masked)</span>
        </summary>
        <pre>{variables.map((pair) => pair.join('=')).join('\n')}</pre>
      </details>
    </>
  );
}

export function PeerDetails({
  handshake: { process, url, sessionId },
}: {
  handshake: HandshakeView;
}): ReactNode {
  const { peer, transport, path } = useSession();
  return (
    <div className="pane">
      <section className="scroll padded stack peer-details" tabIndex={0} aria-label="Connection details">
        <Facts
          facts={[
            ['Server', peer && identityOf(peer.serverInfo)],
            ['Client', peer && identityOf(peer.clientInfo)],
            ['Protocol version', peer?.protocolVersion],
            ['Transport', TRANSPORT_LABELS[transport]],
            ['Endpoint', code(url)],
            ['Session id', code(sessionId)],
          ]}
        />
        {peer && <CapabilityTable peer={peer} />}
        {peer?.instructions && (
          <>
            <h2>Instructions</h2>
            <p className="peer-instructions" tabIndex={0}>
              {clip(revealed(peer.instructions), 100_000)}
            </p>
          </>
        )}
        {process && <Process process={process} />}
        <h2>Recording</h2>
        {code(path)}
      </section>
    </div>
  );
}
