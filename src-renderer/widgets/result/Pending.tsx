import type { CallView } from '@shared/api/calls';
import { clip } from '@shared/format';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCommand } from '../../core/use-command';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useSession } from '../../core/session-context';
import { Button } from '../../ui/Button';
import { useNow } from '../../ui/use-now';

function Clock({ call }: { call: CallView }): ReactNode {
  const now = useNow();
  const sent = Date.parse(useSession().started) + call.t;
  return (
    <p className="muted result-clock">
      Waited {Math.max(0, Math.floor((now - sent) / 1000))} s
      {call.deadline !== undefined && (
        <>
          {' · '}
          <span>times out in {Math.max(0, Math.round((call.deadline - now) / 1000))} s</span>
        </>
      )}
    </p>
  );
}

/** `onCancel` runs before the button goes away, so that the focus can be moved. */
export function Pending({ call, onCancel }: { call: CallView; onCancel: () => void }): ReactNode {
  const { id: session, live } = useSession();
  const { progress, task } = call;
  const cancel = (): void => {
    onCancel();
    attempt(engine.cancel({ session, seq: call.seq }));
  };
  useCommand('cancelCall', live && cancel);
  return (
    <>
      {task && (
        <p>
          The task is <strong>{clip(task.status, 80)}</strong>
          {task.statusMessage ? `: ${clip(task.statusMessage, 2000)}` : '.'}
        </p>
      )}
      {(live || progress?.total !== undefined) && (
        <progress
          aria-label="Progress"
          {...(progress?.total ? { value: progress.progress, max: progress.total } : {})}
        />
      )}
      {progress && (
        <p>
          {progress.progress}
          {progress.total !== undefined && ` of ${progress.total}`}
          {progress.message && ` · ${clip(progress.message, 2000)}`}
        </p>
      )}
      {live ? (
        <div className="row">
          <div className="grow">
            <Clock call={call} />
          </div>
          <Button icon={X} onClick={cancel}>
            Cancel call
          </Button>
        </div>
      ) : (
        <p className="muted">No response up to this point.</p>
      )}
    </>
  );
}
