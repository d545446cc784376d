import type { WorkspaceView } from '@shared/api/workspace';
import { FileClock, FolderOpen, ListChecks, Pin, Repeat2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCommand } from '../../core/use-command';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { SidebarRow, SidebarSection } from '../../ui/SidebarSection';
import { useRunning } from '../../core/use-running';
import { IconButton } from '../../ui/Button';
import { showDialog } from './actions';
import { pinnedFirst } from './LibraryDialog';

const MOST_SHOWN = 12;
/** These runs carry their server's name too, and would pass for the session that they came from. */
const ICONS = new Map([
  ['replay', Repeat2],
  ['check', ListChecks],
]);

/** The time for today, else the day. */
function shortDate(started: string): string {
  const date = new Date(started);
  if (Number.isNaN(date.getTime())) return '';
  return date.toDateString() === new Date().toDateString()
    ? date.toLocaleTimeString(undefined, { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' })
    : date.toLocaleDateString(undefined, { day: 'numeric', month: 'short' });
}

export function chooseRecording(): void {
  attempt(engine.openRecording({}));
}

export function RecordingList({
  workspace: { sessions, selected },
}: {
  workspace: WorkspaceView;
}): ReactNode {
  const { data = [], error } = useEngine('recentRecordings', {}, { topic: 'recordings' });
  const { data: running = [] } = useRunning();
  useCommand('openRecording', chooseRecording);

  const recent = data.filter(
    ({ path, problem }) => !problem && !sessions.some((session) => session.live && session.path === path),
  );
  const listed = pinnedFirst(recent).slice(0, MOST_SHOWN);
  const others = sessions.filter(
    (session) => !session.live && !listed.some(({ path }) => path === session.path),
  );
  const rows = [
    ...others.map((other) => ({ ...other, name: other.title ?? other.name, pinned: false, source: '' })),
    ...listed,
  ].filter(({ path }) => !running.some((tap) => tap.path === path));
  const more = data.length > 0 && (
    <button type="button" className="link" onClick={() => showDialog({ library: true })}>
      All recordings…
    </button>
  );
  return (
    <SidebarSection
      title="Recordings"
      action={<IconButton icon={FolderOpen} label="Open a recording file" onClick={chooseRecording} />}
      note={error ?? (rows.length === 0 ? 'Every connection is recorded. Earlier ones appear here.' : more)}
    >
      {rows.map(({ path, name, started, pinned, source }) => {
        const open = sessions.find((session) => session.path === path);
        const Icon = pinned ? Pin : (ICONS.get(source) ?? FileClock);
        return (
          <SidebarRow
            key={path}
            icon={<Icon className={open ? 'tone-accent' : 'muted'} />}
            name={name}
            detail={shortDate(started)}
            hint={path}
            selected={open !== undefined && open.id === selected}
            onOpen={() =>
              attempt(open ? engine.select({ session: open.id }) : engine.openRecording({ path }))
            }
          >
            {open && (
              <IconButton
                icon={X}
                label={`Close ${name}`}
                onClick={() => attempt(engine.closeSession({ session: open.id }))}
              />
            )}
          </SidebarRow>
        );
      })}
    </SidebarSection>
  );
}
