import { formatCount, formatDuration } from '@shared/format';
import type { ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { shortcutOf } from '../../core/keys';
import { foldLog } from '../../core/panes';
import { useSession } from '../../core/session-context';
import { runCommand, useCommand } from '../../core/use-command';
import { useEngine } from '../../core/use-engine';
import { Isolated } from '../../ui/Isolated';

/** The folded log: how many frames there are, and the newest row. */
export function LogLine(): ReactNode {
  const { id: session } = useSession();
  const { data: page } = useEngine(
    'logPage',
    { session, filter: '', mode: 'paired', count: 1 },
    { topic: `log:${session}` },
  );
  useCommand('filterFrames', () => {
    flushSync(() => foldLog(false));
    runCommand('filterFrames');
  });
  const row = page?.rows.at(-1);
  return (
    <section aria-label="Log">
      <button
        type="button"
        className="row log-line"
        aria-expanded={false}
        onClick={() => runCommand('foldLog')}
      >
        <strong>Frames</strong> <span className="muted log-count">{page && formatCount(page.records)}</span>{' '}
        <span className="mono muted truncate">
          {row && `#${row.seq} ${row.title} `}
          {row && <Isolated text={row.summary} />}
        </span>{' '}
        <span className={row?.statusTone && `tone-${row.statusTone}`}>{row?.status}</span>{' '}
        <span className="muted grow">{row?.duration !== undefined && formatDuration(row.duration)}</span>{' '}
        <span className="muted">
          Show <kbd aria-hidden>{shortcutOf('foldLog')}</kbd>
        </span>
      </button>
    </section>
  );
}
