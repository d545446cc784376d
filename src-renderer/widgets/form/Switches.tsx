import type { Shape } from '@shared/schema/shape';
import { blankValue } from '@shared/schema/values';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { FieldButton } from './FieldButton';
import { switchProps } from './field-keys';
import type { FieldProps } from './field-props';

const EMPTY_VALUES: Partial<Record<Shape['kind'], string>> = { string: '""', array: '[]', object: '{}' };

/** The ways between not sent, null and empty. */
export function Switches({
  name,
  shape,
  value,
  onChange,
  nullable,
  onRemove,
}: FieldProps & { nullable: boolean; onRemove?: () => void }): ReactNode {
  const empty = EMPTY_VALUES[shape.kind];
  const listsNull = shape.kind === 'choice' && shape.nullable;
  return (
    <div className="form-switches">
      {(nullable || value === null) && !listsNull && (
        <FieldButton
          variant="quiet"
          className="form-literal"
          name={name}
          action="Send null"
          {...switchProps('nullField', 'Send null')}
          aria-pressed={value === null}
          onClick={() => onChange(value !== null ? null : onRemove ? blankValue(shape) : undefined)}
        >
          null
        </FieldButton>
      )}
      {onRemove ? (
        <FieldButton
          variant="quiet"
          className="icon"
          icon={X}
          name={name}
          action="Remove"
          {...switchProps('omitField', 'Remove')}
          onClick={onRemove}
        />
      ) : value !== undefined ? (
        <FieldButton
          key="unset"
          variant="quiet"
          className="icon"
          icon={X}
          name={name}
          action="Do not send"
          {...switchProps('omitField', 'Do not send')}
          onClick={() => onChange(undefined)}
        />
      ) : empty ? (
        <FieldButton
          variant="quiet"
          className="icon form-literal form-empty"
          name={name}
          action="Send empty"
          {...switchProps('emptyField', 'Send empty')}
          onClick={() => onChange(shape.kind === 'object' ? new Map() : blankValue(shape))}
        >
          {empty}
        </FieldButton>
      ) : (
        <span className="form-gap" />
      )}
    </div>
  );
}
