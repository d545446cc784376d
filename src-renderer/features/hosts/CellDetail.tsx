import type { HostCell, HostColumn, HostRow } from '@shared/api/hosts';
import { formatTokens } from '@shared/tokens';
import type { ReactNode } from 'react';
import { useHostChoice } from '../../core/host-choice';
import { useEngine } from '../../core/use-engine';
import { Empty } from '../../ui/Empty';
import { JsonDiff } from '../../widgets/editor/JsonDiff';
import { Issues } from './Issues';

const SENT = {
  definition: 'Your server sends',
  result: 'Your server returned',
  instructions: 'Your server’s instructions',
};

function noIssue({ label }: HostColumn, cell?: HostCell): string {
  if (cell?.label === 'nothing known')
    return `${label} is not known to refuse it. What its model gets is not known.`;
  return cell?.label === 'same'
    ? `${label} loses nothing of it.`
    : `${label} keeps it from the model, as the server asks.`;
}

export function CellDetail({
  row,
  column,
  cell,
}: {
  row: HostRow;
  column: HostColumn;
  cell?: HostCell;
}): ReactNode {
  const choice = useHostChoice();
  const input = { ...choice, host: column.id, position: row.position };
  const { data, error } = useEngine('hostCell', input, { topic: `calls:${choice.session}` });
  if (!data) return error && <Empty title="It could not be shown">{error}</Empty>;
  const { issues, subject, sent, seen, tokens } = data;
  const isUnknown = cell?.label === 'nothing known';
  const receiver = column.kind === 'client' ? 'The client’s caller gets' : 'The model gets';
  return (
    <section className="pane" aria-label={`${row.name} in ${column.label}`}>
      <div className="stack host-issues" tabIndex={0} role="group" aria-label="Issues">
        <Issues host={column.label} issues={issues} />
        {issues.length === 0 && <p className="muted">{noIssue(column, cell)}</p>}
      </div>
      <div className="host-sides">
        <h2>{SENT[subject]}</h2>
        {!isUnknown && (
          <h2>
            {receiver} {seen === null && 'nothing'}
            {seen !== null && tokens !== null && <small className="muted">{formatTokens(tokens)}</small>}
          </h2>
        )}
      </div>
      {seen === null || isUnknown ? (
        <pre className="scroll padded" tabIndex={0} role="group" aria-label={SENT[subject]}>
          {sent}
        </pre>
      ) : (
        <JsonDiff label="What the server sends and the model gets" before={sent} after={seen} />
      )}
    </section>
  );
}
