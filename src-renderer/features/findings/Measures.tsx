import { formatBytes, formatCount, formatDuration } from '@shared/format';
import { TOKENIZER, totalTokens } from '@shared/tokens';
import { Gauge } from 'lucide-react';
import type { ReactNode } from 'react';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { Empty } from '../../ui/Empty';
import { useToolTokens } from '../../widgets/catalog/use-tool-tokens';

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

const sizeRow = (name: string, bytes: number, tokens?: number | null): string[] => [
  name,
  formatBytes(bytes),
  typeof tokens === 'number' ? formatCount(tokens) : '',
];

/** How long each method takes, and how much of a model's context the tools fill. */
export function Measures(): ReactNode {
  const { id: session } = useSession();
  const { data: latency, error } = useEngine(
    'latency',
    { session },
    { topic: `calls:${session}`, costly: true },
  );
  const { data: list } = useEngine('list', { session, kind: 'tools' }, { topic: `lists:${session}` });
  const counts = useToolTokens(list);
  const tools = list?.items.map(({ name, size }, at) => ({ name, size, tokens: counts?.[at] })) ?? [];
  if (error) return <Empty title="The figures could not be worked out">{error}</Empty>;
  if (!latency) return undefined;
  if (latency.length === 0) return <Empty icon={Gauge} title="No request has a response yet" />;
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
                counts && totalTokens(counts),
              ),
              ...largest.map(({ name, size, tokens }) => sizeRow(name, size, tokens)),
            ]}
          />
          <p className="muted">Tokens are those of the name, description and input schema, in {TOKENIZER}.</p>
        </div>
      )}
    </div>
  );
}
