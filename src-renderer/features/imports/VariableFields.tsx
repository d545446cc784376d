import type { Variable } from '@shared/import-source';
import { type ReactNode, useId } from 'react';

export type Values = Record<string, string>;

interface FieldsProps {
  variables: Variable[];
  values: Values;
  onChange: (values: Values) => void;
  /** Shown in an empty field that needs a value. */
  requiredHint?: string;
}

export function VariableFields({ variables, values, onChange, requiredHint }: FieldsProps): ReactNode {
  const prefix = useId();
  return variables.map(({ name, description, secret, optional, choices, default: fallback }, position) => {
    const id = `${prefix}${position}`;
    const placeholder = fallback ?? (optional ? 'optional' : requiredHint);
    const control = {
      id,
      'aria-describedby': description && `${id}-hint`,
      value: Object.hasOwn(values, name) ? values[name] : '',
      onChange: (event: { target: { value: string } }) => onChange({ ...values, [name]: event.target.value }),
    };
    return (
      <div key={name} className="imports-variable">
        <label htmlFor={id} className="mono truncate" title={name}>
          {name}
        </label>
        {choices ? (
          <select className="input" {...control}>
            <option value="">{fallback ? `${fallback} (default)` : (placeholder ?? 'Choose…')}</option>
            {choices.map((choice) => (
              <option key={choice}>{choice}</option>
            ))}
          </select>
        ) : (
          <input
            className={secret ? 'input mono concealed' : 'input mono'}
            placeholder={placeholder}
            spellCheck={false}
            {...control}
          />
        )}
        {description && (
          <small id={`${id}-hint`} className="muted">
            {description}
          </small>
        )}
      </div>
    );
  });
}
