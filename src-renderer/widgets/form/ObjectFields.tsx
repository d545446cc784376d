import type { ExactObject, ExactValue } from '@shared/json/exact';
import { type Shape, childShape } from '@shared/schema/shape';
import { blankValue, withMember } from '@shared/schema/values';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { FieldButton } from './FieldButton';
import { type FieldProps, type MembersProps, problemsUnder } from './field-props';
import { addAndFocus } from './focus';
import { Rows } from './Rows';

/** Whether an open object or array has a row for this key, at which its problems can show. */
export function showsMember(
  shape: Shape,
  value: ExactValue | undefined,
  key: string | number | undefined,
): boolean {
  if (typeof key !== 'string') return key !== undefined && Array.isArray(value);
  return shape.properties.has(key) || (value instanceof Map && value.has(key));
}

/** The schema's properties, then the keys that it does not name. */
export function ObjectFields({
  name,
  shape,
  value,
  onChange,
  problems,
  depth,
  Field,
}: MembersProps): ReactNode {
  const object: ExactObject = value instanceof Map ? value : new Map();
  const taken = (key: string): boolean => object.has(key) || shape.properties.has(key);
  const set = (key: string, next: ExactValue | undefined): void => onChange(withMember(object, key, next));
  const member = (key: string): FieldProps => ({
    name: key,
    shape: childShape(shape, key),
    value: object.get(key),
    onChange: (next) => set(key, next),
    problems: problemsUnder(problems, key),
    depth: depth + 1,
  });
  const rename = (from: string, to: string): void =>
    onChange(new Map([...object].map(([key, each]) => [key === from ? to : key, each])));
  const addKey = (): void => {
    let key = 'key';
    for (let number = 2; taken(key); number++) key = `key${number}`;
    set(key, blankValue(childShape(shape, key)));
  };

  return (
    <>
      <Rows name={name} items={[...shape.properties.keys()]}>
        {(key) => (
          <Field
            key={key}
            {...member(key)}
            required={shape.required.has(key)}
            startsOpen={shape.required.has(key) && value instanceof Map}
          />
        )}
      </Rows>
      <Rows name={name} items={[...object.keys()].filter((key) => !shape.properties.has(key))}>
        {(key, position) => (
          <Field
            key={position}
            {...member(key)}
            onChange={(next) => set(key, next === undefined ? '' : next)}
            onRemove={() => set(key, undefined)}
            heading={
              <>
                <KeyInput name={`${name}: key ${position + 1}`} value={key} taken={taken} onChange={rename} />
                {!shape.rest && <span className="form-type">not in the schema</span>}
              </>
            }
          />
        )}
      </Rows>
      {shape.rest && (
        <FieldButton
          icon={Plus}
          className="form-add"
          name={name}
          action="Add a key"
          onClick={(event) => addAndFocus(event.currentTarget, addKey)}
        >
          Add a key
        </FieldButton>
      )}
    </>
  );
}

interface KeyInputProps {
  name: string;
  value: string;
  taken: (key: string) => boolean;
  onChange: (from: string, to: string) => void;
}

/** Typing may pass through a name that is in use; that must not overwrite the other entry. */
function KeyInput({ name, value, taken, onChange }: KeyInputProps): ReactNode {
  const [clash, setClash] = useState<string>();
  return (
    <>
      <input
        className="input mono"
        aria-label={name}
        aria-invalid={clash !== undefined}
        spellCheck={false}
        value={clash ?? value}
        onFocus={({ target }) => target.select()}
        onBlur={() => setClash(undefined)}
        onChange={({ target: { value: key } }) => {
          const inUse = key !== value && taken(key);
          setClash(inUse ? key : undefined);
          if (!inUse) onChange(value, key);
        }}
      />
      {clash !== undefined && (
        <span className="form-type tone-error">In use, so it is still sent as {value}</span>
      )}
    </>
  );
}
