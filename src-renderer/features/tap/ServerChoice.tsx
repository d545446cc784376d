import type { ReactNode } from 'react';

interface ServerChoiceProps {
  names: string[];
  /** The label of the empty value, which is no server's name. */
  other: string;
  value: string;
  onChange: (name: string) => void;
}

/** A row of `.serving-fields`. With no server to choose, it is left out. */
export function ServerChoice({ names, other, value, onChange }: ServerChoiceProps): ReactNode {
  if (names.length === 0) return null;
  return (
    <label>
      <span>Server</span>
      <select className="input" value={value} onChange={(event) => onChange(event.target.value)}>
        <option value="">{other}</option>
        {names.map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
