import type { WorkspaceView } from '@shared/api/workspace';
import { Drama, Plus, Radio, SquareTerminal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCommand } from '../../core/use-command';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { SidebarRow, SidebarSection } from '../../ui/SidebarSection';
import { IconButton } from '../../ui/Button';
import { TapDialog } from './TapDialog';
import { useRunning } from '../../core/use-running';

const ICONS = new Map([
  ['mock', Drama],
  ['session', SquareTerminal],
]);

/** The taps, mocks and sessions that are running and not open. One that has ended is among the recordings. */
export function TapList({ workspace }: { workspace: WorkspaceView }): ReactNode {
  const { data: running = [], error } = useRunning();
  const [isTapping, setTapping] = useState(false);
  const tap = (): void => setTapping(true);
  useCommand('tapHost', tap);
  const unopened = running.filter(({ path }) => !workspace.sessions.some((open) => open.path === path));
  return (
    <>
      <SidebarSection
        title="Taps"
        action={<IconButton icon={Plus} label="Tap a host" onClick={tap} />}
        note={error ?? (running.length === 0 && 'See what a real host sends.')}
      >
        {unopened.map(({ path, source, title, url }) => {
          const Icon = ICONS.get(source) ?? Radio;
          return (
            <SidebarRow
              key={path}
              icon={<Icon className="tone-ok" role="img" aria-label="Running" />}
              name={title}
              hint={url ?? title}
              onOpen={() => attempt(engine.openRecording({ path }))}
            />
          );
        })}
      </SidebarSection>
      {isTapping && <TapDialog workspace={workspace} onClose={() => setTapping(false)} />}
    </>
  );
}
