import { plural } from '@shared/format';
import { compact, indent } from '@shared/json/text';
import { tryParse } from '@shared/json/values';
import { type ReactNode, useMemo } from 'react';
import { JsonEditor } from '../../widgets/editor/JsonEditor';
import { ArgumentsEditor } from '../../widgets/form/ArgumentsEditor';
import { useValidation } from '../../core/use-validation';
import { Segmented } from '../../ui/Choices';
import { useResponseDraft } from './drafts';
import { InputRequestCard, type InputRequestProps } from './InputRequestCard';
import { type SamplingRequest, readSampling, textResult, toolUseResult } from './sampling';

interface Draft {
  mode: 'text' | 'tool' | 'json';
  text: string;
  tool: number;
  input: string;
  json: string;
}

const MODES = [
  { value: 'text', label: 'Text' },
  { value: 'tool', label: 'Tool use' },
  { value: 'json', label: 'JSON' },
] as const;

function Conversation({ request }: { request: SamplingRequest }): ReactNode {
  const { turns, omitted, tools, settings } = request;
  return (
    <dl className="sampling-turns">
      {turns.map((turn, position) => (
        <div key={position}>
          <dt>{turn.role}</dt>
          <dd className={turn.prose ? 'server-text' : 'mono'}>{turn.text}</dd>
        </div>
      ))}
      {tools.length > 0 && (
        <div>
          <dt>tools</dt>
          <dd className="mono">{tools.map((tool) => tool.name).join(', ')}</dd>
        </div>
      )}
      {settings.length > 0 && (
        <div>
          <dt>settings</dt>
          <dd className="mono muted server-text">{settings.join('\n')}</dd>
        </div>
      )}
      {omitted > 0 && (
        <div>
          <dt>not shown</dt>
          <dd className="muted">{plural(omitted, 'earlier message')}, which the frame holds</dd>
        </div>
      )}
    </dl>
  );
}

export function Sampling(props: InputRequestProps): ReactNode {
  const { params, seq, id } = props.request;
  const request = useMemo(() => readSampling(params), [params]);
  const [draft, setDraft] = useResponseDraft<Draft>(props.request, () => ({
    mode: request.needsTool && request.tools.length > 0 ? 'tool' : 'text',
    text: '',
    tool: 0,
    input: '{}',
    json: '',
  }));
  const change = (part: Partial<Draft>): void => setDraft({ ...draft, ...part });
  const tool = draft.mode === 'tool' ? request.tools[draft.tool] : undefined;
  const { problems } = useValidation(tool?.schema, draft.input);

  const typed = tryParse(draft.json) === undefined ? undefined : compact(draft.json);
  const built = tool ? toolUseResult(`call_${seq}_${id}`, tool.name, draft.input) : textResult(draft.text);
  const result = draft.mode === 'json' ? typed : built;
  const setMode = (mode: Draft['mode']): void =>
    change(draft.mode === 'json' ? { mode } : { mode, json: indent(built ?? '{}') });

  return (
    <InputRequestCard
      {...props}
      tools={
        <Segmented
          label="Respond as"
          value={draft.mode}
          options={MODES.filter(({ value }) => value !== 'tool' || request.tools.length > 0)}
          onChange={setMode}
        />
      }
      responses={[
        { label: 'Refuse', hint: 'Turn the request down' },
        { label: 'Send response', result, primary: true, disabled: result === undefined },
      ]}
    >
      <div className="scroll padded stack sampling" tabIndex={0}>
        <Conversation request={request} />
        {draft.mode === 'json' ? (
          <JsonEditor label="Response" value={draft.json} onChange={(json) => change({ json })} />
        ) : (
          <div className="stack">
            {tool ? (
              <>
                <select
                  className="input mono"
                  aria-label="Tool"
                  value={draft.tool}
                  onChange={(event) => change({ tool: Number(event.target.value), input: '{}' })}
                >
                  {request.tools.map(({ name }, position) => (
                    <option key={position} value={position}>
                      {name}
                    </option>
                  ))}
                </select>
                {tool.description && <p className="muted server-text">{tool.description}</p>}
                <ArgumentsEditor
                  label="Input"
                  view="form"
                  schema={tool.schema}
                  value={draft.input}
                  onChange={(input) => change({ input })}
                  problems={problems}
                />
              </>
            ) : (
              <textarea
                className="input sampling-response"
                dir="auto"
                aria-label="Response"
                placeholder="Write what the model would say"
                value={draft.text}
                onChange={(event) => change({ text: event.target.value })}
              />
            )}
          </div>
        )}
      </div>
    </InputRequestCard>
  );
}
