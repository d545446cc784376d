import type { ExactValue } from '@shared/json/exact';
import { branchLabel } from '@shared/schema/describe';
import type { Shape } from '@shared/schema/shape';
import { branchFor, sameValue, tagsOf, valueForBranch } from '@shared/schema/values';
import { type ReactNode, useState } from 'react';
import { type FieldProps, isMissing } from './field-props';

interface Branch {
  position: number;
  pick: (position: number) => void;
  /** The field as its branch sees it; for any shape but a union, the field itself. */
  field: FieldProps;
}

/** A picked branch holds for as long as the value is the one typed into it; any other value chooses its own. */
export function useBranch(field: FieldProps): Branch {
  const { shape: union, value } = field;
  const [picked, setPicked] = useState<{ position: number; value: ExactValue | undefined }>();
  const held = union.kind === 'union' && picked && sameValue(picked.value, value);
  const position = held ? picked.position : branchFor(union, value);
  const shape = union.branches[position];
  const change = (at: number, next: ExactValue | undefined): void => {
    setPicked({ position: at, value: next });
    field.onChange(next);
  };
  const pick = (at: number): void => {
    const branch = union.branches[at] as Shape;
    const next = valueForBranch(branch, value);
    change(at, next === '' && value === undefined ? undefined : next);
  };
  if (!shape) return { position, pick, field };

  const untouched = !(value instanceof Map) || value.size === 0;
  const onChange = (next: ExactValue | undefined): void =>
    change(position, untouched && next instanceof Map ? new Map([...tagsOf(shape, true), ...next]) : next);
  // What only another branch requires would be a riddle here.
  const problems = field.problems.filter(
    (problem) =>
      !isMissing(problem) || problem.path.length !== 1 || shape.required.has(String(problem.path[0])),
  );
  return { position, pick, field: { ...field, shape, onChange, problems } };
}

export function BranchPicker({
  name,
  union,
  position,
  pick,
}: Branch & { name: string; union: Shape }): ReactNode {
  return (
    <select
      className="input form-branch"
      aria-label={`${name}: alternative`}
      value={position}
      onChange={(event) => pick(Number(event.target.value))}
    >
      {union.branches.map((branch, at) => (
        <option key={at} value={at}>
          {branchLabel(branch)}
        </option>
      ))}
    </select>
  );
}
