import { clip, plural } from '@shared/format';
import type { ExactValue } from '@shared/json/exact';
import { describeShape, showValue } from '@shared/schema/describe';
import { type Shape, textKeyword } from '@shared/schema/shape';
import { blankValue, isOfKind } from '@shared/schema/values';
import { revealed } from '@shared/visible';
import { Plus } from 'lucide-react';
import { type ComponentType, type ReactNode, useId, useState } from 'react';
import { FieldButton } from './FieldButton';
import { AddItem, ArrayFields, ChoiceSet, isChoiceSet } from './ArrayFields';
import { BranchPicker, useBranch } from './branches';
import { BooleanControl, ChoiceControl, JsonControl, NumberControl, TextControl } from './controls';
import { type ControlProps, type FieldProps, type RowProps, isMissing } from './field-props';
import { ObjectFields, showsMember } from './ObjectFields';
import { ProblemList } from './ProblemList';
import { Switches } from './Switches';

/** Deeper values are edited as JSON. */
const MAX_DEPTH = 12;
/** A required object with more properties than this stays shut until it is added. */
const MAX_OPEN_PROPERTIES = 20;

const CONTROLS: Partial<Record<Shape['kind'], ComponentType<ControlProps>>> = {
  string: TextControl,
  number: NumberControl,
  integer: NumberControl,
  boolean: BooleanControl,
  choice: ChoiceControl,
  any: JsonControl,
};

function needsJson({ shape, value, depth }: FieldProps): boolean {
  if (depth > MAX_DEPTH) return true;
  if (value === undefined || value === null || shape.kind === 'choice') return false;
  const halfTypedNumber = CONTROLS[shape.kind] === NumberControl && typeof value === 'string';
  return !halfTypedNumber && !isOfKind(shape, value);
}

function stateOf(shape: Shape, value: ExactValue | undefined): string {
  if (value === undefined) {
    const fallback = shape.keywords.get('default');
    return fallback === undefined ? 'not sent' : `not sent (default: ${showValue(fallback)})`;
  }
  if (Array.isArray(value)) return value.length > 0 ? plural(value.length, 'item') : 'empty array';
  if (value instanceof Map) return value.size > 0 ? plural(value.size, 'key') : 'empty object';
  if (value === null) return 'null';
  return shape.kind === 'string' ? 'empty string' : `empty string (${describeShape(shape)} expected)`;
}

/** One row of the form: the name, the control with its switches, notes, and any fields inside. */
export function Field({ required, startsOpen, heading, onRemove, ...whole }: RowProps): ReactNode {
  const id = useId();
  const branch = useBranch(whole);
  const { field } = branch;
  const { name, shape, value, onChange } = field;
  // A value of the wrong kind is shown as JSON, and stays so while it is being retyped.
  const [inJson, setInJson] = useState(false);
  const Control =
    inJson || needsJson(field) ? JsonControl : isChoiceSet(shape, value) ? ChoiceSet : CONTROLS[shape.kind];

  const opensUnsent = value === undefined && startsOpen && shape.properties.size <= MAX_OPEN_PROPERTIES;
  const open = !Control && (shape.kind === 'array' || value instanceof Map || Boolean(opensUnsent));
  // An open object has no control in which its switches' keys could be pressed.
  const isOwnStop = open && shape.kind === 'object' && !heading && (!required || whole.shape.nullable);
  const problems = field.problems.filter(({ path }) => !open || !showsMember(shape, value, path[0]));
  const state = stateOf(whole.shape, value);
  // An object's title is mostly the name of a class, which says little beside its fields.
  const title = shape.kind === 'object' ? undefined : textKeyword(whole.shape, 'title');
  const description = textKeyword(whole.shape, 'description') ?? textKeyword(shape, 'description');
  const attributes = {
    id,
    'aria-label': name,
    'aria-describedby': `${id}-notes`,
    'aria-invalid': !problems.every(isMissing),
    'aria-required': required,
  };

  return (
    <div className={`form-field ${heading ? 'form-entry' : onRemove ? 'form-item' : ''}`}>
      <div className="form-name">
        {heading ?? (
          <label className="mono" htmlFor={id}>
            {onRemove ? name.slice(name.lastIndexOf('[')) : clip(name, 200) || '""'}
            {required && (
              <span className="tone-error" title="Required" aria-hidden>
                {'\u00a0*'}
              </span>
            )}
          </label>
        )}
        {!onRemove && <span className="form-type">{describeShape(whole.shape)}</span>}
      </div>
      <div className="form-value">
        <div className="form-control">
          {whole.shape.kind === 'union' && <BranchPicker name={name} union={whole.shape} {...branch} />}
          {Control ? (
            <div
              className="form-input"
              onFocus={() => setInJson(Control === JsonControl)}
              onBlur={() => setInJson(false)}
            >
              <Control {...field} placeholder={state} omissible={!onRemove} attributes={attributes} />
            </div>
          ) : (
            <div className="form-input">
              <span
                className="muted truncate grow"
                {...(isOwnStop && { tabIndex: 0, role: 'group', 'aria-label': `${name}: ${state}` })}
              >
                {state}
              </span>
              {shape.kind === 'array' ? (
                <AddItem {...field} />
              ) : (
                !open && (
                  <FieldButton
                    icon={Plus}
                    name={name}
                    action="Add"
                    onClick={() => onChange(blankValue(shape))}
                  >
                    Add
                  </FieldButton>
                )
              )}
            </div>
          )}
        </div>
        <Switches {...field} nullable={whole.shape.nullable} onRemove={onRemove} />
        <div id={`${id}-notes`} className="form-notes">
          <ProblemList problems={problems} />
          {!onRemove && <Description name={name} title={title} description={description} />}
        </div>
      </div>
      {open && (
        <div role="group" aria-label={`${name}: contents`} className="form-inside">
          {shape.kind === 'array' ? (
            <ArrayFields {...field} Field={Field} />
          ) : (
            <ObjectFields {...field} Field={Field} />
          )}
        </div>
      )}
    </div>
  );
}

const letters = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, '');

function Description({
  name,
  title,
  description,
}: {
  name: string;
  title?: string;
  description?: string;
}): ReactNode {
  // Pydantic titles every property with its own name.
  const telling = title && letters(title) !== letters(name) ? title : undefined;
  const text = clip(revealed([telling, description].filter(Boolean).join(': ')), 2000);
  return (
    text && (
      <p className="form-description" dir="auto" title={text}>
        {text}
      </p>
    )
  );
}
