import type { Peer } from '@shared/api/workspace';
import { clip } from '@shared/format';
import { dig, isObject } from '@shared/json/values';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';

/** Listed even when neither side declares them, from the protocol version that brought each. */
const USUAL: [name: string, since?: string][] = [
  ['tools'],
  ['resources'],
  ['prompts'],
  ['completions', '2025-03-26'],
  ['logging'],
  ['roots'],
  ['sampling'],
  ['elicitation', '2025-06-18'],
];

/** `{ listChanged: true, requests: { tools: {} } }` reads as `listChanged`, `requests.tools`. */
function features(value: unknown, path: string[] = []): string[] {
  const name = path.join('.');
  if (!isObject(value))
    return [value === true && name ? name : `${name && `${name}: `}${clip(JSON.stringify(value), 80)}`];
  const entries = path.length < 4 ? Object.entries(value) : [];
  if (entries.length === 0) return name ? [name] : [];
  return entries.flatMap(([key, member]) => features(member, [...path, key]));
}

function Cell({ value }: { value: unknown }): ReactNode {
  if (value === undefined)
    return (
      <td className="muted">
        <span role="img" aria-label="not declared">
          –
        </span>
      </td>
    );
  return (
    <td>
      {isObject(value) && <Check className="tone-ok" role="img" aria-label="declared" />}{' '}
      <span className="muted">{clip(features(value).join(', '), 600)}</span>
    </td>
  );
}

export function CapabilityTable({ peer }: { peer: Peer }): ReactNode {
  const usual = USUAL.filter(([, since = '']) => peer.protocolVersion >= since).map(([name]) => name);
  const names = new Set([
    ...usual,
    ...Object.keys(peer.capabilities),
    ...Object.keys(peer.clientCapabilities),
  ]);
  return (
    <table className="capabilities" aria-label="Capabilities">
      <thead>
        <tr>
          <th scope="col">Capability</th>
          <th scope="col">Client</th>
          <th scope="col">Server</th>
        </tr>
      </thead>
      <tbody>
        {[...names].slice(0, 200).map((name) => (
          <tr key={name}>
            <th scope="row" className="mono">
              {name}
            </th>
            <Cell value={dig(peer.clientCapabilities, name)} />
            <Cell value={dig(peer.capabilities, name)} />
          </tr>
        ))}
      </tbody>
    </table>
  );
}
