import type { TestChoice, TestFileView, TestProgress, TestRunView } from '@shared/api/tests';
import { formatCount, plural } from '@shared/format';
import { TEST_FILE_EXTENSION } from '@shared/test-results';
import { FlaskConical, FolderOpen, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useSession } from '../../core/session-context';
import { useCommand } from '../../core/use-command';
import { useEngine } from '../../core/use-engine';
import { Button, IconButton } from '../../ui/Button';
import { Empty } from '../../ui/Empty';
import { Notice } from '../../ui/Notice';
import { Split } from '../../ui/Split';
import type { Mark, Row } from '../../widgets/catalog/entries';
import { RowList } from '../../widgets/catalog/RowList';
import { isUnsaved, saveDraft, useDrafts } from './drafts';
import { FileEditor } from './FileEditor';
import { FileResults } from './FileResults';
import { FolderDialog } from './FolderDialog';
import { RunControls } from './RunControls';
import { SaveTestDialog } from './SaveTestDialog';
import { hasFailed } from './status';
import { changeTests, useTests } from './store';

function rowOf({ path, name, tests, problems }: TestFileView, ran: TestProgress[], unsaved: boolean): Row {
  const failed = ran.filter(hasFailed).length;
  const passed = ran.filter(({ status, stale }) => status === 'passed' && !stale).length;
  const marks: (Mark | false)[] = [
    problems.length > 0 && { text: plural(problems.length, 'mistake'), tone: 'error' },
    ran.some(({ status }) => status === 'running') && { text: 'running', tone: 'accent' },
    failed > 0 && { text: `${formatCount(failed)} failed`, tone: 'error' },
    passed > 0 && { text: `${formatCount(passed)} passed`, tone: 'ok' },
    unsaved && { text: 'unsaved', tone: 'warning' },
  ];
  return {
    id: path,
    name: name.endsWith(TEST_FILE_EXTENSION) ? name.slice(0, -TEST_FILE_EXTENSION.length) : name,
    detail: failed + passed < tests.length ? plural(tests.length, 'test') : undefined,
    marks: marks.filter((mark) => mark !== false),
  };
}

export function FilesPage({ run }: { run?: TestRunView }): ReactNode {
  const { id: session } = useSession();
  const { file: wanted, target } = useTests(session);
  const drafts = useDrafts();
  const { data, error } = useEngine('testFolder', { session }, { topic: 'tests' });
  const [dialog, setDialog] = useState<'folder' | 'save'>();
  const close = (): void => setDialog(undefined);
  useCommand('saveAsTest', () => setDialog('save'));
  const { folder = '', files = [], problem = error } = data ?? {};
  const file = files.find(({ path }) => path === wanted) ?? files[0];
  const ranIn = (path: string): TestProgress[] => run?.tests.filter((test) => test.file === path) ?? [];

  const saveAndRun = async (choice: TestChoice): Promise<void> => {
    for (const { path } of files) if (path === (choice.file ?? path)) await saveDraft(session, path);
    await engine.runTests({ session, choice: { ...target, ...choice } });
  };
  const start =
    file && (run?.state ?? 'idle') === 'idle'
      ? (choice: TestChoice) => attempt(saveAndRun(choice))
      : undefined;

  const list = (
    <div className="pane">
      <div className="row tests-heading">
        <button
          type="button"
          className="row grow muted"
          title={folder}
          aria-label={`Folder: ${folder}`}
          onClick={() => setDialog('folder')}
        >
          <FolderOpen />
          <span className="truncate">{folder.split(/[\\/]/).at(-1)}</span>
        </button>
        <IconButton icon={Plus} label="Save calls as a test…" onClick={() => setDialog('save')} />
      </div>
      <RowList
        label="Test files"
        rows={files.map((each) => rowOf(each, ranIn(each.path), isUnsaved(drafts[each.path])))}
        selected={file?.path}
        onSelect={(path) => changeTests(session, { file: path, place: undefined })}
      />
    </div>
  );
  return (
    <>
      <RunControls files={files} run={run} start={start} />
      {problem && (
        <div className="tests-strip" role="alert">
          <Notice tone="warning">{problem}</Notice>
        </div>
      )}
      {file ? (
        <Split
          id="tests"
          panes={[
            { id: 'files', size: '19%', min: 160, content: list },
            {
              id: 'editor',
              min: 260,
              content: <FileEditor key={file.path} file={file} ran={ranIn(file.path)} />,
            },
            {
              id: 'results',
              size: '35%',
              min: 240,
              content: (
                <FileResults
                  key={file.path}
                  file={file}
                  ran={ranIn(file.path)}
                  coverage={run?.coverage}
                  start={start}
                />
              ),
            },
          ]}
        />
      ) : (
        (data ?? error) && (
          <Empty icon={FlaskConical} title="No tests yet">
            <span>
              There is no *{TEST_FILE_EXTENSION} in <code>{folder}</code>.
            </span>
            <div className="row">
              <Button variant="primary" onClick={() => setDialog('save')}>
                Save calls as a test…
              </Button>
              <Button onClick={() => setDialog('folder')}>Choose a folder…</Button>
            </div>
          </Empty>
        )
      )}
      {dialog === 'folder' && <FolderDialog folder={folder} onClose={close} />}
      {dialog === 'save' && <SaveTestDialog onClose={close} />}
    </>
  );
}
