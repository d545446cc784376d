import { formatCount } from '@shared/format';
import { LOAD_DEFAULTS, LOAD_LIMITS, type LoadPlan } from '@shared/load';
import type { ComponentProps, ReactNode } from 'react';

type Amount = Exclude<keyof LoadPlan, 'tool' | 'args'>;

/** As typed. An empty field has the default that `wirelens load` has. */
export type Amounts = Partial<Record<Amount, string>>;

const FRACTION = { min: 0.01, step: 'any' };

const fieldsFor = ({ calls, rate }: Amounts): [Amount, string, ComponentProps<'input'>][] => [
  [
    'seconds',
    'Duration (s)',
    {
      ...FRACTION,
      max: LOAD_LIMITS.seconds,
      placeholder: calls ? 'until all are sent' : String(LOAD_DEFAULTS.seconds),
    },
  ],
  ['calls', 'Calls', { max: LOAD_LIMITS.calls, placeholder: 'any number' }],
  [
    'concurrency',
    'Most in flight',
    {
      max: LOAD_LIMITS.concurrency,
      placeholder: formatCount(rate ? LOAD_DEFAULTS.concurrencyWithRate : LOAD_DEFAULTS.concurrency),
    },
  ],
  ['rate', 'Calls a second', { ...FRACTION, max: LOAD_LIMITS.calls, placeholder: 'no limit' }],
];

export const numbersOf = (amounts: Amounts): Pick<LoadPlan, Amount> =>
  Object.fromEntries(Object.entries(amounts).map(([name, text]) => [name, Number(text) || undefined]));

interface PlanFieldsProps {
  amounts: Amounts;
  onChange: (amounts: Amounts) => void;
}

export function PlanFields({ amounts, onChange }: PlanFieldsProps): ReactNode {
  return (
    <div className="load-fields">
      {fieldsFor(amounts).map(([name, label, field]) => (
        <label key={name} className="load-field">
          {label}
          <input
            className="input"
            type="number"
            min={1}
            {...field}
            value={amounts[name] ?? ''}
            onChange={(event) => onChange({ ...amounts, [name]: event.target.value })}
          />
        </label>
      ))}
    </div>
  );
}
