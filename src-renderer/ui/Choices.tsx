import type { KeyboardEvent, ReactNode } from 'react';

interface ChoicesProps<Value extends string> {
  label: string;
  value: Value;
  options: readonly { value: Value; label: ReactNode; title?: string; startsGroup?: boolean }[];
  vertical?: boolean;
  onChange: (value: Value) => void;
}

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };
const VERTICAL_STEPS: Record<string, number> = { ...STEPS, ArrowUp: -1, ArrowDown: 1 };

/** A row of buttons that is one stop for Tab; the arrow keys move along it. */
function Choices<Value extends string>({
  label,
  value,
  options,
  onChange,
  tabs,
  vertical,
}: ChoicesProps<Value> & { tabs: boolean }): ReactNode {
  const current = options.findIndex((option) => option.value === value);
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const step = (vertical ? VERTICAL_STEPS : STEPS)[event.key];
    const position = (current + (step ?? 0) + options.length) % options.length;
    const next = options[position];
    if (!step || !next) return;
    event.preventDefault();
    onChange(next.value);
    (event.currentTarget.children[position] as HTMLElement).focus();
  };
  return (
    <div
      className={vertical ? undefined : tabs ? 'tabs' : 'segmented'}
      aria-orientation={vertical ? 'vertical' : undefined}
      role={tabs ? 'tablist' : 'radiogroup'}
      aria-label={label}
      onKeyDown={onKeyDown}
    >
      {options.map((option, position) => (
        <button
          key={option.value}
          type="button"
          title={option.title}
          className={option.startsGroup ? 'starts-group' : undefined}
          role={tabs ? 'tab' : 'radio'}
          {...{ [tabs ? 'aria-selected' : 'aria-checked']: position === current }}
          tabIndex={position === Math.max(current, 0) ? 0 : -1}
          onClick={() => onChange(option.value)}
        >
          {option.label}
        </button>
      ))}
    </div>
  );
}

export function Segmented<Value extends string>(props: ChoicesProps<Value>): ReactNode {
  return <Choices {...props} tabs={false} />;
}

/** Goes in a `.toolbar`, unless it is vertical. */
export function Tabs<Value extends string>(props: ChoicesProps<Value>): ReactNode {
  return <Choices {...props} tabs />;
}
