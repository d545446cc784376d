import { messageOf, plural } from '@shared/format';
import { groupedBy } from '@shared/host-summary';
import { type ReactNode, useState } from 'react';
import { engine } from '../../core/engine';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { originKey, type Pick, PicksContext } from './FoundServers';
import { FilePage, HostsPage } from './pages';
import { RegistryPage } from './RegistryPage';
import { closeImportDialog, type ImportPage, showImport } from '../../core/import-dialogs';
import { TabbedBody } from './TabbedBody';

const LABELS = { hosts: 'Your hosts', file: 'File or text', registry: 'Registry' };
const PAGES = { hosts: HostsPage, file: FilePage, registry: RegistryPage };

export function ImportDialog({ page }: { page: ImportPage }): ReactNode {
  const [picks, setPicks] = useState<Pick[]>([]);
  const [state, setState] = useState<{ busy?: boolean; problem?: string }>({});
  const Page = PAGES[page];

  const importPicks = async (): Promise<void> => {
    setState({ busy: true });
    const groups = groupedBy(picks, ({ origin }) => originKey(origin));
    const from = groups.map((group) => ({
      origin: group[0].origin,
      servers: group.map(({ name, values }) => ({
        name,
        values: Object.fromEntries(Object.entries(values).filter(([, value]) => value)),
      })),
    }));
    const problems = await engine
      .importServers({ from })
      .catch((error: unknown) => picks.map(() => messageOf(error)));
    const failed = groups.flat().filter((_, position) => problems[position] !== null);
    if (failed.length === 0) return closeImportDialog();
    setPicks(failed);
    setState({ problem: [...new Set(problems.filter(Boolean))].join(' ') });
  };
  const turnTo = (next: ImportPage): void => {
    setPicks([]);
    setState({});
    showImport(next);
  };

  const footer = (
    <>
      <span className="grow muted">Importing starts nothing. Choose only commands that you trust.</span>
      <Button onClick={closeImportDialog}>Cancel</Button>
      <Button
        variant="primary"
        disabled={picks.length === 0 || state.busy}
        onClick={() => void importPicks()}
      >
        {picks.length > 0 ? `Import ${plural(picks.length, 'server')}` : 'Import'}
      </Button>
    </>
  );
  return (
    <Dialog title="Import servers" onClose={closeImportDialog} footer={footer}>
      <TabbedBody label="Import from" pages={LABELS} page={page} onChange={turnTo} problem={state.problem}>
        <PicksContext value={[picks, setPicks]}>
          <Page />
        </PicksContext>
      </TabbedBody>
    </Dialog>
  );
}
