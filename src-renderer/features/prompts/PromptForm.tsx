import { type ExactObject, parseExact, stringifyExact } from '@shared/json/exact';
import { asArray, asObject, asString, dig, isObject, tryParse } from '@shared/json/values';
import { type ReactNode, useMemo } from 'react';
import { draftKey, setDraft, useDraft } from '../../widgets/catalog/drafts';
import type { Entry } from '../../widgets/catalog/entries';
import { EntryViews } from '../../widgets/catalog/EntryViews';
import { SendBar } from '../../widgets/catalog/SendBar';
import { TextArgument } from '../../widgets/catalog/TextArgument';
import { type Calls, useShownArguments } from '../../widgets/catalog/use-calls';
import { useDefinition } from '../../widgets/catalog/use-catalog';
import { useSession } from '../../core/session-context';

type Declared = Map<string, { description?: string; required: boolean }>;

function declaredArguments(definition: string | undefined): Declared {
  const declared: Declared = new Map();
  for (const item of asArray(dig(tryParse(definition ?? ''), 'arguments'))) {
    const { name, description, required } = asObject(item);
    if (typeof name === 'string')
      declared.set(name, { description: asString(description), required: required === true });
  }
  return declared;
}

/** Arguments should be strings, but a recorded request may hold anything. */
function valuesOf(args: string): Map<string, string> {
  const members = isObject(tryParse(args)) ? [...(parseExact(args) as ExactObject)] : [];
  return new Map(members.map(([name, value]) => [name, asString(value) ?? stringifyExact(value)]));
}

export function PromptForm({ prompt, calls }: { prompt: Entry; calls: Calls }): ReactNode {
  const session = useSession();
  const name = prompt.item.key;
  const definition = useDefinition(prompt);
  const declared = useMemo(() => declaredArguments(definition.text), [definition.text]);
  const key = draftKey(session.name, 'prompts', name);
  const draft = useDraft(key);
  const args = useShownArguments(draft, calls.shown);
  const values = valuesOf(args);
  // What will be sent is always on show, declared or not.
  const fields = [...new Set([...declared.keys(), ...values.keys()])];
  const incomplete = fields.some((field) => declared.get(field)?.required && !values.has(field));

  return (
    <div className="pane">
      <EntryViews entry={prompt} definition={definition.text}>
        {fields.map((field) => (
          <TextArgument
            key={field}
            name={field}
            {...declared.get(field)}
            value={values.get(field)}
            onChange={(value) =>
              setDraft(key, stringifyExact(new Map<string, unknown>(values).set(field, value)))
            }
            completion={{
              kind: 'prompts',
              key: name,
              context: Object.fromEntries([...values].filter(([other]) => other !== field)),
            }}
          />
        ))}
        {definition.ready && fields.length === 0 && <p className="muted">This prompt takes no arguments.</p>}
      </EntryViews>
      <SendBar
        label={incomplete && (draft !== undefined || calls.shown) ? 'Get anyway' : 'Get'}
        onSend={() => calls.send({ name, args })}
        calls={calls}
        onReuse={(text) => setDraft(key, text)}
      />
    </div>
  );
}
