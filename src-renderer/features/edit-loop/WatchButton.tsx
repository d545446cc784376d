import './edit-loop.css';
import type { LoopView } from '@shared/api/edit-loop';
import { Eye, TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCommand } from '../../core/use-command';
import { engine } from '../../core/engine';
import { useProblem } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { AskDialog } from '../../ui/AskDialog';
import { IconButton } from '../../ui/Button';
import { Notice } from '../../ui/Notice';

function Choice({ name, on, children }: { name: string; on: boolean; children: ReactNode }): ReactNode {
  return (
    <label className="row">
      <input type="checkbox" name={name} defaultChecked={on} />
      {children}
    </label>
  );
}

function LoopDialog({ loop, onClose }: { loop: LoopView; onClose: () => void }): ReactNode {
  const { id: session, name } = useSession();
  const save = (fields: FormData): Promise<void> =>
    engine.changeEditLoop({
      session,
      watch: fields.has('watch'),
      paths: String(fields.get('paths') ?? '')
        .split('\n')
        .flatMap((line) => line.trim().replace(/^"(.*)"$/, '$1') || []),
      rerun: fields.has('rerun'),
      trusted: fields.has('distrust') ? [] : undefined,
    });
  return (
    <AskDialog title={`While you edit ${name}`} action="Save" onAgree={save} onClose={onClose}>
      {loop.problem && <Notice tone="warning">{loop.problem}</Notice>}
      {loop.canWatch ? (
        <>
          <Choice name="watch" on={loop.watch}>
            Restart when its files change
          </Choice>
          <div className="stack loop-detail">
            <textarea
              className="input mono"
              name="paths"
              aria-label="Files and folders to watch"
              placeholder={loop.guessedPath}
              spellCheck={false}
              defaultValue={loop.paths.join('\n')}
            />
            <p className="muted">
              One file or folder to a line. In a folder only code counts, not data or dependencies.
            </p>
          </div>
        </>
      ) : (
        <p className="muted">
          Wirelens does not start this server, so it cannot restart it when its files change.
        </p>
      )}
      <Choice name="rerun" on={loop.rerun}>
        Run the last call again after each restart
      </Choice>
      {loop.trusted.length > 0 && (
        <Choice name="distrust" on={false}>
          <span className="truncate">Ask again before calling {loop.trusted.join(', ')}</span>
        </Choice>
      )}
    </AskDialog>
  );
}

export function WatchButton(): ReactNode {
  const { data: loop, error } = useEngine('editLoop', { session: useSession().id }, { topic: 'servers' });
  const [open, setOpen] = useState(false);
  const show = (): void => (error ? useProblem.setState({ message: error }) : setOpen(true));
  useCommand('watchFiles', show);
  const problem = error ?? loop?.problem;
  return (
    <>
      <IconButton
        icon={problem ? TriangleAlert : Eye}
        label="Watch files"
        title={
          problem ??
          (loop?.watching ? 'Restarts when its files change' : 'Watch files, and run the last call again')
        }
        className={problem ? 'loop-problem' : ''}
        aria-pressed={loop?.watching === true}
        onClick={show}
      />
      {open && loop && <LoopDialog loop={loop} onClose={() => setOpen(false)} />}
    </>
  );
}
