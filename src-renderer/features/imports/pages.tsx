// The places that servers are imported from, less the registry.
import type { Origin } from '@shared/api/imports';
import { DIALECT_LABELS, HOSTS } from '@shared/hosts';
import { SearchX } from 'lucide-react';
import { type ReactNode, use, useState } from 'react';
import { useEngine } from '../../core/use-engine';
import { Empty } from '../../ui/Empty';
import { Problem } from '../../ui/Notice';
import { PathInput } from '../../widgets/paths/PathInput';
import { FoundServers, PicksContext } from './FoundServers';

export function HostsPage(): ReactNode {
  const { data, error } = useEngine('hostConfigurations', {}, { topic: 'servers' });
  if (!data) return error ? <Problem text={error} /> : <Empty title="Looking in your hosts…" />;
  if (data.length === 0)
    return (
      <Empty icon={SearchX} title="No host on this machine has servers">
        Wirelens looked for {HOSTS.map((host) => DIALECT_LABELS[host]).join(', ')}. For a project’s own file,
        choose File or text.
      </Empty>
    );
  return data.map((found) => (
    <FoundServers key={found.file} configuration={found} origin={{ file: found.file ?? '' }} />
  ));
}

export function ServersIn({ origin }: { origin: Origin }): ReactNode {
  const { data, error } = useEngine('readConfiguration', { origin }, { topic: 'servers' });
  if (data) return <FoundServers configuration={data} origin={origin} />;
  return error ? <Problem text={error} /> : <p className="muted">Reading…</p>;
}

export function FilePage(): ReactNode {
  const [typed, setTyped] = useState({ file: '', text: '' });
  const [, setPicks] = use(PicksContext);
  const change = (field: 'file' | 'text', value: string): void => {
    setTyped({ file: '', text: '', [field]: value });
    setPicks([]);
  };
  // Windows puts quotes around a path that it copies.
  const file = typed.file.trim().replace(/^"(.*)"$/, '$1');
  const origin = file ? { file } : typed.text.trim() ? { text: typed.text } : undefined;
  return (
    <>
      <PathInput
        label="Configuration file"
        kind="file"
        placeholder="The path of any host’s file, or of a server.json"
        value={typed.file}
        onChange={(path) => change('file', path)}
      />
      <textarea
        className="input mono imports-paste"
        aria-label="Configuration text"
        placeholder="Or paste JSON or TOML: a whole file, or just some entries"
        spellCheck={false}
        value={typed.text}
        onChange={(event) => change('text', event.target.value)}
      />
      {origin && <ServersIn origin={origin} />}
    </>
  );
}
