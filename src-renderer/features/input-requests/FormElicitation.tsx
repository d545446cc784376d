import { compact, textAt } from '@shared/json/text';
import { tryParse } from '@shared/json/values';
import { defaultsFor } from '@shared/schema/examples';
import { type ReactNode, useState } from 'react';
import { ArgumentsEditor } from '../../widgets/form/ArgumentsEditor';
import { useValidation } from '../../core/use-validation';
import { Segmented } from '../../ui/Choices';
import { useResponseDraft } from './drafts';
import { shownParam } from './params';
import { ELICITATION_REFUSALS, InputRequestCard, type InputRequestProps } from './InputRequestCard';

const VIEWS = [
  { value: 'form', label: 'Form' },
  { value: 'json', label: 'JSON' },
] as const;

export function FormElicitation(props: InputRequestProps): ReactNode {
  const { params } = props.request;
  const schema = textAt(params, ['requestedSchema']);
  const [view, setView] = useState<'form' | 'json'>('form');
  const [text, setText, isTouched] = useResponseDraft(props.request, () => defaultsFor(schema ?? '{}'));
  const { problems, unchecked } = useValidation(schema, text);
  const content = text.trim() || '{}';
  const accept = {
    label: problems.length > 0 ? 'Accept anyway' : 'Accept',
    result: `{"action":"accept","content":${compact(content)}}`,
    primary: true,
    disabled: tryParse(content) === undefined,
  };
  return (
    <InputRequestCard
      {...props}
      tools={<Segmented label="Respond as" value={view} options={VIEWS} onChange={setView} />}
      responses={[...ELICITATION_REFUSALS, accept]}
    >
      <div className={view === 'form' ? 'scroll padded stack' : 'input-request-editor'}>
        {view === 'form' && (
          <p className="server-text" dir="auto">
            {shownParam(params, 'message')}
          </p>
        )}
        <ArgumentsEditor
          label="Response"
          schema={schema}
          value={text}
          onChange={setText}
          view={view}
          problems={isTouched ? problems : []}
        />
        {unchecked && <p className="muted">Not validated: {unchecked}</p>}
      </div>
    </InputRequestCard>
  );
}
