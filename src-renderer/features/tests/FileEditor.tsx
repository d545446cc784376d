import type { TestFileView, TestProgress } from '@shared/api/tests';
import { type ReactNode, useEffect, useMemo } from 'react';
import { shortcutOf } from '../../core/keys';
import { attempt } from '../../core/problems';
import { useSession } from '../../core/session-context';
import { useCommand } from '../../core/use-command';
import { useEngine } from '../../core/use-engine';
import { Button } from '../../ui/Button';
import { Empty } from '../../ui/Empty';
import { Notice } from '../../ui/Notice';
import { useSettled } from '../../ui/use-settled';
import { JsonEditor } from '../../widgets/editor/JsonEditor';
import { lineMarks } from '../../widgets/editor/marks';
import { isUnsaved, saveDraft, setDraft, useDrafts } from './drafts';
import { changeTests, useTests } from './store';

export function FileEditor({
  file: { path, name },
  ran,
}: {
  file: TestFileView;
  ran: TestProgress[];
}): ReactNode {
  const { id: session } = useSession();
  const { place } = useTests(session);
  const { data: stored, error } = useEngine('testFileText', { session, file: path }, { topic: 'tests' });
  const draft = useDrafts((drafts) => drafts[path]);
  const unsaved = isUnsaved(draft);
  const text = stored === undefined ? undefined : (draft?.text ?? stored);
  const settled = useSettled(text, 250);
  const { data: problems } = useEngine(
    'testFileProblems',
    settled === undefined ? undefined : { text: settled },
    {
      keepPrevious: true,
    },
  );
  // A saved draft stays until the file's text has caught up, so that the caret does not jump.
  useEffect(() => {
    const kept = useDrafts.getState()[path];
    if (stored !== undefined && kept && (!isUnsaved(kept) || kept.text === stored)) setDraft(path);
  }, [path, stored]);
  const marks = useMemo(() => {
    const current = unsaved ? [] : ran.filter(({ stale }) => !stale);
    const failures = current.flatMap((test) => [test, ...test.steps].flatMap((each) => each.failures));
    return lineMarks(text ?? '', [...(problems ?? []), ...failures]);
  }, [text, unsaved, ran, problems]);
  const save = unsaved && (() => attempt(saveDraft(session, path)));
  useCommand('saveCall', save);

  if (text === undefined || stored === undefined)
    return error && <Empty title="It cannot be read">{error}</Empty>;
  const [problem] = problems ?? [];
  return (
    <div className="pane">
      <div className="row tests-heading">
        <span className="mono truncate grow" title={path}>
          {name}
        </span>
        <Button variant="quiet" aria-disabled={!unsaved} onClick={() => unsaved && setDraft(path)}>
          Revert
        </Button>
        <Button title={shortcutOf('saveCall')} aria-disabled={!unsaved} onClick={save || undefined}>
          Save
        </Button>
      </div>
      {unsaved && stored !== draft.base && stored !== draft.replaced && (
        <div className="tests-strip" role="alert">
          <Notice tone="warning" title="The file has changed since you began this edit">
            <div className="row">
              <Button onClick={() => attempt(saveDraft(session, path, stored))}>Overwrite it</Button>
              <Button onClick={() => setDraft(path)}>Discard my edit</Button>
            </div>
          </Notice>
        </div>
      )}
      <JsonEditor
        label={`Text of ${name}`}
        language="yaml"
        value={text}
        marks={marks}
        place={place}
        onChange={(typed) => setDraft(path, { base: stored, ...draft, text: typed })}
      />
      <div role="status" aria-label="Mistakes in the file">
        {problem && (
          <button
            type="button"
            className="tests-mistake tone-error"
            onClick={() => changeTests(session, { place: { line: problem.line ?? 1 } })}
          >
            Line {problem.line ?? 1}: {problem.message}
          </button>
        )}
      </div>
    </div>
  );
}
