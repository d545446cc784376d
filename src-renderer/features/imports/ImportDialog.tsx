import { messageOf, plural } from '@shared/format';
import { type ReactNode, useState } from 'react';
import { engine } from '../../core/engine';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { type Pick, PicksContext } from './FoundServers';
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
    const failed = new Map<Pick, string>();
    for (const pick of picks) {
      const values = Object.fromEntries(Object.entries(pick.values).filter(([, value]) => value));
      await engine
        .importServer({ ...pick, values })
        .catch((error: unknown) => failed.set(pick, messageOf(error)));
    }
    if (failed.size === 0) return closeImportDialog();
    setPicks([...failed.keys()]);
    setState({ problem: [...new Set(failed.values())].join(' ') });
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
