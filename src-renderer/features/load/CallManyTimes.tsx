import { messageOf } from '@shared/format';
import { Gauge } from 'lucide-react';
import { type FormEvent, type ReactNode, useEffect, useId, useState } from 'react';
import { engine } from '../../core/engine';
import { goTo } from '../../core/navigation';
import { attempt } from '../../core/problems';
import { useSession } from '../../core/session-context';
import { useCommand } from '../../core/use-command';
import { useEngine } from '../../core/use-engine';
import { Button, IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Notice, Problem } from '../../ui/Notice';
import { LoadResult } from './LoadResult';
import { type Amounts, numbersOf, PlanFields } from './PlanFields';
import './load.css';

interface LoadDialogProps {
  tool: string;
  args: string;
  onArgs: (args: string) => void;
  amounts: Amounts;
  onAmounts: (amounts: Amounts) => void;
  onClose: () => void;
}

function LoadDialog({ tool, args, onArgs, amounts, onAmounts, onClose }: LoadDialogProps): ReactNode {
  const { id: session } = useSession();
  const [formId, argsId, hintId] = [useId(), useId(), useId()];
  const [problem, setProblem] = useState<string>();
  const { data: tools } = useEngine('list', { session, kind: 'tools' }, { topic: `lists:${session}` });
  const { data: latest } = useEngine('load', { session }, { topic: `calls:${session}` });
  const view = latest?.tool === tool ? latest : undefined;
  const running = view !== undefined && !view.report;
  const { data: asked } = useEngine('inputRequests', running ? { session } : undefined, {
    topic: `calls:${session}`,
  });
  const mayChange = tools !== undefined && !tools.items.find(({ key }) => key === tool)?.readOnly;
  // Nothing goes on calling out of sight.
  useEffect(() => () => void engine.stopLoad({ session }).catch(() => {}), [session]);

  const start = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    if (running) return;
    const confirmed = new FormData(event.currentTarget).has('confirmed');
    setProblem(undefined);
    engine
      .startLoad({ session, tool, args: args.trim() || '{}', ...numbersOf(amounts), confirmed })
      .catch((error: unknown) => setProblem(messageOf(error)));
  };
  const showFrame = (frame: number): void => {
    onClose();
    goTo(session, { frame });
  };
  const footer = (
    <>
      <Button aria-disabled={!running} onClick={() => running && attempt(engine.stopLoad({ session }))}>
        Stop
      </Button>
      <Button type="submit" form={formId} variant="primary" aria-disabled={running}>
        Start
      </Button>
    </>
  );
  return (
    <Dialog title={`Call ${tool} many times`} onClose={onClose} footer={footer} wide>
      <form id={formId} className="stack" onSubmit={start}>
        <PlanFields amounts={amounts} onChange={onAmounts} />
        <div className="load-field">
          <label htmlFor={argsId}>Arguments</label>
          <textarea
            id={argsId}
            className="input mono"
            aria-describedby={hintId}
            placeholder="{}"
            spellCheck={false}
            value={args}
            onChange={(event) => onArgs(event.target.value)}
          />
          <p id={hintId} className="muted">
            To vary them, write <code>{'"${n}"'}</code> for the call’s number, or <code>{'"${uuid}"'}</code>{' '}
            for a new UUID. Both work inside a longer string too.
          </p>
        </div>
        {mayChange && (
          <Notice
            tone="warning"
            title="This tool is not marked read-only, so each call may change something."
          >
            <label className="row">
              <input type="checkbox" name="confirmed" required />
              Call it anyway
            </label>
          </Notice>
        )}
        <Problem text={problem} />
      </form>
      <LoadResult view={view} onShowFrame={showFrame} />
      {asked !== undefined && asked.length > 0 && (
        <Notice tone="warning" title="The server asks for input, and its calls wait for that.">
          Stop the run. On the command line, <code>wirelens load</code> declines such requests.
        </Notice>
      )}
    </Dialog>
  );
}

export function CallManyTimes({ tool, args }: { tool: string; args: string }): ReactNode {
  const [open, setOpen] = useState(false);
  // Kept here, so that they outlast a look at a frame. A change in the form replaces the edited arguments.
  const [amounts, setAmounts] = useState<Amounts>({});
  const [edited, setEdited] = useState<{ from: string; args: string }>();
  useCommand('callManyTimes', () => setOpen(true));
  return (
    <>
      <IconButton
        icon={Gauge}
        label="Load test: call many times"
        caption="Call many times"
        onClick={() => setOpen(true)}
      />
      {open && (
        <LoadDialog
          tool={tool}
          args={edited?.from === args ? edited.args : args}
          onArgs={(text) => setEdited({ from: args, args: text })}
          amounts={amounts}
          onAmounts={setAmounts}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}
