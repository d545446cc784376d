import type { ExactObject } from '@shared/json/exact';
import { type MouseEvent, type ReactNode, useLayoutEffect, useRef } from 'react';
import { BranchPicker, useBranch } from './branches';
import { Field } from './Field';
import { useFieldKeys } from './field-keys';
import type { FieldProps } from './field-props';
import { focusFirstControl } from './focus';
import { ObjectFields, showsMember } from './ObjectFields';
import { ProblemList } from './ProblemList';

interface RootFieldsProps extends Omit<FieldProps, 'depth'> {
  value: ExactObject;
  readOnly?: boolean;
}

export function RootFields({ readOnly, ...props }: RootFieldsProps): ReactNode {
  useFieldKeys(!readOnly);
  const branch = useBranch({ ...props, depth: 0 });
  const { shape, value, problems } = branch.field;
  const unplaced = problems.filter(({ path }) => !showsMember(shape, value, path[0]));

  // When a click removes its own button, the focus goes to the nearest field that is left.
  const clicked = useRef<EventTarget[]>([]);
  const noteClick = (event: MouseEvent): void => {
    clicked.current = event.nativeEvent.composedPath();
  };
  useLayoutEffect(() => {
    const around = clicked.current.splice(0).filter((target) => target instanceof Element);
    if (around[0]?.isConnected === false && document.activeElement === document.body)
      focusFirstControl(
        around.find((element) => element.isConnected && element.matches('.form-field, .form')),
      );
  });

  return (
    <fieldset className="form" disabled={readOnly} onClickCapture={noteClick}>
      {props.shape.kind === 'union' && <BranchPicker name={props.name} union={props.shape} {...branch} />}
      {shape.properties.size === 0 && props.value.size === 0 && !shape.rest && (
        <p className="muted no-fields">There is nothing to fill in.</p>
      )}
      <ObjectFields {...branch.field} Field={Field} />
      <ProblemList problems={unplaced} />
    </fieldset>
  );
}
