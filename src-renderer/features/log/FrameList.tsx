import { formatCount } from '@shared/format';
import { ArrowDownToLine, PanelBottomClose } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { shortcutOf } from '../../core/keys';
import { runCommand, useCommand } from '../../core/use-command';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { useWriter } from '../../core/use-running';
import { Button, IconButton } from '../../ui/Button';
import { Segmented } from '../../ui/Choices';
import { FilterBox } from './FilterBox';
import { FrameGrid } from './FrameGrid';
import { changeLog, queryOf, useLogSettings } from '../../core/log-settings';
import { TimelineStrip } from './TimelineStrip';

const MODES = [
  { value: 'paired', label: 'Paired' },
  { value: 'wire', label: 'Wire order' },
] as const;

/** `shown` is the record in the detail pane. */
export function FrameList({ shown }: { shown?: number }): ReactNode {
  const session = useSession();
  const settings = useLogSettings(session.id);
  const query = queryOf(session.id, settings);
  const follow = settings.follow ?? session.live;
  const startsFollowing = useWriter() !== undefined && settings.follow === undefined;
  // Stored, so that a tap's last records are followed too.
  useEffect(() => {
    if (startsFollowing) changeLog(session.id, { follow: true });
  }, [startsFollowing, session.id]);
  const grid = useRef<HTMLDivElement>(null);
  const [wanted, setWanted] = useState<{ start?: number; count: number }>();
  const { data: page, error } = useEngine('logPage', wanted && { ...query, ...wanted }, {
    topic: `log:${session.id}`,
    keepPrevious: true,
  });
  useCommand('followFrames', () => changeLog(session.id, { follow: !follow }));
  useCommand('frameOrder', () =>
    changeLog(session.id, { mode: settings.mode === 'wire' ? 'paired' : 'wire' }),
  );

  return (
    <section className="pane log-list" aria-label="Log">
      <div className="toolbar">
        <h2>Frames</h2>
        {page && (
          <span className="muted log-count" title={`${formatCount(page.records)} records in all`}>
            {query.filter && `${formatCount(page.total)}${page.searching ? '…' : ''} of `}
            {formatCount(page.records)}
          </span>
        )}
        <FilterBox onEnter={() => grid.current?.focus()} />
        <Segmented
          label="Order of frames"
          value={settings.mode}
          options={MODES}
          onChange={(mode) => changeLog(session.id, { mode })}
        />
        <Button
          icon={ArrowDownToLine}
          aria-label="Follow"
          title="Keep the newest frame in view"
          aria-pressed={follow}
          onClick={() => changeLog(session.id, { follow: !follow })}
        >
          <span className="log-roomy">Follow</span>
        </Button>
        <IconButton
          icon={PanelBottomClose}
          label="Fold the log"
          title={`Fold the log (${shortcutOf('foldLog')})`}
          onClick={() => runCommand('foldLog')}
        />
      </div>
      <TimelineStrip />
      <FrameGrid
        ref={grid}
        query={query}
        page={page}
        error={error}
        follow={follow}
        shown={shown}
        onWant={setWanted}
      />
    </section>
  );
}
