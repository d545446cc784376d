import { plural } from '@shared/format';
import { DIALECT_LABELS } from '@shared/hosts';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { useEngine } from '../../core/use-engine';
import { showImport } from '../../core/import-dialogs';

/** The start page's way in, which says what there is to import. */
export function ImportChoice(): ReactNode {
  const { data = [] } = useEngine('hostConfigurations', {}, { topic: 'servers' });
  const hosts = data.flatMap(({ host, servers }) =>
    servers.filter(({ transport, savedAs }) => transport && !savedAs).map(() => DIALECT_LABELS[host]),
  );
  return (
    <button type="button" className="imports-choice" onClick={() => showImport()}>
      <Download className="tone-accent" />
      <strong>Import servers</strong>{' '}
      <span className="muted">
        {hosts.length > 0
          ? `Found ${plural(hosts.length, 'server')} in ${[...new Set(hosts)].join(', ')}.`
          : 'From Claude, VS Code, Cursor and other hosts, from a file, or from the MCP Registry.'}
      </span>
    </button>
  );
}
