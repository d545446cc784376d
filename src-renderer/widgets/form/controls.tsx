import { type ExactValue, RawJson, stringifyExact } from '@shared/json/exact';
import { choiceLabel, showValue } from '@shared/schema/describe';
import { numberFromText, sameValue, tryParseExact } from '@shared/schema/values';
import { type ReactNode, useState } from 'react';
import { Segmented } from '../../ui/Choices';
import { sendOnEnter } from './field-keys';
import type { ControlProps } from './field-props';

export function TextControl({ value, onChange, placeholder, attributes }: ControlProps): ReactNode {
  return (
    <textarea
      {...attributes}
      className="input"
      rows={1}
      spellCheck={false}
      placeholder={placeholder}
      value={typeof value === 'string' ? value : ''}
      dir="auto"
      onKeyDown={sendOnEnter}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

export function NumberControl({ value, onChange, placeholder, attributes }: ControlProps): ReactNode {
  return (
    <input
      {...attributes}
      className="input"
      inputMode="decimal"
      onKeyDown={sendOnEnter}
      spellCheck={false}
      placeholder={placeholder}
      value={value instanceof RawJson ? value.text : typeof value === 'string' ? value : ''}
      onChange={({ target }) => onChange(target.value === '' ? undefined : numberFromText(target.value))}
    />
  );
}

export function BooleanControl({ name, shape, value, onChange, omissible }: ControlProps): ReactNode {
  const fallback = shape.keywords.get('default');
  const states = omissible ? ['not sent', 'true', 'false'] : ['true', 'false'];
  return (
    <>
      <Segmented
        label={name}
        value={value === undefined ? 'not sent' : stringifyExact(value)}
        options={states.map((state) => ({ value: state, label: state }))}
        onChange={(state) => onChange(state === 'not sent' ? undefined : state === 'true')}
      />
      {value === undefined && fallback !== undefined && (
        <span className="muted truncate">default: {showValue(fallback)}</span>
      )}
    </>
  );
}

export function ChoiceControl({
  shape,
  value,
  onChange,
  omissible,
  placeholder,
  attributes,
}: ControlProps): ReactNode {
  const choices = shape.nullable ? [...shape.choices, { value: null }] : shape.choices;
  const listed = value === undefined || choices.some((choice) => sameValue(choice.value, value));
  const options = listed ? choices : [...choices, { value }];
  return (
    <select
      {...attributes}
      className={value === undefined ? 'input muted' : 'input'}
      value={value === undefined ? '' : stringifyExact(value)}
      onChange={({ target }) => onChange(tryParseExact(target.value))}
    >
      {omissible && <option value="">{value === undefined ? placeholder : 'not sent'}</option>}
      {options.map((choice, position) => (
        <option key={position} value={stringifyExact(choice.value)}>
          {choiceLabel(choice)}
        </option>
      ))}
    </select>
  );
}

/** Text that is not JSON goes as a string, so the request never lags behind what is shown. */
export function JsonControl({
  value,
  onChange,
  omissible,
  placeholder,
  attributes,
}: ControlProps): ReactNode {
  const [draft, setDraft] = useState<string>();
  const valueOf = (text: string): ExactValue | undefined => {
    const parsed = tryParseExact(text);
    return parsed !== undefined ? parsed : text === '' && omissible ? undefined : text;
  };
  const written = value === undefined || (value === '' && !omissible) ? '' : stringifyExact(value);
  const text = draft !== undefined && sameValue(valueOf(draft), value) ? draft : written;
  return (
    <>
      <textarea
        {...attributes}
        className="input mono"
        rows={1}
        spellCheck={false}
        placeholder={placeholder}
        value={text}
        onChange={({ target }) => {
          setDraft(target.value);
          onChange(valueOf(target.value));
        }}
      />
      {text !== '' && text === value && (
        <span className="form-type">Not JSON, so it is sent as a string</span>
      )}
    </>
  );
}
