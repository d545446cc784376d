import type { LogPage, LogRow } from '@shared/api/log';
import { type KeyboardEvent, type ReactNode, type RefObject, useId, useLayoutEffect } from 'react';
import { Empty } from '../../ui/Empty';
import { CopiedStatus } from './copied';
import { openRowMenu, useMenuSeq } from './FrameMenu';
import { COLUMNS, FrameRow } from './FrameRow';
import { changeLog, clearFilter, foldGroup, type LogQuery } from '../../core/log-settings';
import { ROW_HEIGHT, useScaledScroll } from './use-scaled-scroll';
import { useSelection } from './use-selection';

interface FrameGridProps {
  query: LogQuery;
  page?: LogPage;
  error?: string;
  follow: boolean;
  shown?: number;
  ref: RefObject<HTMLDivElement | null>;
  /** Says which rows to fetch; with no `start`, the last. */
  onWant: (rows: { start?: number; count: number }) => void;
}

/** Rows are fetched in steps of this many, with one step to spare on each side. */
const STRIDE = 20;

export function FrameGrid({ query, page, error, follow, shown, ref, onWant }: FrameGridProps): ReactNode {
  const id = useId();
  const total = page?.total ?? 0;
  const setFollow = (on: boolean): void => changeLog(query.session, { follow: on });
  const scroll = useScaledScroll(ref, total, follow, setFollow);
  const selection = useSelection(query, scroll, follow, shown);
  const menuSeq = useMenuSeq();

  const first = Math.floor(scroll.top / ROW_HEIGHT);
  const inView = Math.ceil(scroll.height / ROW_HEIGHT) + 1;
  const start = follow ? undefined : Math.max(0, (Math.floor(first / STRIDE) - 1) * STRIDE);
  const count = inView + (follow ? 4 : 3 * STRIDE);
  useLayoutEffect(() => onWant({ start, count }), [onWant, start, count]);

  const rows = (page?.rows ?? [])
    .map((row, offset) => ({ row, position: (page?.start ?? 0) + offset }))
    .filter(({ position }) => position >= first && position < first + inView);
  const selected = rows.find(({ row }) => selection.seq && [row.seq, row.response].includes(selection.seq));
  const current = page?.rows.find((row) => shown && [row.seq, row.response].includes(shown));
  const isFolded = ({ seq }: LogRow): boolean => query.folded?.includes(seq) ?? false;
  const fold = (group: number, folded: boolean): void => {
    if (folded && selection.seq && current?.group === group) selection.select(group);
    foldGroup(query, group, folded);
  };
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    if (event.key === 'ContextMenu' || (event.key === 'F10' && event.shiftKey)) {
      const grid = event.currentTarget;
      const { left, bottom } = (
        grid.querySelector('.shown') ??
        grid.querySelector('.log-header') ??
        grid
      ).getBoundingClientRect();
      const seq = shown ?? rows[0]?.row.seq;
      if (seq) openRowMenu(query.session, seq, { x: left + 140, y: bottom });
    } else if (current?.group && (event.key === 'ArrowLeft' || event.key === 'ArrowRight'))
      fold(current.group, event.key === 'ArrowLeft');
    else return selection.onKeyDown(event);
    event.preventDefault();
  };
  const clear = (
    <button type="button" className="link" onClick={() => clearFilter(query.session)}>
      Show all frames
    </button>
  );

  return (
    <div className="log-body">
      <div
        ref={ref}
        className="log-grid"
        role="grid"
        aria-label="Frames"
        aria-rowcount={total + 1}
        aria-busy={page?.searching}
        aria-activedescendant={selected && id}
        tabIndex={0}
        onKeyDown={onKeyDown}
        // Only the scrollbar is the grid itself. In a flood, following would pull it out of the user's hand.
        onPointerDown={(event) => event.target === event.currentTarget && setFollow(false)}
      >
        <div className="log-viewport" style={{ height: scroll.height + ROW_HEIGHT }}>
          <div className="log-row log-header" role="row" aria-rowindex={1}>
            {COLUMNS.map(([name, label]) => (
              <span key={name} role="columnheader" className={`log-${name}`}>
                {name === 'source' ? <span className="visually-hidden">{label}</span> : label}
              </span>
            ))}
          </div>
          {rows.map(({ row, position }) => (
            <FrameRow
              key={position % inView}
              id={row === selected?.row ? id : undefined}
              row={row}
              position={position}
              top={(position + 1) * ROW_HEIGHT - scroll.top}
              end={page?.end ?? 0}
              selected={row === selected?.row}
              shown={row === current}
              hasMenu={row.seq === menuSeq}
              folded={isFolded(row)}
              onSelect={selection.select}
              onFold={fold}
              onMenu={(at) => openRowMenu(query.session, row.seq, at)}
            />
          ))}
        </div>
        <div style={{ height: scroll.range }} />
      </div>
      {(error || (page && total === 0)) && (
        <div className="log-overlay">
          {error ? (
            <Empty title="The log could not be read">{error}</Empty>
          ) : page?.searching ? (
            <Empty title="Searching…" />
          ) : query.filter ? (
            <Empty title="No frame matches the filter">{clear}</Empty>
          ) : (
            <Empty title="No frames yet" />
          )}
        </div>
      )}
      <CopiedStatus />
      {selection.hidden && total > 0 && (
        <p className="log-hidden row">
          The filter hides #{selection.seq}. {clear}
        </p>
      )}
    </div>
  );
}
