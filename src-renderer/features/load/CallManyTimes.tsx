import { messageOf } from '@shared/format';
import { LOAD_DEFAULTS, LOAD_LIMITS } from '@shared/load';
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
import './load.css';

const FIELDS = [
  {
    name: 'seconds',
    label: 'For at most (s)',
    max: LOAD_LIMITS.seconds,
    defaultValue: LOAD_DEFAULTS.seconds,
  },
  { name: 'calls', label: 'Calls', max: LOAD_LIMITS.calls, placeholder: 'any number' },
  {
    name: 'concurrency',
    label: 'In flight',
    max: LOAD_LIMITS.concurrency,
    defaultValue: LOAD_DEFAULTS.concurrency,
  },
  { name: 'rate', label: 'Calls a second', max: LOAD_LIMITS.calls, placeholder: 'no limit' },
];

interface CallProps {
  tool: string;
  args: string;
}

function LoadDialog({ tool, args, onClose }: CallProps & { onClose: () => void }): ReactNode {
  const { id: session } = useSession();
  const formId = useId();
  const [problem, setProblem] = useState<string>();
  const { data: tools } = useEngine('list', { session, kind: 'tools' }, { topic: `lists:${session}` });
  const { data: latest } = useEngine('load', { session }, { topic: `calls:${session}` });
  const view = latest?.tool === tool ? latest : undefined;
  const running = view !== undefined && !view.report;
  const mayChange = tools !== undefined && !tools.items.find(({ key }) => key === tool)?.readOnly;
  // Nothing goes on calling out of sight.
  useEffect(() => () => void engine.stopLoad({ session }).catch(() => {}), [session]);

  const start = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    if (running) return;
    const fields = new FormData(event.currentTarget);
    const plan = Object.fromEntries(FIELDS.map(({ name }) => [name, Number(fields.get(name)) || undefined]));
    setProblem(undefined);
    engine
      .startLoad({ session, tool, args: args.trim() || '{}', ...plan, confirmed: fields.has('confirmed') })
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
        <div className="load-fields">
          {FIELDS.map(({ label, ...field }) => (
            <label key={field.name}>
              {label}
              <input className="input" type="number" min={1} {...field} />
            </label>
          ))}
        </div>
        <p className="muted">
          Each call has the form’s arguments. In them, <code>{'${n}'}</code> is the call’s number and{' '}
          <code>{'${uuid}'}</code> a new UUID.
        </p>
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
      {view && <LoadResult view={view} onShowFrame={showFrame} />}
    </Dialog>
  );
}

export function CallManyTimes(call: CallProps): ReactNode {
  const [open, setOpen] = useState(false);
  useCommand('callManyTimes', () => setOpen(true));
  return (
    <>
      <IconButton icon={Gauge} label="Load test" onClick={() => setOpen(true)} />
      {open && <LoadDialog {...call} onClose={() => setOpen(false)} />}
    </>
  );
}
