import { create } from 'zustand';

export type ImportPage = 'hosts' | 'file' | 'registry';
export type HostPage = 'copy' | 'tap';

type Open = { kind: 'import'; page: ImportPage } | { kind: 'host'; page: HostPage; name: string };

export const useImportDialog = create<{ open?: Open }>(() => ({}));

export const showImport = (page: ImportPage = 'hosts'): void =>
  useImportDialog.setState({ open: { kind: 'import', page } });

export const showInHost = (name: string, page: HostPage = 'copy'): void =>
  useImportDialog.setState({ open: { kind: 'host', page, name } });

export const closeImportDialog = (): void => useImportDialog.setState({ open: undefined });
