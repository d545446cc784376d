import type { Problem } from '@shared/api/schemas';
import type { ExactValue } from '@shared/json/exact';
import type { Shape } from '@shared/schema/shape';
import type { ComponentType, ReactNode } from 'react';

export interface FieldProps {
  /** Every control's accessible name starts with it. */
  name: string;
  shape: Shape;
  /** Undefined is "not sent". */
  value: ExactValue | undefined;
  onChange: (value: ExactValue | undefined) => void;
  /** With paths that start at this field. */
  problems: Problem[];
  depth: number;
}

export interface RowProps extends FieldProps {
  required?: boolean;
  /** Shows a required object's fields before it has a value. */
  startsOpen?: boolean;
  /** Stands in for the name. */
  heading?: ReactNode;
  /** Set for an item or an entry, which is removed where a property would be left unsent. */
  onRemove?: () => void;
}

/** An array or object is handed the row that it repeats, since a row may hold either of them in turn. */
export interface MembersProps extends FieldProps {
  Field: ComponentType<RowProps>;
}

export interface ControlProps extends FieldProps {
  /** What to show while there is nothing to edit: not sent, null or empty. */
  placeholder: string;
  /** False for an item of an array or an entry of a map, which can only be removed. */
  omissible: boolean;
  attributes: {
    id: string;
    'aria-label': string;
    'aria-describedby': string;
    'aria-invalid': boolean;
    'aria-required'?: boolean;
  };
}

export function problemsUnder(problems: Problem[], key: string | number): Problem[] {
  return problems
    .filter(({ path }) => path[0] === key)
    .map(({ path, message }) => ({ path: path.slice(1), message }));
}

export function isMissing(problem: Problem): boolean {
  return problem.message === 'is required';
}
