import type { WorkspaceView } from '@shared/api/workspace';
import { CircleAlert, FileClock, FolderOpen, ListChecks, Pin, Repeat2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCommand } from '../../core/use-command';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { SidebarRow, SidebarSection } from '../../ui/SidebarSection';
import { useRunning } from '../../core/use-running';
import { IconButton } from '../../ui/Button';
import { formatShortMoment } from '../../ui/dates';
import { showDialog } from './actions';
import { pinnedFirst } from './LibraryDialog';

const MOST_SHOWN = 12;
/** These runs carry their server's name too, and would pass for the session that they came from. */
const ICONS = new Map([
  ['replay', Repeat2],
  ['check', ListChecks],
]);

export function chooseRecording(): void {
  attempt(engine.openRecording({}));
}

export function RecordingList({ workspace: { sessions } }: { workspace: WorkspaceView }): ReactNode {
  const { data = [], error } = useEngine('recentRecordings', {}, { topic: 'recordings' });
  const { data: running = [] } = useRunning();
  useCommand('openRecording', chooseRecording);

  const elsewhere = new Set([...sessions, ...running].map(({ path }) => path));
  const rows = pinnedFirst(data.filter(({ path, problem }) => !problem && !elsewhere.has(path))).slice(
    0,
    MOST_SHOWN,
  );
  const more = data.length > 0 && (
    <button type="button" className="link" onClick={() => showDialog({ library: true })}>
      All recordings…
    </button>
  );
  return (
    <SidebarSection
      title="Recordings"
      action={<IconButton icon={FolderOpen} label="Open a recording file" onClick={chooseRecording} />}
      note={error ?? (more || 'Every connection is recorded. Earlier ones appear here.')}
    >
      {rows.map(({ path, title, failed, started, pinned, source }) => {
        const Icon = pinned ? Pin : (ICONS.get(source) ?? FileClock);
        return (
          <SidebarRow
            key={path}
            icon={
              failed ? (
                <CircleAlert className="tone-error" role="img" aria-label="Failed" />
              ) : (
                <Icon className="muted" />
              )
            }
            name={title}
            detail={formatShortMoment(started)}
            hint={path}
            onOpen={() => attempt(engine.openRecording({ path }))}
          />
        );
      })}
    </SidebarSection>
  );
}
