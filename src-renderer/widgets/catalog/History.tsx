import type { CallView } from '@shared/api/calls';
import { clip, formatDuration } from '@shared/format';
import { History as HistoryIcon, Undo2 } from 'lucide-react';
import { type ReactNode, useId, useRef, useState } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { CallState } from '../result/CallState';
import { useSession } from '../../core/session-context';
import { Button, IconButton } from '../../ui/Button';
import type { Calls } from './use-calls';

function Summary({ call }: { call: CallView }): ReactNode {
  const session = useSession();
  const { data: args } = useEngine('callArguments', { session: session.id, seq: call.seq });
  return (
    <>
      <span className="row">
        <CallState call={call} />
        <span className="muted">
          #{call.seq} · {new Date(Date.parse(session.started) + call.t).toLocaleTimeString()}
          {call.duration !== undefined && ` · ${formatDuration(call.duration)}`}
          {call.fromView && ' · from the view'}
        </span>
      </span>
      {args !== undefined && <span className="mono truncate">{clip(args, 200)}</span>}
    </>
  );
}

export function History({ calls, onReuse }: { calls: Calls; onReuse?: (args: string) => void }): ReactNode {
  const { id: session } = useSession();
  const id = useId();
  const popover = useRef<HTMLUListElement>(null);
  const [open, setOpen] = useState(false);
  if (calls.all.length === 0) return null;

  const show = (seq: number): void => {
    calls.show(seq);
    popover.current?.hidePopover();
  };
  const reuse = async (seq: number): Promise<void> => {
    show(seq);
    onReuse?.((await engine.callArguments({ session, seq })) ?? '{}');
  };
  return (
    <>
      <Button
        variant="quiet"
        icon={HistoryIcon}
        className="history-button"
        popoverTarget={id}
        title="History"
        aria-label={`History: ${calls.all.length}`}
      >
        {calls.all.length}
      </Button>
      <ul
        ref={popover}
        id={id}
        popover="auto"
        aria-label="History"
        className="history"
        onBeforeToggle={(event) => setOpen(event.newState === 'open')}
      >
        {open &&
          calls.all.map((call) => (
            <li key={call.seq} className="row" aria-current={call === calls.shown}>
              <button type="button" className="grow" onClick={() => show(call.seq)}>
                <Summary call={call} />
              </button>
              {onReuse && (
                <IconButton
                  icon={Undo2}
                  label="Put these arguments in the form"
                  onClick={() => attempt(reuse(call.seq))}
                />
              )}
            </li>
          ))}
      </ul>
    </>
  );
}
