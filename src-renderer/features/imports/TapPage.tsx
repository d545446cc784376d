import { messageOf } from '@shared/format';
import { DIALECT_LABELS } from '@shared/hosts';
import { Cable, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { engine } from '../../core/engine';
import { useEngine } from '../../core/use-engine';
import { Button } from '../../ui/Button';
import { Empty } from '../../ui/Empty';
import { Notice, Problem } from '../../ui/Notice';

const LINE_CLASSES: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'muted' };

export function TapPage({ name }: { name: string }): ReactNode {
  const [login, setLogin] = useState(false);
  const [state, setState] = useState<{ backup?: string; problem?: string; busy?: boolean }>({});
  const { data: plan, error } = useEngine(
    'planHostTap',
    { name, login },
    { topic: 'servers', keepPrevious: true },
  );
  if (plan === undefined)
    return error ? <Problem text={error} /> : <Empty title="Reading its host’s file…" />;
  if (plan === null)
    return (
      <Empty icon={Cable} title="This server came from no host’s file">
        Import it from its host, and Wirelens can put a tap there that records all that the two say.
      </Empty>
    );

  const { file, undoes, bridges, diff, token } = plan;
  const host = plan.host === 'generic' ? 'its host' : DIALECT_LABELS[plan.host];
  const apply = (): void => {
    if (state.busy) return;
    setState({ busy: true });
    engine.applyHostTap({ name, login, token }).then(
      (backup) => setState({ backup }),
      (failure: unknown) => setState({ problem: messageOf(failure) }),
    );
  };
  return (
    <>
      {state.backup && (
        <div role="status">
          <Notice tone="info" title={`Done. Restart the server in ${host}.`}>
            <small>
              The file as it was: <code>{state.backup}</code>
            </small>
          </Notice>
        </div>
      )}
      <p className="imports-path">
        {undoes
          ? `${name} is tapped: its traffic with ${host} appears among your recordings. Undoing makes this change to `
          : `To record all that ${name} and ${host} say, Wirelens makes a backup and then this change to `}
        <code>{file}</code>
      </p>
      <pre className="imports-text" tabIndex={0} role="group" aria-label="Change">
        {diff.map((line, position) => (
          <span key={position} className={LINE_CLASSES[line[0] ?? '']}>
            {line}
          </span>
        ))}
      </pre>
      <Problem text={state.problem} />
      <div className="row">
        {bridges && (
          <label className="row">
            <input type="checkbox" checked={login} onChange={(event) => setLogin(event.target.checked)} />
            Reach it with Wirelens’s saved login
          </label>
        )}
        <span className="grow" />
        {/* A double click would undo its own first half. */}
        <Button
          variant={undoes ? undefined : 'primary'}
          icon={undoes ? Undo2 : Cable}
          onClick={({ detail }) => detail < 2 && apply()}
        >
          {undoes ? 'Undo the tap' : 'Change the file'}
        </Button>
      </div>
    </>
  );
}
