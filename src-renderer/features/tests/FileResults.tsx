import type { TestChoice, TestFileView, TestProgress } from '@shared/api/tests';
import { formatDuration, plural } from '@shared/format';
import {
  coverageLines,
  type TestCoverage,
  type TestFailure,
  type TestStepResult,
} from '@shared/test-results';
import { visible } from '@shared/visible';
import { ChevronDown, ChevronRight, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { shortcutOf } from '../../core/keys';
import { useSession } from '../../core/session-context';
import { useCommand } from '../../core/use-command';
import { Button, IconButton } from '../../ui/Button';
import { Facts } from '../../ui/Facts';
import { hasFailed, RunFrameLink, StatusMark } from './status';
import { changeTests } from './store';

/** A longer test shows only the steps that failed. */
const MOST_STEPS = 200;

const useShowLine = (): ((line: number) => void) => {
  const { id: session } = useSession();
  return (line) => changeTests(session, { place: { line } });
};
const quoted = (text?: string): ReactNode => text && <pre>{visible(text, '\t\n')}</pre>;

function Failure({
  failure,
  stderr,
  recording,
}: {
  failure: TestFailure;
  stderr?: string[];
  recording?: string;
}): ReactNode {
  const { line, message, expected, actual, advice, seq } = failure;
  const showLine = useShowLine();
  return (
    <div className="stack test-failure">
      <strong>{visible(message)}</strong>
      <Facts
        facts={[
          ['Expected', quoted(expected)],
          ['Actual', quoted(actual)],
          ['Fix', advice],
          ['stderr', quoted(stderr?.join('\n') || undefined)],
        ]}
      />
      <div className="row">
        {recording && <RunFrameLink recording={recording} seq={seq} />}
        <button type="button" className="link" onClick={() => showLine(line)}>
          Go to line {line}
        </button>
      </div>
    </div>
  );
}

function Step({ step, recording }: { step: TestStepResult; recording?: string }): ReactNode {
  const { line, title, cleanup, status, skipReason, durationMs, seq, failures, stderr } = step;
  const showLine = useShowLine();
  return (
    <li>
      <div className="row test-step">
        <StatusMark status={status} />
        <button
          type="button"
          className="mono truncate grow"
          title={`Go to line ${line}`}
          onClick={() => showLine(line)}
        >
          {cleanup && <span className="muted">cleanup, </span>}
          {visible(title)}
        </button>
        {durationMs !== undefined && <span className="muted">{formatDuration(durationMs)}</span>}
        {recording && seq !== undefined && <RunFrameLink recording={recording} seq={seq} short />}
      </div>
      {cleanup && skipReason && <p className="muted test-skipped">Not sent. {skipReason}</p>}
      {failures.map((failure, position) => (
        <Failure
          key={position}
          failure={failure}
          recording={recording}
          stderr={position === failures.length - 1 ? stderr : undefined}
        />
      ))}
    </li>
  );
}

interface TestProps {
  test: TestFileView['tests'][number];
  ran?: TestProgress;
  isOnly: boolean;
  start?: () => void;
}

function Test({ test: { name, line }, ran, isOnly, start }: TestProps): ReactNode {
  const showLine = useShowLine();
  const [toggled, setToggled] = useState<boolean>();
  const isOpen = toggled ?? (isOnly || (ran !== undefined && hasFailed(ran)));
  const { steps = [], failures = [], connectionFailure, recording, durationMs } = ran ?? {};
  const shown = steps.length > MOST_STEPS ? steps.filter(hasFailed) : steps;
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <li>
      <div className="row test-name">
        <button
          type="button"
          className="row grow"
          aria-expanded={ran && isOpen}
          onClick={() => {
            if (ran) setToggled(!isOpen);
            showLine(line);
          }}
        >
          <Chevron className="muted" visibility={ran ? undefined : 'hidden'} />
          <StatusMark status={ran?.status} />
          <span className="truncate" title={name}>
            {visible(name)}
          </span>
        </button>
        {durationMs !== undefined && <span className="muted">{formatDuration(durationMs)}</span>}
        <IconButton icon={Play} label={`Run “${name}”`} aria-disabled={!start} onClick={start} />
      </div>
      {ran && isOpen && (
        <div className="test-body">
          {connectionFailure && (
            <Failure
              failure={{ ...connectionFailure, line }}
              stderr={connectionFailure.evidence}
              recording={recording}
            />
          )}
          {failures.map((failure, position) => (
            <Failure key={position} failure={failure} recording={recording} />
          ))}
          <ol>
            {shown.map((step, position) => (
              <Step key={position} step={step} recording={recording} />
            ))}
          </ol>
          {shown.length < steps.length && (
            <p className="muted">
              {plural(steps.length - shown.length, 'other step')} passed or did not run.
            </p>
          )}
        </div>
      )}
    </li>
  );
}

interface FileResultsProps {
  file: TestFileView;
  ran: TestProgress[];
  coverage?: TestCoverage;
  start?: (choice: TestChoice) => void;
}

export function FileResults({
  file: { path, tests, problems },
  ran,
  coverage,
  start,
}: FileResultsProps): ReactNode {
  const runFile = start && (() => start({ file: path }));
  useCommand('send', runFile);
  const byPosition = new Map(ran.map((test) => [test.position, test]));
  return (
    <section className="pane" aria-label="Tests of the file">
      <div className="row tests-heading">
        <span className="muted truncate grow">
          {ran.some(({ stale }) => stale)
            ? 'The file has changed since this run'
            : problems.length === 0 && plural(tests.length, 'test')}
        </span>
        <Button icon={Play} title={shortcutOf('send')} aria-disabled={!runFile} onClick={runFile}>
          Run file
        </Button>
      </div>
      <div className="scroll test-results" tabIndex={0}>
        {problems.length > 0 && (
          <p className="muted">Its tests are listed once it is saved without a mistake.</p>
        )}
        <ul>
          {tests.map((test, position) => (
            <Test
              key={position}
              test={test}
              ran={byPosition.get(position)}
              isOnly={tests.length === 1}
              start={start && (() => start({ file: path, position }))}
            />
          ))}
        </ul>
        {coverage && (
          <div className="muted test-coverage">
            <h2>Coverage of the last run</h2>
            {coverageLines(coverage).map((line) => (
              <p key={line}>{visible(line)}</p>
            ))}
          </div>
        )}
      </div>
    </section>
  );
}
