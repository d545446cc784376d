import type { ReactNode } from 'react';
import { Dialog } from '../../ui/Dialog';
import { CopyPage } from './CopyPage';
import { closeImportDialog, type HostPage, showInHost } from '../../core/import-dialogs';
import { TabbedBody } from './TabbedBody';
import { TapPage } from './TapPage';

const LABELS = { copy: 'Copy for a host', tap: 'Tap this in its host' };

export function HostDialog({ name, page }: { name: string; page: HostPage }): ReactNode {
  return (
    <Dialog title={`Use ${name} in a host`} onClose={closeImportDialog}>
      <TabbedBody
        label="Use in a host"
        pages={LABELS}
        page={page}
        onChange={(next) => showInHost(name, next)}
      >
        {page === 'copy' ? <CopyPage name={name} /> : <TapPage name={name} />}
      </TabbedBody>
    </Dialog>
  );
}
