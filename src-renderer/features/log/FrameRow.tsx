import type { LogRow } from '@shared/api/log';
import { formatBytes, formatDuration } from '@shared/format';
import {
  ArrowLeft,
  ArrowRight,
  CircleAlert,
  Cpu,
  Globe,
  Info,
  StickyNote,
  Terminal,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';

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
  onSelect: (seq: number) => void;
}

export function FrameRow({ id, row, position, top, end, selected, onSelect }: FrameRowProps): ReactNode {
  const [SourceIcon, sourceLabel] = SOURCES[row.source];
  const mark = row.finding ?? row.problem;
  const Mark = mark && MARKS[mark];
  const markIcon = Mark && (
    <Mark className={`tone-${mark}`} role="img" aria-label={row.finding ? `${mark} finding` : mark} />
  );
  // A frame keeps its arrow. Any other row says in its title what it is.
  const isFrame = row.source === 'client' || row.source === 'server';
  const share = (time: number): string => `calc((100% - 5px) * ${Math.min(1, time / (end || 1)).toFixed(4)})`;
  const spans = row.response !== undefined ? (row.duration ?? 0) : 0;
  return (
    <div
      id={id}
      className={`log-row mono source-${row.source} ${row.problem ? `problem-${row.problem}` : ''}`}
      role="row"
      aria-rowindex={position + 2}
      aria-selected={selected}
      style={{ top }}
      onClick={() => onSelect(row.seq)}
    >
      <span role="gridcell" className="log-seq">
        {row.seq}
      </span>
      <span role="gridcell" className="log-time">
        {(row.t / 1000).toFixed(row.t < 1e6 ? 3 : 1)}
      </span>
      <span role="gridcell" className="log-source">
        {(!isFrame && markIcon) || <SourceIcon role="img" aria-label={sourceLabel} />}
      </span>
      <span
        role="gridcell"
        className={`log-message ${row.nested ? 'nested' : ''}`}
        title={`${row.title} ${row.summary}`}
      >
        {isFrame && markIcon}
        {row.note && <StickyNote className="tone-accent" role="img" aria-label={`Note: ${row.note}`} />}
        <b>{row.title}</b> {row.summary}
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
