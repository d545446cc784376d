import type { CallView } from '@shared/api/calls';
import type { ValueRow } from '@shared/api/tests';
import { messageOf, plural } from '@shared/format';
import { visible } from '@shared/visible';
import { Check, Plus } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { engine } from '../../core/engine';
import { useSession } from '../../core/session-context';
import type { ResultViewSlot } from '../../core/slots';
import { useEngine } from '../../core/use-engine';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { useOneTabStop } from '../../ui/use-one-tab-stop';
import { SaveTestDialog } from './SaveTestDialog';
import { type Assertion, changeTests, testsOf, useTests } from './store';

const idOf = ({ path }: Pick<ValueRow, 'path'>): string => JSON.stringify(path);
const fileName = (path: string): string => path.split(/[\\/]/).at(-1) ?? '';

function showIfClicked(line: HTMLElement | null): void {
  if (line?.parentElement?.matches(':focus-within')) line.scrollIntoView({ block: 'nearest' });
}

interface ValueProps {
  row: ValueRow;
  assertion?: Assertion;
  problem?: string;
  onClick: () => void;
}

function Value({ row: { path, kind, text }, assertion, problem, onClick }: ValueProps): ReactNode {
  const key = path.at(-1);
  const depth = Math.max(0, path.length - (path[0] === 'result' ? 2 : 1));
  const colour = kind !== 'leaf' ? 'muted' : text.startsWith('"') ? 'json-string' : 'json-literal';
  return (
    <li style={{ paddingLeft: Math.min(depth, 12) * 12 }}>
      <button type="button" className="row mono" aria-pressed={assertion !== undefined} onClick={onClick}>
        {assertion ? <Check className="tone-accent" /> : <Plus className="muted" />}
        <span className="truncate">
          <span className="json-key">{typeof key === 'number' ? `[${key}]` : visible(key ?? '')}</span>{' '}
          <span className={colour}>{visible(text)}</span>
        </span>
      </button>
      {assertion && (
        <p className="mono muted" role="status" ref={showIfClicked}>
          {assertion.line && `Line ${assertion.line}: `}
          {assertion.text}
        </p>
      )}
      {problem && (
        <p className="tone-error" role="alert" ref={showIfClicked}>
          {problem}
        </p>
      )}
    </li>
  );
}

function AssertView({ call: { seq } }: { call: CallView }): ReactNode {
  const { id: session } = useSession();
  const { assertions } = useTests(session);
  const { data, error } = useEngine('responseValues', { session, seq }, { topic: 'tests' });
  const [problem, setProblem] = useState<{ id: string; message: string }>();
  const [isSaving, setSaving] = useState(false);
  const oneTabStop = useOneTabStop();
  // Clicks take turns, since each edits the file that the one before left.
  const turns = useRef(Promise.resolve());
  if (!data) return error && <Notice tone="warning">{error}</Notice>;

  const toggle = async (row: ValueRow, all: Assertion[]): Promise<Assertion[]> => {
    const made = all.find((each) => each.seq === seq && idOf(each) === idOf(row));
    if (!made)
      return [
        ...all,
        { seq, path: row.path, ...(await engine.assertValue({ session, seq, path: row.path })) },
      ];
    if (made.file && made !== all.findLast(({ file }) => file === made.file))
      throw new Error('The file has later edits. Remove this one in the Tests view.');
    if (made.file) await engine.undoAssertion({ session, seq });
    return all.filter((each) => each !== made);
  };
  const onClick = (row: ValueRow): void => {
    setProblem(undefined);
    turns.current = turns.current
      .then(() => toggle(row, testsOf(session).assertions))
      .then(
        (next) => changeTests(session, { assertions: next }),
        (thrown: unknown) => setProblem({ id: idOf(row), message: messageOf(thrown) }),
      );
  };

  const own = new Map(assertions.filter((each) => each.seq === seq).map((each) => [idOf(each), each]));
  const waiting = assertions.filter(({ file }) => !file).length;
  return (
    <>
      <div className="row assert-hint">
        {data.step ? (
          <p className="muted grow" title={data.step.file}>
            Click a value to assert it in “{data.step.test}” of {fileName(data.step.file)}.
          </p>
        ) : (
          <>
            <p className="muted grow">
              {waiting > 0 ? `${plural(waiting, 'assertion')} to save.` : 'Click a value to assert it.'}
            </p>
            <Button onClick={() => setSaving(true)}>Save as test…</Button>
          </>
        )}
      </div>
      <ul className="assert-values" aria-label="Values" {...oneTabStop}>
        {data.rows.map((row) => (
          <Value
            key={idOf(row)}
            row={row}
            assertion={own.get(idOf(row))}
            problem={problem?.id === idOf(row) ? problem.message : undefined}
            onClick={() => onClick(row)}
          />
        ))}
      </ul>
      {data.omitted > 0 && <p className="muted">{plural(data.omitted, 'more value')} not shown.</p>}
      {isSaving && <SaveTestDialog seq={seq} onClose={() => setSaving(false)} />}
    </>
  );
}

export const ASSERT_VIEW: ResultViewSlot = {
  id: 'assert',
  label: 'Assert',
  useApplies: ({ method }) => ['tools/call', 'resources/read', 'prompts/get'].includes(method),
  View: AssertView,
};
