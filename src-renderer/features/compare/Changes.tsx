import type { ComparedRow, ComparisonView } from '@shared/api/compare';
import { clip, formatCount, formatDuration } from '@shared/format';
import { CircleCheck, TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Mark, Row } from '../../widgets/catalog/entries';
import { RowList } from '../../widgets/catalog/RowList';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { Empty } from '../../ui/Empty';
import { Split } from '../../ui/Split';
import { DiffView } from '../../widgets/diff/DiffView';

type Labels = [before: string | undefined, after: string | undefined];

const TONES = { added: 'ok', removed: 'warning', changed: 'warning', same: undefined } as const;

export function summaryOf(rows: ComparedRow[]): string {
  const same = rows.filter(({ change }) => change === 'same').length;
  const breaking = rows.filter((row) => row.breaking.length > 0).length;
  const totals = `${formatCount(same)} same, ${formatCount(rows.length - same)} different`;
  return breaking > 0 ? `${totals}, ${formatCount(breaking)} breaking` : totals;
}

function rowOf({ id, noun, method, name, change, breaking, preview }: ComparedRow): Row {
  const marks: Mark[] = [{ text: change, tone: TONES[change] }];
  if (breaking.length > 0) marks.push({ text: 'breaking', tone: 'error' });
  return {
    id,
    name: name || (noun === 'response' ? method : noun),
    detail: `${noun} ${preview ?? ''}`,
    marks,
  };
}

function Change({ row, version, labels }: { row: ComparedRow; version: number; labels: Labels }): ReactNode {
  const { id: session } = useSession();
  const { data, error } = useEngine('comparedRow', { session, row: row.id, version }, { keepPrevious: true });
  const heading = (side: string, label?: string, milliseconds?: number): string =>
    [`${side}: ${label}`, milliseconds !== undefined && formatDuration(milliseconds)]
      .filter(Boolean)
      .join(' · ');
  return (
    <section className="pane diff-pane" aria-label="Change">
      {row.breaking.length > 0 && (
        <ul className="breaking" aria-label="Breaking changes" tabIndex={0}>
          {row.breaking.slice(0, 100).map((message) => (
            <li key={message} className="row">
              <TriangleAlert className="tone-error" />
              <span>Breaking: {clip(message, 300)}</span>
            </li>
          ))}
        </ul>
      )}
      {error && <Empty title="It cannot be shown">{error}</Empty>}
      {data && (
        <DiffView
          diff={data}
          headings={[heading('Before', labels[0], row.beforeMs), heading('After', labels[1], row.afterMs)]}
          canIgnore
        />
      )}
    </section>
  );
}

/** What differs, the catalog first and then the responses. */
export function Changes({ comparison, labels }: { comparison: ComparisonView; labels: Labels }): ReactNode {
  const { rows, notes, version } = comparison;
  const [picked, setPicked] = useState<string>();
  // A row stays while it is in use, also when ignoring a path has made it the same.
  const shown = rows.filter(({ id, change }) => change !== 'same' || id === picked);
  const selected = shown.find(({ id }) => id === picked) ?? shown[0];
  if (!selected)
    return (
      <Empty
        icon={rows.length > 0 ? CircleCheck : undefined}
        title={rows.length > 0 ? 'No difference' : 'They have nothing to compare'}
      >
        {notes.join(' ')}
      </Empty>
    );
  const list = (
    <div className="pane task-list">
      <RowList label="Changes" rows={shown.map(rowOf)} selected={selected.id} onSelect={setPicked} />
      {notes.length > 0 && <p className="muted list-note">{notes.join(' ')}</p>}
    </div>
  );
  const detail = (
    <div className="pane" onFocus={() => setPicked(selected.id)}>
      <Change row={selected} version={version} labels={labels} />
    </div>
  );
  return (
    <Split
      id="comparing"
      panes={[
        { id: 'list', size: '29%', min: 200, content: list },
        { id: 'diff', min: 360, content: detail },
      ]}
    />
  );
}
