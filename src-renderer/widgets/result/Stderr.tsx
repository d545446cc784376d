import type { CallView } from '@shared/api/calls';
import { formatCount, plural } from '@shared/format';
import { exceptionLine } from '@shared/stack-trace';
import { visible } from '@shared/visible';
import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useSession } from '../../core/session-context';
import { useEngine } from '../../core/use-engine';
import { IconButton } from '../../ui/Button';

/** What the server wrote to stderr during a call, under the exception's line if the call failed. */
export function Stderr({ call }: { call: CallView }): ReactNode {
  const { id: session } = useSession();
  const { data } = useEngine('callStderr', { session, seq: call.seq }, { topic: `log:${session}` });
  if (!data?.lines.length) return undefined;
  const { lines, omitted } = data;
  const text = lines.join('\n');
  const exception = call.outcome === 'ok' || call.outcome === 'pending' ? undefined : exceptionLine(lines);
  return (
    <div role="group" aria-label="stderr" className="block result-stderr">
      <div className="row block-heading">
        <span className="muted truncate grow">
          stderr · {omitted > 0 && `the last ${formatCount(lines.length)} of `}
          {plural(lines.length + omitted, 'line')}
        </span>
        <span className="part-actions">
          <IconButton icon={Copy} label="Copy stderr" onClick={() => attempt(engine.copyText({ text }))} />
        </span>
      </div>
      {exception && <strong className="tone-error">{visible(exception)}</strong>}
      <pre>{visible(text, '\n\t')}</pre>
    </div>
  );
}
