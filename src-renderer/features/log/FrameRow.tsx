import type { LogRow } from '@shared/api/log';
import { formatBytes, formatDuration, plural } from '@shared/format';
import {
  AppWindow,
  ArrowLeft,
  ArrowRight,
  ChevronDown,
  ChevronRight,
  CircleAlert,
  Cpu,
  Globe,
  Info,
  Split,
  SquareArrowLeft,
  SquareArrowRight,
  StickyNote,
  Terminal,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Point } from '../../ui/ContextMenu';
import { Isolated } from '../../ui/Isolated';
import { LongName } from '../../ui/LongName';

export const COLUMNS = [
  ['seq', '#'],
  ['time', 'Time'],
  ['source', 'Source'],
  ['message', 'Message'],
  ['status', 'Status'],
  ['took', 'Took'],
  ['size', 'Size'],
  ['span', 'Timeline'],
] as const;

const SOURCES = {
  client: [ArrowRight, 'from the client'],
  server: [ArrowLeft, 'from the server'],
  stderr: [Terminal, 'output'],
  process: [Cpu, 'process'],
  http: [Globe, 'transport'],
  note: [Info, 'note'],
  view: [SquareArrowRight, 'from the view'],
  host: [SquareArrowLeft, 'to the view'],
  app: [AppWindow, 'view'],
} as const;
const MARKS = { error: CircleAlert, warning: TriangleAlert, info: Info };

interface FrameRowProps {
  id?: string;
  row: LogRow;
  position: number;
  top: number;
  /** The time at the right edge of the Timeline column. */
  end: number;
  selected: boolean;
  /** It is in the detail pane, selected or not. */
  shown: boolean;
  hasMenu: boolean;
  folded: boolean;
  onSelect: (seq: number) => void;
  onFold: (seq: number, folded: boolean) => void;
  onMenu: (at: Point) => void;
}

export function FrameRow(props: FrameRowProps): ReactNode {
  const { id, row, position, top, end, selected, shown, hasMenu, folded, onSelect, onFold, onMenu } = props;
  const [SourceIcon, sourceLabel] = SOURCES[row.source];
  const mark = row.finding ?? row.problem;
  const Mark = mark && MARKS[mark];
  const markIcon = Mark && (
    <Mark className={`tone-${mark}`} role="img" aria-label={row.finding ? `${mark} finding` : mark} />
  );
  // A frame keeps its arrow. Any other row says in its title what it is.
  const isFrame = ['client', 'server', 'view', 'host'].includes(row.source);
  const share = (time: number): string => `calc((100% - 5px) * ${Math.min(1, time / (end || 1)).toFixed(4)})`;
  const spans = row.response !== undefined ? (row.duration ?? 0) : 0;
  const states = [row.problem && `problem-${row.problem}`, shown && 'shown', hasMenu && 'has-menu'];
  return (
    <div
      id={id}
      className={`log-row mono source-${row.source} ${states.filter(Boolean).join(' ')}`}
      role="row"
      aria-rowindex={position + 2}
      aria-selected={selected}
      style={{ top }}
      onClick={() => onSelect(row.seq)}
      onContextMenu={(event) => {
        event.preventDefault();
        onMenu({ x: event.clientX, y: event.clientY });
      }}
    >
      <span role="gridcell" className="log-seq">
        {row.seq}
      </span>
      <span role="gridcell" className="log-time">
        {(row.t / 1000).toFixed(row.t < 1e6 ? 3 : 1)}
      </span>
      <span role="gridcell" className="log-source">
        {(!isFrame && markIcon) || <SourceIcon role="img" aria-label={sourceLabel} />}
        {row.children && (
          <button
            type="button"
            className="log-fold"
            tabIndex={-1}
            aria-label={`${plural(row.children, 'row')} under #${row.seq}`}
            aria-expanded={!folded}
            // The grid keeps the focus, since its rows are reused as it scrolls.
            onMouseDown={(event) => event.preventDefault()}
            onClick={(event) => {
              event.stopPropagation();
              onFold(row.seq, !folded);
            }}
          >
            {folded ? <ChevronRight /> : <ChevronDown />}
          </button>
        )}
      </span>
      <span
        role="gridcell"
        className={`log-message ${row.nested ? 'nested' : ''}`}
        title={`${row.title} ${row.summary}`}
      >
        {isFrame && markIcon}
        {row.intercepted && <Split className="tone-accent" role="img" aria-label="Intercepted" />}
        {row.note && <StickyNote className="tone-accent" role="img" aria-label={`Note: ${row.note}`} />}
        <b>{row.title}</b> {row.name && <LongName name={row.name} className="log-name" />}
        <span className="log-summary">
          <Isolated text={row.name ? row.summary.slice(row.name.length) : row.summary} />
        </span>
        {folded && row.children && <span className="log-more">+{plural(row.children, 'row')}</span>}
      </span>
      <span role="gridcell" className={`log-status ${row.statusTone ? `tone-${row.statusTone}` : ''}`}>
        {row.status}
      </span>
      <span role="gridcell" className="log-took">
        {row.duration !== undefined && formatDuration(row.duration)}
      </span>
      <span role="gridcell" className="log-size">
        {row.size !== undefined && formatBytes(row.size)}
      </span>
      <span role="gridcell" className="log-span">
        <i
          className={row.statusTone === 'error' ? 'failed' : ''}
          style={{ marginLeft: share(row.t), width: share(spans) }}
        />
      </span>
    </div>
  );
}
