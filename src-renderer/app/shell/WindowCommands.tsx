import type { Settings } from '@shared/api/settings';
import type { WorkspaceView } from '@shared/api/workspace';
import { type ReactNode, useState } from 'react';
import { Palette } from '../palette/Palette';
import { ShortcutsDialog } from '../palette/ShortcutsDialog';
import { useCommand } from '../../core/use-command';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { SettingsDialog } from '../../features/settings/SettingsDialog';

const setTheme = (theme: Settings['theme']) => (): void =>
  attempt(engine.changeSettings({ change: { theme } }));

/** The commands that belong to no one view, and the dialogs that they open. */
export function WindowCommands({ workspace }: { workspace: WorkspaceView }): ReactNode {
  const { sessions, selected } = workspace;
  const [dialog, setDialog] = useState<'palette' | 'settings' | 'shortcuts'>();
  const close = (): void => setDialog(undefined);
  const position = sessions.findIndex(({ id }) => id === selected);
  const hasOthers = sessions.some(({ id }) => id !== selected);
  const select = (at: number): void => attempt(engine.select({ session: sessions.at(at)?.id }));

  useCommand('palette', () => setDialog('palette'));
  useCommand('settings', () => setDialog('settings'));
  useCommand('shortcuts', () => setDialog('shortcuts'));
  useCommand('demoServer', () => attempt(engine.connectDemo({})));
  useCommand(
    'closeSession',
    selected !== undefined && (() => attempt(engine.closeSession({ session: selected }))),
  );
  useCommand('nextSession', hasOthers && (() => select((position + 1) % sessions.length)));
  useCommand('previousSession', hasOthers && (() => select(Math.max(position, 0) - 1)));
  useCommand('lightTheme', setTheme('light'));
  useCommand('darkTheme', setTheme('dark'));
  useCommand('systemTheme', setTheme('system'));

  if (dialog === 'palette') return <Palette workspace={workspace} onClose={close} />;
  if (dialog === 'settings') return <SettingsDialog onClose={close} />;
  return dialog === 'shortcuts' && <ShortcutsDialog onClose={close} />;
}
