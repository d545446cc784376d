import type { TestChoice, TestFileView, TestRunView } from '@shared/api/tests';
import type { TestFileProblem } from '@shared/test-results';
import { Eye, Play, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useSession } from '../../core/session-context';
import { useCommand } from '../../core/use-command';
import { Button, IconButton } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { changeTests, showFile, useTests } from './store';

const MOST_PROBLEMS = 20;

interface RunControlsProps {
  files: TestFileView[];
  run?: TestRunView;
  /** Unset while nothing can be started. */
  start?: (choice: TestChoice) => void;
}

function Problems({ problems, files }: { problems: TestFileProblem[]; files: TestFileView[] }): ReactNode {
  const { id: session, live, label } = useSession();
  const { target } = useTests(session);
  const isAboutServer = problems.some(({ message }) => /is not set|There is no server/.test(message));
  return (
    <div className="tests-strip" role="alert" tabIndex={0}>
      <Notice tone="error" title="Nothing was run">
        {problems.slice(0, MOST_PROBLEMS).map(({ file, line, message }, position) => (
          <p key={position}>
            {file && (
              <button type="button" className="link mono" onClick={() => showFile(session, file, line)}>
                {files.find(({ path }) => path === file)?.name ?? file}
                {line && `:${line}`}
              </button>
            )}{' '}
            {message}
          </p>
        ))}
        {isAboutServer && live && !target.here && (
          <button
            type="button"
            className="link"
            onClick={() => changeTests(session, { target: { ...target, here: true } })}
          >
            Use {label}, with its settings, in place of each file’s server
          </button>
        )}
      </Notice>
    </div>
  );
}

export function RunControls({ files, run, start }: RunControlsProps): ReactNode {
  const { id: session, live, label } = useSession();
  const { target } = useTests(session);
  const { state = 'idle', watch = false, problems = [] } = run ?? {};
  const environments = new Set(
    [...files.flatMap((file) => file.environments), target.environment ?? []].flat(),
  );
  const aim = (change: typeof target): void => changeTests(session, { target: { ...target, ...change } });
  const stop = state !== 'idle' && (() => attempt(engine.stopTests({ session })));
  useCommand('runTests', start && (() => start({})));
  useCommand('cancelCall', stop);
  return (
    <>
      <div className="toolbar tests-toolbar">
        {/* `disabled` would drop the focus. */}
        <Button variant="primary" icon={Play} aria-disabled={!start} onClick={() => start?.({})}>
          Run all
        </Button>
        <IconButton
          icon={Square}
          label={state === 'stopping' ? 'Skip the cleanup' : 'Stop the tests'}
          aria-disabled={!stop}
          onClick={stop || undefined}
        />
        {live && (
          <select
            className="input tests-choice"
            aria-label="Run on"
            value={target.here ? 'here' : 'own'}
            onChange={(event) => aim({ here: event.target.value === 'here' })}
          >
            <option value="own">On each file’s server</option>
            <option value="here">On {label}</option>
          </select>
        )}
        {environments.size > 0 && (
          <select
            className="input tests-choice"
            aria-label="Environment"
            value={target.environment ?? ''}
            onChange={(event) => aim({ environment: event.target.value || undefined })}
          >
            <option value="">No environment</option>
            {[...environments].map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        )}
        <span role="status" aria-label="Tests" className="grow truncate">
          {state === 'stopping' ? 'Stopping after the cleanup' : run?.summary}
        </span>
        <Button
          icon={Eye}
          title="Repeat the last run when a test file or the server’s code changes"
          aria-pressed={watch}
          onClick={() => attempt(engine.watchTests({ session, on: !watch }))}
        >
          Run on a change
        </Button>
      </div>
      {problems.length > 0 && <Problems problems={problems} files={files} />}
    </>
  );
}
