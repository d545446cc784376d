import type { FuzzView } from '@shared/api/tests';
import { clip, plural } from '@shared/format';
import { FUZZ_INPUTS, type FuzzFailure, gapsOf, NOT_REPEATED } from '@shared/fuzz';
import { visible } from '@shared/visible';
import type { ReactNode } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useSession } from '../../core/session-context';
import { Facts } from '../../ui/Facts';
import { Notice } from '../../ui/Notice';
import { RunFrameLink } from './status';
import { showFile } from './store';

const LONGEST_ARGUMENTS = 600;
const argumentsOf = (json: string): ReactNode => <pre>{visible(clip(json, LONGEST_ARGUMENTS))}</pre>;

function Failure({
  failure,
  position,
  run,
}: {
  failure: FuzzFailure;
  position: number;
  run: FuzzView;
}): ReactNode {
  const { id: session } = useSession();
  const { tool, kind, rule, input, count, message, stderr, repeats, seq } = failure;
  const file = run.saved[position];
  return (
    <article className="stack test-failure">
      <h2>
        {visible(tool)}: {kind} {rule}{' '}
        <span className="muted">
          on {FUZZ_INPUTS[input]}, {plural(count, 'call')}
        </span>
      </h2>
      <Facts
        facts={[
          ['Arguments', argumentsOf(failure.arguments)],
          ['Message', visible(message, '\n')],
          ['stderr', stderr.length > 0 && <pre>{visible(stderr.join('\n'), '\t\n')}</pre>],
        ]}
      />
      {repeats === false && <p>{NOT_REPEATED}</p>}
      <div className="row">
        <RunFrameLink recording={run.report.recording} seq={seq} />
        {/* Until its tool is done, the arguments may still shrink. */}
        {run.progress?.tool.name !== tool && (
          <button
            type="button"
            className="link truncate"
            onClick={() =>
              file ? showFile(session, file) : attempt(engine.saveFuzzFailure({ session, position }))
            }
          >
            {file ? `Saved as ${file.split(/[\\/]/).at(-1)}` : 'Save as test'}
          </button>
        )}
      </div>
    </article>
  );
}

export function FuzzResults({ run }: { run: FuzzView }): ReactNode {
  const { failures, notes, tools, recording } = run.report;
  const ended = tools.filter(({ name }) => name !== run.progress?.tool.name);
  const incomplete = ended.filter((tool) => gapsOf(tool).length > 0);
  const hasCalled = tools.some(({ calls }) => calls > 0);
  return (
    <section className="pane" aria-label="Fuzzing report">
      <div className="scroll padded stack fuzz-results" tabIndex={0}>
        {run.problem && <Notice tone={hasCalled ? 'warning' : 'error'}>{run.problem}</Notice>}
        {failures.length === 0 && hasCalled && (
          <p className="muted">{run.state === 'ended' ? 'No call failed.' : 'No call has failed so far.'}</p>
        )}
        {failures.map((failure, position) => (
          <Failure key={position} failure={failure} position={position} run={run} />
        ))}
        {incomplete.length > 0 && <h2>Incomplete</h2>}
        {incomplete.map((tool) => (
          <p key={tool.name}>
            <code>{visible(tool.name)}</code> <span className="muted">{gapsOf(tool).join(' ')}</span>
          </p>
        ))}
        {notes.length > 0 && <h2>Notes</h2>}
        {notes.map((note, position) => (
          <div key={position}>
            <p>
              <code>{visible(note.tool)}</code> {note.message}{' '}
              <RunFrameLink recording={recording} seq={note.seq} short />
            </p>
            <div className="muted">{argumentsOf(note.arguments)}</div>
          </div>
        ))}
        {run.state === 'ended' && <RunFrameLink recording={recording} />}
      </div>
    </section>
  );
}
