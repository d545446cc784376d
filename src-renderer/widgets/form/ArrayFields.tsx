import type { ExactValue } from '@shared/json/exact';
import { choiceLabel } from '@shared/schema/describe';
import { type Shape, childShape } from '@shared/schema/shape';
import { blankValue, isOfKind, sameValue } from '@shared/schema/values';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { FieldButton } from './FieldButton';
import { type ControlProps, type FieldProps, type MembersProps, problemsUnder } from './field-props';
import { addAndFocus } from './focus';
import { Rows } from './Rows';

const MAX_CHECKBOXES = 12;
const itemsOf = (value: ExactValue | undefined): ExactValue[] => (Array.isArray(value) ? value : []);

export function ArrayFields({
  name,
  shape,
  value,
  onChange,
  problems,
  depth,
  Field,
}: MembersProps): ReactNode {
  const items = itemsOf(value);
  return (
    <Rows name={name} items={items}>
      {(item, position) => (
        <Field
          key={position}
          name={`${name}[${position}]`}
          shape={childShape(shape, position)}
          value={item}
          onChange={(next) => onChange(items.with(position, next === undefined ? '' : next))}
          onRemove={() => onChange(items.toSpliced(position, 1))}
          problems={problemsUnder(problems, position)}
          depth={depth + 1}
        />
      )}
    </Rows>
  );
}

/** Adds one item, or all that a tuple lacks. */
export function AddItem({ name, shape, value, onChange }: FieldProps): ReactNode {
  const items = itemsOf(value);
  const lacking = shape.prefix.slice(items.length);
  const slots = lacking.length > 0 || !shape.rest ? lacking : [shape.rest];
  if (slots.length === 0) return null;
  const add = (): void => onChange([...items, ...slots.map((slot) => blankValue(slot()))]);
  return (
    <FieldButton
      icon={Plus}
      name={name}
      action="Add"
      onClick={(event) => addAndFocus(event.currentTarget, add, slots.length)}
    >
      Add
    </FieldButton>
  );
}

/** Whether checkboxes can show the value: a few choices, each at most once. */
export function isChoiceSet(shape: Shape, value: ExactValue | undefined): boolean {
  const item = shape.kind === 'array' && shape.prefix.length === 0 ? shape.rest?.() : undefined;
  if (item?.kind !== 'choice' || item.nullable || item.choices.length > MAX_CHECKBOXES) return false;
  const items = itemsOf(value);
  return items.every(
    (each, position) =>
      isOfKind(item, each) && items.findIndex((other) => sameValue(other, each)) === position,
  );
}

export function ChoiceSet({ name, shape, value, onChange, placeholder }: ControlProps): ReactNode {
  const items = itemsOf(value);
  return (
    <div role="group" aria-label={name} className="form-choices">
      {childShape(shape, 0).choices.map((choice, position) => {
        const others = items.filter((item) => !sameValue(item, choice.value));
        return (
          <label key={position} className="row">
            <input
              type="checkbox"
              aria-label={`${name}: ${choiceLabel(choice)}`}
              checked={others.length < items.length}
              onChange={({ target }) => onChange(target.checked ? [...others, choice.value] : others)}
            />
            {choiceLabel(choice)}
          </label>
        );
      })}
      {items.length === 0 && <span className="muted">{placeholder}</span>}
    </div>
  );
}
