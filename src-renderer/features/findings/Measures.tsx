import { formatBytes, formatCount, formatDuration } from '@shared/format';
import { BYTES_PER_TOKEN, estimateTokens } from '@shared/tokens';
import { Gauge } from 'lucide-react';
import type { ReactNode } from 'react';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { Empty } from '../../ui/Empty';

const LARGEST_TOOLS = 100;

function Figures({
  title,
  columns,
  rows,
}: {
  title: string;
  columns: string[];
  rows: string[][];
}): ReactNode {
  return (
    <table className="finding-table figures">
      <caption>{title}</caption>
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column} scope="col">
              {column}
            </th>
          ))}
        </tr>
      </thead>
      <tbody className="mono">
        {rows.map(([name, ...figures], position) => (
          <tr key={position}>
            <th scope="row" className="truncate" title={name}>
              {name}
            </th>
            {figures.map((figure, column) => (
              <td key={column}>{figure}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

const sizeRow = (name: string, bytes: number): string[] => [
  name,
  formatBytes(bytes),
  `≈${formatCount(estimateTokens(bytes))}`,
];

/** How long each method takes, and how much of a model's context the tools fill. */
export function Measures(): ReactNode {
  const { id: session } = useSession();
  const { data: latency, error } = useEngine('latency', { session }, { topic: `calls:${session}` });
  const tools =
    useEngine('list', { session, kind: 'tools' }, { topic: `lists:${session}` }).data?.items ?? [];
  if (error) return <Empty title="The figures could not be worked out">{error}</Empty>;
  if (!latency) return undefined;
  if (latency.length === 0) return <Empty icon={Gauge} title="No request has been answered" />;
  const largest = tools.toSorted((a, b) => b.size - a.size).slice(0, LARGEST_TOOLS);
  return (
    <div className="scroll padded measures" tabIndex={0} role="group" aria-label="Latency and sizes">
      <Figures
        title="Latency"
        columns={['Method', 'Count', 'Median', 'p95']}
        rows={latency.map(({ method, count, medianMs, p95Ms }) => [
          method,
          formatCount(count),
          formatDuration(medianMs),
          formatDuration(p95Ms),
        ])}
      />
      {tools.length > 0 && (
        <div className="stack">
          <Figures
            title="Tool sizes"
            columns={['Tool', 'Size', 'Tokens']}
            rows={[
              sizeRow(
                '(all)',
                tools.reduce((sum, { size }) => sum + size, 0),
              ),
              ...largest.map(({ name, size }) => sizeRow(name, size)),
            ]}
          />
          <p className="muted">Tokens are an estimate, at {BYTES_PER_TOKEN} bytes each.</p>
        </div>
      )}
    </div>
  );
}
