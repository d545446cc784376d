import { textAt } from '@shared/json/text';
import { exampleFor } from '@shared/schema/examples';
import { WandSparkles } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { create } from 'zustand';
import { Definition } from '../../widgets/catalog/Definition';
import { draftKey, setDraft, useDraft, useDrafts } from '../../widgets/catalog/drafts';
import type { Entry } from '../../widgets/catalog/entries';
import { EntryHeading, EntryNotes } from '../../widgets/catalog/EntryHeading';
import { SendBar } from '../../widgets/catalog/SendBar';
import { type Calls, useShownArguments } from '../../widgets/catalog/use-calls';
import { useDefinition } from '../../widgets/catalog/use-catalog';
import { useCommand } from '../../core/use-command';
import { Slot } from '../../core/slots';
import { useConfirmedCall } from './use-confirmed-call';
import { ToolFindings } from './tool-findings';
import { ArgumentsEditor } from '../../widgets/form/ArgumentsEditor';
import { syntaxErrorIn } from '../../widgets/form/syntax-error';
import { useValidation } from '../../core/use-validation';
import { useSession } from '../../core/session-context';
import { IconButton } from '../../ui/Button';
import { Segmented } from '../../ui/Choices';

const VIEWS = [
  { value: 'form', label: 'Form' },
  { value: 'json', label: 'JSON' },
  { value: 'schema', label: 'Schema' },
] as const;

/** One choice for all tools: whoever prefers JSON prefers it everywhere. */
const useView = create<{ view: (typeof VIEWS)[number]['value'] }>(() => ({ view: 'form' }));

export function ToolForm({ tool, calls }: { tool: Entry; calls: Calls }): ReactNode {
  const session = useSession();
  const { view } = useView();
  const { key: name, taskSupport } = tool.item;
  const definition = useDefinition(tool);
  const schema = useMemo(
    () => definition.text && textAt(definition.text, ['inputSchema']),
    [definition.text],
  );

  const key = draftKey(session.name, 'tools', name);
  const draft = useDraft(key);
  const args = useShownArguments(draft, calls.shown);
  const setArgs = (text: string): void => setDraft(key, text);
  // A form that nobody has used has nothing to complain of.
  const isUsed = calls.shown !== undefined || (session.live && draft !== undefined);
  const { problems, unchecked } = useValidation(isUsed ? schema : undefined, args);
  const syntaxError = useMemo(() => syntaxErrorIn(args), [args]);
  const [asTask, setAsTask] = useState(taskSupport === 'required');

  const [send, confirmation] = useConfirmedCall(tool.item, (text) =>
    calls.send({ name, args: text, asTask: taskSupport && asTask }),
  );
  const call = (): void => {
    // Read from the store, so that a key pressed before the next render is in the request.
    const text = useDrafts.getState()[key]?.trim() || '{}';
    if (!syntaxErrorIn(text)) send(text);
    else if (view === 'schema') useView.setState({ view: 'json' });
  };

  useCommand('fillExample', session.live && schema !== undefined && (() => setArgs(exampleFor(schema))));

  const editor = view !== 'schema' && definition.ready && (
    <ArgumentsEditor
      schema={schema}
      value={args}
      onChange={setArgs}
      view={view}
      problems={problems}
      readOnly={!session.live}
    />
  );
  return (
    <div className="pane">
      <EntryHeading entry={tool}>
        <Segmented
          label="View"
          value={view}
          options={VIEWS}
          onChange={(next) => useView.setState({ view: next })}
        />
      </EntryHeading>
      {view === 'form' && (
        <div className="scroll stack entry-body">
          <EntryNotes entry={tool} definition={definition.text} />
          <ToolFindings tool={tool} />
          {editor}
          {unchecked && <p className="muted">Not validated: {unchecked}</p>}
        </div>
      )}
      {view === 'json' && <div className="pane">{editor}</div>}
      {view === 'schema' && definition.ready && <Definition text={definition.text} />}
      <SendBar
        label={problems.length > 0 && !syntaxError ? 'Call anyway' : 'Call'}
        onSend={call}
        obstacle={syntaxError}
        calls={calls}
        onReuse={setArgs}
        copy={(session.live || calls.shown) && <Slot name="toolCopy" props={{ tool: name, args }} />}
      >
        {schema !== undefined && (
          <IconButton
            icon={WandSparkles}
            label="Fill with an example"
            caption="Example"
            onClick={() => setArgs(exampleFor(schema))}
          />
        )}
        <Slot name="toolActions" props={{ tool: name, args }} />
        {taskSupport && (
          <label className="row">
            <input type="checkbox" checked={asTask} onChange={(event) => setAsTask(event.target.checked)} />
            Run as task
          </label>
        )}
      </SendBar>
      {confirmation}
    </div>
  );
}
