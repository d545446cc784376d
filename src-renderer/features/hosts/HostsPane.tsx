import './hosts.css';
import type { HostTable } from '@shared/api/hosts';
import { formatCount } from '@shared/format';
import { TOKENIZER } from '@shared/tokens';
import { AppWindow } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useHostChoice, useHostLosses } from '../../core/host-choice';
import { perSession } from '../../core/per-session';
import { useEngine } from '../../core/use-engine';
import { Badge } from '../../ui/Badge';
import { Button } from '../../ui/Button';
import { Empty } from '../../ui/Empty';
import { Split } from '../../ui/Split';
import { CellDetail } from './CellDetail';
import { ChooseHosts } from './ChooseHosts';
import { HostGrid } from './HostGrid';
import { RunHosts } from './RunHosts';

/** By name, so that it stays on its tool when the rows are sorted anew. */
const selections = perSession<{ name?: string; position?: number; host?: string }>({}, 'host-cell');

export function HostsMark(): ReactNode {
  const headline = useHostLosses()?.headline;
  if (!headline?.rejected) return undefined;
  return (
    <Badge tone="error" title={headline.title}>
      {headline.lost > 0 ? formatCount(headline.lost) : 'all'} lost
    </Badge>
  );
}

/** A host has a column if there is something to say about it, or if its silence means that nothing changes. */
function withoutQuietHosts(table: HostTable): HostTable {
  const shown = table.columns.map(
    ({ status, kind, basis }) => status !== 'ok' || (kind === 'host' && basis !== 'reported'),
  );
  if (!shown.includes(true)) return table;
  return {
    ...table,
    columns: table.columns.filter((_, at) => shown[at]),
    rows: table.rows.map((row) => ({ ...row, cells: row.cells.filter((_, at) => shown[at]) })),
  };
}

function Footnote({ table, shown }: { table: HostTable; shown: HostTable }): ReactNode {
  const quiet = table.columns.filter((column) => !shown.columns.includes(column));
  const named = (label: string, isReported: boolean): string | false => {
    const some = quiet.filter(({ kind }) => (kind !== 'client') === isReported);
    return some.length > 0 && `${label}: ${some.map((column) => column.label).join(', ')}.`;
  };
  const notes = [
    table.more > 0 && `${formatCount(table.more)} more tools fare no worse; wirelens hosts reports on all.`,
    named('Same in', false),
    named('Nothing known', true),
    ...shown.columns.map(({ label, model }) => model && `${label}: with ${model}.`),
    `Tokens: ${TOKENIZER}.`,
  ];
  return <p className="muted hosts-note">{notes.filter(Boolean).join(' ')}</p>;
}

function Report({ table }: { table: HostTable }): ReactNode {
  const { session } = useHostChoice();
  const wanted = selections.useOf(session);
  const shown = withoutQuietHosts(table);
  const { rows, columns } = shown;
  const row =
    rows.find(({ name, position }) => name === wanted.name && position === wanted.position) ??
    rows.find(({ name }) => name === wanted.name) ??
    rows[0];
  const worst = ['rejected', 'altered']
    .map((status) => row?.cells.findIndex((cell) => cell.status === status && !cell.bystander) ?? -1)
    .find((at) => at !== -1);
  const column = columns.find(({ id }) => id === wanted.host) ?? columns[worst ?? 0];
  if (!row) return <Empty icon={AppWindow} title="The server has no tools" />;
  if (!column) return <Empty icon={AppWindow} title="No host is chosen" />;
  const grid = (
    <div className="pane">
      <HostGrid
        table={shown}
        selected={[rows.indexOf(row), columns.indexOf(column)]}
        onSelect={({ name, position }, { id }) => selections.change(session, { name, position, host: id })}
      />
      <Footnote table={table} shown={shown} />
    </div>
  );
  const detail = <CellDetail row={row} column={column} cell={row.cells[columns.indexOf(column)]} />;
  return (
    <Split
      id="hosts"
      orientation="vertical"
      panes={[
        { id: 'table', size: '44%', min: 120, content: grid },
        { id: 'difference', min: 120, content: detail },
      ]}
    />
  );
}

export function HostsPane(): ReactNode {
  const choice = useHostChoice();
  const [dialog, setDialog] = useState<'choose' | 'run'>();
  const response = useEngine('hostTable', choice, { topic: `calls:${choice.session}`, keepPrevious: true });
  const { data: table, error } = response;
  const close = (): void => setDialog(undefined);
  return (
    <div className="pane">
      <div className="toolbar">
        <p className="grow truncate" role="status">
          <strong>{table?.headline.title}</strong>{' '}
          <span className="muted hosts-details">{table?.headline.details.join(' · ')}</span>
        </p>
        <Button onClick={() => setDialog('choose')}>Choose hosts</Button>
        <Button disabled={!table} onClick={() => setDialog('run')}>
          Run my installed hosts
        </Button>
      </div>
      {table ? (
        <Report table={table} />
      ) : error ? (
        <Empty title="The hosts could not be compared">{error}</Empty>
      ) : (
        'data' in response && (
          <Empty icon={AppWindow} title="No list of tools">
            Once the server has listed its tools, this shows what each host’s model gets of them.
          </Empty>
        )
      )}
      {dialog === 'choose' && <ChooseHosts onClose={close} />}
      {dialog === 'run' && <RunHosts onClose={close} />}
    </div>
  );
}
