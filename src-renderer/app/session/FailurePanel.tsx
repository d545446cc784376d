import type { Failure } from '@shared/records';
import { exceptionLine } from '@shared/stack-trace';
import { visible } from '@shared/visible';
import { ChevronDown, ChevronUp, CircleAlert, Copy, Wrench } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { Diagnosis, SettingsFix } from '../../features/findings/Diagnosis';
import { Button, IconButton } from '../../ui/Button';
import { useSession } from '../../core/session-context';

/** Stays until the next attempt. It is kept low, since the form and the log below are evidence too. */
export function FailurePanel({ failure }: { failure: Failure }): ReactNode {
  const { message, evidence = [], advice, fix } = failure;
  const { id, live, peer } = useSession();
  const [expanded, setExpanded] = useState(true);
  const exception = failure.stage === 'exit' ? exceptionLine(evidence) : undefined;
  // Of a server that has exited, the first lines are the least likely to say why.
  const telling = evidence.findLastIndex((line) => !exception || line.includes(exception));
  const start = failure.stage !== 'exit' ? 0 : telling === -1 ? evidence.length - 1 : telling;
  const report = [message, ...evidence, advice].filter(Boolean).join('\n');
  return (
    <section className={peer ? 'failure-panel compact' : 'failure-panel'} aria-label="Failure">
      <div className="row">
        <CircleAlert className="tone-error" />
        <p role="alert" className="grow strip-text">
          <strong className="tone-error">{exception ? visible(exception) : message}</strong>{' '}
          {exception && `· ${message} `}
          {expanded && advice}
        </p>
        {live && fix && (
          <Button variant="primary" icon={Wrench} onClick={() => attempt(engine.applyFix({ session: id }))}>
            {fix.label}
          </Button>
        )}
        {live && !fix && <SettingsFix failure={failure} />}
        <IconButton
          icon={Copy}
          label="Copy the failure"
          onClick={() => attempt(engine.copyText({ text: report }))}
        />
        <IconButton
          icon={expanded ? ChevronUp : ChevronDown}
          label="Failure details"
          aria-expanded={expanded}
          onClick={() => setExpanded(!expanded)}
        />
      </div>
      {expanded && <Diagnosis failure={failure} />}
      {expanded && evidence.length > 0 && <Evidence lines={evidence} start={start} />}
    </section>
  );
}

/** Scrolled so that the line at `start` comes first. */
function Evidence({ lines, start }: { lines: string[]; start: number }): ReactNode {
  const box = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    const line = box.current?.children[start] as HTMLElement | undefined;
    box.current?.scrollTo({ top: line?.offsetTop });
  }, [start]);
  return (
    <pre ref={box} tabIndex={0} role="group" aria-label="Evidence">
      {lines.map((line, position) => (
        <span key={position}>
          {visible(line, '\n\t')}
          {position < lines.length - 1 && '\n'}
        </span>
      ))}
    </pre>
  );
}
