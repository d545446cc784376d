import './servers.css';
import { messageOf } from '@shared/format';
import { Trash2 } from 'lucide-react';
import { type ReactNode, useId, useLayoutEffect, useRef, useState } from 'react';
import { engine } from '../../core/engine';
import { AuthorizationFields } from './AuthorizationFields';
import { Button } from '../../ui/Button';
import { Tabs } from '../../ui/Choices';
import { Dialog } from '../../ui/Dialog';
import { Notice } from '../../ui/Notice';
import { moveDrafts } from '../../widgets/catalog/drafts';
import { type Draft, draftOf, LABELS, sensitivePartOf, serverOf } from './draft';
import { type Editing, type EditorFocus, stopEditing, useEditing } from '../../core/server-editing';
import { SecretsNote } from './SecretsNote';
import { ClientFields, ConnectionFields, ProtocolFields, TlsFields } from './ServerFields';
import { DraftContext } from './settings-controls';

const PAGES = {
  Connection: ConnectionFields,
  Authorization: AuthorizationFields,
  TLS: TlsFields,
  Protocol: ProtocolFields,
  Client: ClientFields,
};
type Page = keyof typeof PAGES;

const FOCUSED: Record<EditorFocus, string> = {
  command: `[aria-label="${LABELS.command}"]`,
  cwd: `[aria-label="${LABELS.cwd}"]`,
  url: `input[aria-label="${LABELS.url}"]`,
  headers: '.rows-editor > :last-child button',
  tls: 'input',
};

function Editor({
  editing: { server, saved, open, missing, previous, focus },
}: {
  editing: Editing;
}): ReactNode {
  const [draft, setDraft] = useState(() => draftOf(server));
  const [page, setPage] = useState<Page>(focus === 'tls' && server.url ? 'TLS' : 'Connection');
  const [problem, setProblem] = useState<string>();
  const [deleting, setDeleting] = useState(false);
  const formId = useId();
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    if (focus) form.current?.querySelector<HTMLElement>(FOCUSED[focus])?.focus();
  }, [focus]);

  const change = (changed: Partial<Draft>): void => setDraft((current) => ({ ...current, ...changed }));
  const finishWith = (action: Promise<void>): void =>
    void action.then(stopEditing, (error: unknown) => setProblem(messageOf(error)));
  const save = async (connect: boolean): Promise<void> => {
    const edited = serverOf(draft);
    await engine.saveServer({ server: edited, previous, connect });
    if (previous !== undefined) moveDrafts(previous, edited.name);
  };
  const pages = (Object.keys(PAGES) as Page[]).filter(
    (name) => (name !== 'TLS' && name !== 'Authorization') || draft.kind === 'url',
  );
  const Fields = PAGES[page];

  const footer = (
    <>
      {saved && (
        <Button
          icon={Trash2}
          className={deleting ? 'tone-error' : ''}
          onBlur={() => setDeleting(false)}
          onClick={() =>
            deleting ? finishWith(engine.removeServer({ name: server.name })) : setDeleting(true)
          }
        >
          {deleting ? 'Delete for good?' : 'Delete'}
        </Button>
      )}
      <span className="grow" />
      <Button onClick={stopEditing}>Cancel</Button>
      {/* An open session would go on restarting with its old settings. */}
      {!open && <Button onClick={() => finishWith(save(false))}>Save</Button>}
      <Button variant="primary" type="submit" form={formId}>
        Save and connect
      </Button>
    </>
  );
  return (
    <Dialog title={previous ? `Settings of ${previous}` : 'New server'} onClose={stopEditing} footer={footer}>
      <div className="server-editor">
        <div className="toolbar">
          <Tabs
            label="Settings"
            value={page}
            onChange={setPage}
            options={pages.map((value) => ({ value, label: value }))}
          />
        </div>
        <form
          ref={form}
          id={formId}
          className="stack scroll padded"
          onSubmit={(event) => {
            event.preventDefault();
            finishWith(save(true));
          }}
        >
          <DraftContext value={{ draft, change }}>
            <Fields />
          </DraftContext>
          {missing.length > 0 && (
            <Notice tone="warning">
              The secret store has no value for {missing.join(', ')}. Enter it again.
            </Notice>
          )}
          {(page === 'Connection' || page === 'Authorization') && (
            <SecretsNote servers={[sensitivePartOf(draft)]} />
          )}
        </form>
        {problem && (
          <div role="alert" className="padded">
            <Notice tone="error">{problem}</Notice>
          </div>
        )}
      </div>
    </Dialog>
  );
}

export function ServerEditor(): ReactNode {
  const editing = useEditing((state) => state.editing);
  return editing && <Editor editing={editing} />;
}
