import { clip, formatBytes, formatCount } from '@shared/format';
import { formatTokens, TOKENIZER } from '@shared/tokens';
import { Square, SquareCheck } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useId, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { Mark, Row } from './entries';
import { Marks } from './Marks';
import './catalog.css';

const ROW_HEIGHT = 48;
/** Rows drawn beyond the view. The screen's height stands in for the list's, which then need not be measured. */
const SPARE_ROWS = 8;
/** A list this short is drawn whole, so that a screen reader can browse all of it. */
const SHORT_LIST = 60;
const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  Home: -Infinity,
  End: Infinity,
};

interface RowListProps {
  label: string;
  rows: Row[];
  selected?: string;
  onSelect: (id: string) => void;
  /** Marks that change too often to be built into the rows. */
  moreMarks?: (id: string) => Mark[];
  tokensOf?: (id: string) => number | null | undefined;
  /** Gives each row a check box, which Space toggles. */
  checks?: { has: (id: string) => boolean; toggle: (id: string) => void };
}

/** The row that a key moves to, if it is one that moves. */
export function rowAfterKey(rows: Row[], selected: string | undefined, key: string): Row | undefined {
  const step = STEPS[key];
  if (step === undefined) return undefined;
  const position = rows.findIndex((row) => row.id === selected) + step;
  return rows[Math.min(Math.max(position, 0), rows.length - 1)];
}

function Size({ bytes, tokens }: { bytes: number; tokens?: number | null }): ReactNode {
  return (
    <>
      <span title="The size of its whole definition">{formatBytes(bytes)}</span>
      {typeof tokens === 'number' && (
        <span title={`Its name, description and input schema: ${formatTokens(tokens)} of ${TOKENIZER}`}>
          {formatCount(tokens)} tok
        </span>
      )}
    </>
  );
}

/** A listbox that draws only the rows near the view. */
export function RowList({
  label,
  rows,
  selected,
  onSelect,
  moreMarks,
  tokensOf,
  checks,
}: RowListProps): ReactNode {
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const current = useMemo(() => rows.findIndex((row) => row.id === selected), [rows, selected]);

  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const start = Math.max(current, 0) * ROW_HEIGHT;
    const end = start + ROW_HEIGHT - element.clientHeight;
    element.scrollTop = Math.min(start, Math.max(element.scrollTop, end));
    setTop(Math.floor(element.scrollTop / ROW_HEIGHT));
  }, [current]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === ' ' && checks && selected !== undefined) {
      event.preventDefault();
      checks.toggle(selected);
    }
    const next = rowAfterKey(rows, selected, event.key);
    if (!next) return;
    event.preventDefault();
    onSelect(next.id);
  };

  const isShort = rows.length <= SHORT_LIST;
  const first = isShort ? 0 : Math.max(0, Math.min(top, rows.length) - SPARE_ROWS);
  const drawn = isShort
    ? rows
    : rows.slice(first, top + Math.ceil(Math.max(screen.height, innerHeight) / ROW_HEIGHT));
  return (
    <div
      ref={box}
      role="listbox"
      aria-label={label}
      aria-activedescendant={
        current >= first && current < first + drawn.length ? `${id}-${current}` : undefined
      }
      tabIndex={0}
      className="scroll row-list"
      onKeyDown={onKeyDown}
      onScroll={(event) => setTop(Math.floor(event.currentTarget.scrollTop / ROW_HEIGHT))}
    >
      <div role="presentation" style={{ height: rows.length * ROW_HEIGHT, paddingTop: first * ROW_HEIGHT }}>
        {drawn.map((row, offset) => (
          <div
            // By position, so that a key in the filter changes texts and builds no elements.
            key={first + offset}
            id={`${id}-${first + offset}`}
            role="option"
            aria-selected={first + offset === current}
            aria-checked={checks?.has(row.id)}
            aria-posinset={first + offset + 1}
            aria-setsize={rows.length}
            style={{ height: ROW_HEIGHT }}
            onClick={() => onSelect(row.id)}
          >
            {checks && (
              <span className="row-check" onClick={() => checks.toggle(row.id)}>
                {checks.has(row.id) ? <SquareCheck className="tone-accent" /> : <Square className="muted" />}
              </span>
            )}
            <div className="row-name">
              <div className="mono truncate" title={clip(row.name, 300)}>
                {clip(row.name, 300)}
              </div>
              {row.size !== undefined && <Size bytes={row.size} tokens={tokensOf?.(row.id)} />}
            </div>
            <div className="row">
              <Marks marks={[...(moreMarks?.(row.id) ?? []), ...row.marks]} />
              <span className="muted truncate" dir="auto">
                {clip(row.detail ?? '', 300)}
              </span>
            </div>
          </div>
        ))}
      </div>
    </div>
  );
}
