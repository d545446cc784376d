import type { WorkspaceView } from '@shared/api/workspace';
import { Search, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { shortcutOf } from '../../core/keys';
import { runCommand } from '../../core/use-command';
import { SavedCallList } from '../../features/edit-loop/SavedCallList';
import { RecordingList } from '../../features/recordings/RecordingList';
import { ServerList } from '../../features/servers/ServerList';
import { TapList } from '../../features/tap/TapList';
import { Button } from '../../ui/Button';

export function Sidebar({ workspace }: { workspace: WorkspaceView }): ReactNode {
  return (
    <nav className="sidebar" aria-label="Servers and recordings">
      <Button icon={Search} className="sidebar-palette" onClick={() => runCommand('palette')}>
        <span className="grow truncate">Go to anything</span> <kbd aria-hidden>{shortcutOf('palette')}</kbd>
      </Button>
      <ServerList workspace={workspace} />
      <TapList workspace={workspace} />
      <SavedCallList />
      <RecordingList workspace={workspace} />
      <Button
        variant="quiet"
        icon={Settings}
        className="sidebar-settings"
        onClick={() => runCommand('settings')}
      >
        Settings
      </Button>
    </nav>
  );
}
