// The editor's controls, each bound to one field of the draft.
import { createContext, type ReactNode, use } from 'react';
import { PathInput } from '../../widgets/paths/PathInput';
import { type Draft, LABELS, type TextField } from './draft';

interface DraftState {
  draft: Draft;
  change: (change: Partial<Draft>) => void;
}

export const DraftContext = createContext<DraftState | undefined>(undefined);

export function useDraft(): DraftState {
  return use(DraftContext) as DraftState;
}

export function Setting({
  label,
  hint,
  children,
}: {
  label?: string;
  hint?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="setting">
      <span>{label}</span>
      <div>
        {children}
        {hint && <small className="muted">{hint}</small>}
      </div>
    </div>
  );
}

interface TextSettingProps {
  field: TextField;
  as?: 'line' | 'lines' | 'file' | 'folder';
  placeholder?: string;
  hint?: string;
}

export function TextSetting({ field, as = 'line', placeholder, hint }: TextSettingProps): ReactNode {
  const { draft, change } = useDraft();
  const label = LABELS[field];
  const Control = as === 'lines' ? 'textarea' : 'input';
  return (
    <Setting label={label} hint={hint}>
      {as === 'file' || as === 'folder' ? (
        <PathInput
          label={label}
          kind={as}
          placeholder={placeholder}
          value={draft[field]}
          onChange={(path) => change({ [field]: path })}
        />
      ) : (
        <Control
          className="input mono"
          aria-label={label}
          placeholder={placeholder}
          spellCheck={false}
          value={draft[field]}
          onChange={(event) => change({ [field]: event.target.value })}
        />
      )}
    </Setting>
  );
}

interface ChoiceSettingProps<Field extends keyof Draft> {
  field: Field;
  label: string;
  options: (readonly [value: Draft[Field], label: string])[];
}

export function ChoiceSetting<Field extends 'transport' | 'protocol' | 'logLevel' | 'apps'>({
  field,
  label,
  options,
}: ChoiceSettingProps<Field>): ReactNode {
  const { draft, change } = useDraft();
  return (
    <Setting label={label}>
      <select
        className="input"
        aria-label={label}
        value={draft[field]}
        onChange={(event) => change({ [field]: event.target.value })}
      >
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </Setting>
  );
}

export function SwitchSetting({
  field,
  label,
  hint,
}: {
  field: 'minimalEnv' | 'skipVerification';
  label: string;
  hint: string;
}): ReactNode {
  const { draft, change } = useDraft();
  return (
    <Setting hint={hint}>
      <label className="row">
        <input
          type="checkbox"
          checked={draft[field]}
          onChange={(event) => change({ [field]: event.target.checked })}
        />
        {label}
      </label>
    </Setting>
  );
}
