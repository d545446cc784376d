import type { ReactNode } from 'react';
import { TextArgument } from '../../widgets/catalog/TextArgument';
import { type Shape, type Typed, variablesOf } from './uri-template';

const HINTS: Record<Shape, string | undefined> = {
  text: undefined,
  list: 'One item a line.',
  map: 'One key=value a line.',
};

interface TemplateFieldsProps {
  template: string;
  typed: Map<string, Typed>;
  onChange: (typed: Map<string, Typed>) => void;
}

export function TemplateFields({ template, typed, onChange }: TemplateFieldsProps): ReactNode {
  const contextFor = (name: string): Record<string, string> =>
    Object.fromEntries(
      [...typed].flatMap(([other, { text }]) =>
        other === name || text === undefined ? [] : [[other, text]],
      ),
    );

  return variablesOf(template).map(({ name, exploded, textOnly }) => {
    const { shape, text } = typed.get(name) ?? { shape: exploded && !textOnly ? 'list' : 'text' };
    const change = (next: Typed): void => onChange(new Map(typed).set(name, next));
    // A list is completed one item at a time, which the server can only do for the first.
    const completes = shape !== 'map' && !text?.includes('\n');
    return (
      <TextArgument
        key={name}
        name={name}
        description={HINTS[shape]}
        value={text}
        multiline={shape !== 'text'}
        onChange={(value) => change({ shape, text: value })}
        completion={completes ? { kind: 'templates', key: template, context: contextFor(name) } : undefined}
      >
        {!textOnly && (
          <select
            className="input"
            aria-label={`Kind of value for ${name}`}
            value={shape}
            onChange={(event) => change({ shape: event.target.value as Shape, text })}
          >
            {Object.keys(HINTS).map((option) => (
              <option key={option}>{option}</option>
            ))}
          </select>
        )}
      </TextArgument>
    );
  });
}
