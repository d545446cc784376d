import './sidebar.css';
import type { WorkspaceView } from '@shared/api/workspace';
import { PanelLeftClose, PanelLeftOpen, Search, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { shortcutOf } from '../../core/keys';
import { usePanes, useSidebarFolded } from '../../core/panes';
import { runCommand, useCommand } from '../../core/use-command';
import { SavedCallList } from '../../features/edit-loop/SavedCallList';
import { RecordingList } from '../../features/recordings/RecordingList';
import { ServerList } from '../../features/servers/ServerList';
import { TapList } from '../../features/tap/TapList';
import { Button, IconButton } from '../../ui/Button';
import { OpenSessions } from './OpenSessions';

export function Sidebar({ workspace }: { workspace: WorkspaceView }): ReactNode {
  const isFolded = useSidebarFolded();
  const fold = (): void => usePanes.setState({ sidebarFolded: !isFolded });
  useCommand('foldSidebar', fold);
  const foldLabel = isFolded ? 'Unfold the sidebar' : 'Fold the sidebar';
  return (
    <nav className={isFolded ? 'sidebar folded' : 'sidebar'} aria-label="Servers and recordings">
      <Button
        icon={Search}
        className="sidebar-palette"
        title="Go to anything"
        onClick={() => runCommand('palette')}
      >
        <span className="grow truncate sidebar-label">Go to anything</span>{' '}
        <kbd aria-hidden>{shortcutOf('palette')}</kbd>
      </Button>
      <div className="scroll sidebar-lists">
        <OpenSessions workspace={workspace} />
        <ServerList workspace={workspace} />
        <TapList workspace={workspace} />
        <SavedCallList />
        <RecordingList workspace={workspace} />
      </div>
      <div className="sidebar-foot">
        <Button variant="quiet" icon={Settings} title="Settings" onClick={() => runCommand('settings')}>
          <span className="sidebar-label">Settings</span>
        </Button>
        <IconButton
          icon={isFolded ? PanelLeftOpen : PanelLeftClose}
          label={foldLabel}
          title={`${foldLabel} (${shortcutOf('foldSidebar')})`}
          onClick={fold}
        />
      </div>
    </nav>
  );
}
