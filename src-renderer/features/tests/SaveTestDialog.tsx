import type { PlannedStep } from '@shared/api/replay';
import { plural } from '@shared/format';
import { TEST_FILE_EXTENSION } from '@shared/test-results';
import { type ReactNode, useId, useState } from 'react';
import { engine } from '../../core/engine';
import { useSession } from '../../core/session-context';
import { useEngine } from '../../core/use-engine';
import { AskDialog } from '../../ui/AskDialog';
import { Dialog } from '../../ui/Dialog';
import { useSettled } from '../../ui/use-settled';
import type { Mark } from '../../widgets/catalog/entries';
import { RowList } from '../../widgets/catalog/RowList';
import { JsonEditor } from '../../widgets/editor/JsonEditor';
import { FolderDialog } from './FolderDialog';
import { changeTests, showFile, useTests } from './store';

interface SaveTestProps {
  /** The call to start with. Without one, every call is chosen. */
  seq?: number;
  onClose: () => void;
}

function SaveForm({ calls, seq, onClose }: SaveTestProps & { calls: PlannedStep[] }): ReactNode {
  const { id: session, label } = useSession();
  const { assertions } = useTests(session);
  const { data: { folder = '', files = [] } = {} } = useEngine('testFolder', { session }, { topic: 'tests' });
  const all = calls.map((call) => call.seq);
  const waiting = assertions.filter(({ file }) => !file);
  const [seqs, setSeqs] = useState(seq === undefined ? all : [seq, ...waiting.map((each) => each.seq)]);
  const [selected, setSelected] = useState(String(seq ?? all[0]));
  const [name, setName] = useState('');
  const [file, setFile] = useState(label.replace(/[^\p{L}\p{N}]+/gu, '-').slice(0, 40) + TEST_FILE_EXTENSION);
  const [isMoving, setMoving] = useState(false);
  const filesId = useId();

  const picks = waiting.filter((each) => seqs.includes(each.seq));
  const typed = { name: useSettled(name, 250), file: useSettled(file, 250) };
  const { data: preview, error } = useEngine(
    'previewTest',
    { session, seqs, picks, ...typed },
    { topic: 'tests', keepPrevious: true },
  );
  const marksOf = (id: string): Mark[] => {
    const count = picks.filter((each) => each.seq === Number(id)).length;
    if (count > 0) return [{ text: plural(count, 'assertion'), tone: 'accent' }];
    return !seqs.includes(Number(id)) && preview?.seqs.includes(Number(id))
      ? [{ text: 'comes along', tone: 'accent' }]
      : [];
  };
  const toggle = (call: number): void =>
    setSeqs(seqs.includes(call) ? seqs.filter((each) => each !== call) : [...seqs, call]);
  const save = async (): Promise<void> => {
    const saved = await engine.saveAsTest({ session, seqs, picks, name, file });
    changeTests(session, { assertions: assertions.filter((each) => !picks.includes(each)) });
    showFile(session, saved.file, saved.line);
  };

  return (
    <>
      <AskDialog
        title="Save as test"
        action={preview?.appends ? 'Add to the file' : 'Save'}
        wide
        onAgree={save}
        onClose={onClose}
      >
        <div className="save-test-fields">
          <label className="row">
            <span className="muted">Name</span>
            <input
              className="input grow"
              placeholder={preview?.name}
              value={name}
              onChange={({ target }) => setName(target.value)}
            />
          </label>
          <label className="row">
            <span className="muted">File</span>
            <input
              className="input mono grow"
              list={filesId}
              required
              spellCheck={false}
              value={file}
              onChange={({ target }) => setFile(target.value)}
            />
          </label>
          <button
            type="button"
            className="link truncate"
            title={folder}
            aria-label={`Folder: ${folder}`}
            onClick={() => setMoving(true)}
          >
            in {folder.split(/[\\/]/).slice(-2).join('/')}
          </button>
          <datalist id={filesId}>
            {files.map((each) => (
              <option key={each.path} value={each.name} />
            ))}
          </datalist>
        </div>
        <div className="save-test">
          <div className="pane">
            <label className="row tests-every">
              <input
                type="checkbox"
                checked={all.every((each) => seqs.includes(each))}
                onChange={({ target }) => setSeqs(target.checked ? all : [])}
              />
              Every listed call
            </label>
            <RowList
              label="Calls"
              rows={calls.map((call) => ({
                id: String(call.seq),
                name: `#${call.seq} ${call.name || call.method}`,
                detail: call.preview,
                marks: [],
              }))}
              selected={selected}
              onSelect={setSelected}
              moreMarks={marksOf}
              checks={{ has: (id) => seqs.includes(Number(id)), toggle: (id) => toggle(Number(id)) }}
            />
          </div>
          {error ? (
            <p className="padded muted">{seqs.length === 0 ? 'Choose a call.' : error}</p>
          ) : (
            <JsonEditor label="The test" language="yaml" value={preview?.text ?? ''} />
          )}
        </div>
        <p className="muted">
          A call that gave an id which a chosen one uses comes along. Ids and times are checked by their
          shape.
        </p>
      </AskDialog>
      {isMoving && <FolderDialog folder={folder} onClose={() => setMoving(false)} />}
    </>
  );
}

export function SaveTestDialog({ seq, onClose }: SaveTestProps): ReactNode {
  const { id: session } = useSession();
  const { data: calls, error } = useEngine('testCalls', { session, seq });
  if (!calls && !error) return undefined;
  if (calls?.length) return <SaveForm calls={calls} seq={seq} onClose={onClose} />;
  return (
    <Dialog title="Save as test" onClose={onClose}>
      <p>{error ?? 'A test is made of calls. Call a tool, read a resource or get a prompt first.'}</p>
    </Dialog>
  );
}
