import type { ReplayTarget } from '@shared/api/replay';
import type { ReactNode } from 'react';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { changeSetup, useSetup } from './store';

const SAVED = 'saved:';

export function TargetChoice({ locked }: { locked: boolean }): ReactNode {
  const { id, live } = useSession();
  const { target } = useSetup(id);
  const { data: saved = [] } = useEngine('savedServers', {}, { topic: 'servers' });
  const targetOf = (value: string): ReplayTarget => {
    if (value.startsWith(SAVED)) return { kind: 'saved', name: value.slice(SAVED.length) };
    return value === 'typed' ? { kind: 'typed', text: '' } : { kind: 'own' };
  };
  return (
    <select
      className="input replay-target"
      aria-label="Run on"
      title="The server to run the calls on"
      disabled={locked}
      value={target.kind === 'saved' ? SAVED + target.name : target.kind}
      onChange={(event) => changeSetup(id, { target: targetOf(event.target.value) })}
    >
      <option value="own">{live ? 'This server' : 'Recorded server'}</option>
      {saved.map(({ name }) => (
        <option key={name} value={SAVED + name}>
          {name}
        </option>
      ))}
      <option value="typed">Another server…</option>
    </select>
  );
}

export function TypedTarget({ onSubmit }: { onSubmit: () => void }): ReactNode {
  const { id } = useSession();
  const { target } = useSetup(id);
  if (target.kind !== 'typed') return null;
  return (
    <div className="replay-strip row">
      <input
        className="input mono grow"
        aria-label="Command line or URL to run on"
        placeholder="node build/index.js, or http://localhost:3000/mcp"
        spellCheck={false}
        value={target.text}
        onChange={(event) => changeSetup(id, { target: { kind: 'typed', text: event.target.value } })}
        onKeyDown={(event) => event.key === 'Enter' && onSubmit()}
      />
    </div>
  );
}
