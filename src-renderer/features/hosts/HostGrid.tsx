import type { HostCell, HostColumn, HostRow, HostTable } from '@shared/api/hosts';
import { BASIS_WORDS } from '@shared/host-summary';
import { formatTokens } from '@shared/tokens';
import { TriangleAlert, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useRef } from 'react';
import { LongName } from '../../ui/LongName';

type Place = [row: number, column: number];

const STEPS: Record<string, Place> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-10, 0],
  PageDown: [10, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

const within = (position: number, { length }: unknown[]): number =>
  Math.min(Math.max(position, 0), length - 1);

function CellLabel({ status, label, bystander }: HostCell): ReactNode {
  const tone = status === 'ok' || bystander ? 'muted' : status === 'rejected' ? 'tone-error' : 'tone-warning';
  return (
    <span className={`row ${tone}`}>
      {status === 'rejected' && <X />}
      {status === 'altered' && <TriangleAlert />}
      {label}
    </span>
  );
}

interface HostGridProps {
  table: HostTable;
  selected: Place;
  onSelect: (row: HostRow, column: HostColumn) => void;
}

/** One stop for Tab. The arrow keys move the selection. */
export function HostGrid({
  table: { rows, columns },
  selected: [top, left],
  onSelect,
}: HostGridProps): ReactNode {
  const body = useRef<HTMLTableSectionElement>(null);
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    const [down, across] = [within(top + step[0], rows), within(left + step[1], columns)];
    const [row, column] = [rows[down], columns[across]];
    if (row && column) onSelect(row, column);
    body.current?.rows[down]?.cells[across + 1]?.focus();
  };
  return (
    <div className="scroll host-grid">
      <table role="grid" aria-label="Tools in each host" onKeyDown={onKeyDown}>
        <thead>
          <tr>
            <th scope="col">Tool</th>
            {columns.map(({ id, label, basis, version, tokens, ran }) => (
              <th key={id} scope="col" title={version ? `${label} ${version}` : undefined}>
                {label}
                <small className={ran ? 'tone-accent' : 'muted'}>
                  {ran ? `your ${version ?? 'copy'}` : BASIS_WORDS[basis]}
                </small>
                <small className="muted">{tokens ? formatTokens(tokens) : '\u00a0'}</small>
              </th>
            ))}
          </tr>
        </thead>
        <tbody ref={body}>
          {rows.map((row, down) => (
            <tr key={row.position ?? -1}>
              <th scope="row" className="mono" title={row.name}>
                <LongName name={row.name} />
              </th>
              {columns.map((column, across) => {
                const [cell, isSelected] = [row.cells[across], down === top && across === left];
                return (
                  <td
                    key={column.id}
                    role="gridcell"
                    aria-selected={isSelected}
                    tabIndex={isSelected ? 0 : -1}
                    onClick={() => onSelect(row, column)}
                  >
                    {cell && <CellLabel {...cell} />}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
