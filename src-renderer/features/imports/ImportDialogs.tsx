import './imports.css';
import type { SessionSummary } from '@shared/api/workspace';
import type { ReactNode } from 'react';
import { useCommand } from '../../core/use-command';
import { HostDialog } from './HostDialog';
import { ImportDialog } from './ImportDialog';
import { showImport, showInHost, useImportDialog } from '../../core/import-dialogs';
import { ValuesPrompt } from './ValuesPrompt';

export function ImportDialogs({ session }: { session?: SessionSummary }): ReactNode {
  const open = useImportDialog((state) => state.open);
  const live = session?.live ? session : undefined;
  useCommand('importServers', () => showImport('hosts'));
  useCommand('searchRegistry', () => showImport('registry'));
  useCommand('copyForHost', live && (() => showInHost(live.name, 'copy')));
  useCommand('tapInHost', live && (() => showInHost(live.name, 'tap')));
  return (
    <>
      {open?.kind === 'import' && <ImportDialog page={open.page} />}
      {open?.kind === 'host' && <HostDialog name={open.name} page={open.page} />}
      {live?.failure?.stage === 'config' && <ValuesPrompt key={live.id} session={live} />}
    </>
  );
}
