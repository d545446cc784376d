import type { ViewState } from '@shared/api/mcp-apps';
import { DISPLAY_MODES, type DisplayMode } from '@shared/mcp-apps/definitions';
import { SlidersHorizontal } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../../ui/Button';
import { useSwitches, WIDTHS } from './host-context';

const LOCALES = ['en-US', 'en-GB', 'de-DE', 'es-ES', 'fr-FR', 'pt-BR', 'ar-EG', 'hi-IN', 'ja-JP', 'zh-CN'];

interface SwitchProps<Value extends string> {
  label: string;
  value: Value;
  options: [value: Value, text: string, disabled?: boolean][];
  onChange: (value: Value) => void;
}

function Switch<Value extends string>({ label, value, options, onChange }: SwitchProps<Value>): ReactNode {
  return (
    <select
      aria-label={label}
      title={label}
      className="input"
      value={value}
      onChange={(event) => onChange(event.target.value as Value)}
    >
      {options.map(([each, text, disabled]) => (
        <option key={each} value={each} disabled={disabled}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function SwitchesButton({ open, onToggle }: { open: boolean; onToggle: () => void }): ReactNode {
  return <IconButton icon={SlidersHorizontal} label="Host context" aria-expanded={open} onClick={onToggle} />;
}

export function ViewSwitches({
  state,
  onMode,
}: {
  state?: ViewState;
  onMode: (mode: DisplayMode) => void;
}): ReactNode {
  const { theme, size, locale, partialInput } = useSwitches();
  const set = useSwitches.setState;
  return (
    <div className="app-switches" role="group" aria-label="Host context">
      <Switch
        label="Theme"
        value={theme}
        options={[
          ['', 'Window’s theme'],
          ['light', 'Light'],
          ['dark', 'Dark'],
        ]}
        onChange={(value) => set({ theme: value })}
      />
      <Switch
        label="Size"
        value={size}
        options={[
          ['fit', 'Fit the pane'],
          ['phone', `Phone, ${WIDTHS.phone} px`],
          ['tablet', `Tablet, ${WIDTHS.tablet} px`],
        ]}
        onChange={(value) => set({ size: value })}
      />
      <Switch
        label="Display mode"
        value={state?.displayMode ?? 'inline'}
        options={DISPLAY_MODES.map((mode) => [mode, mode, !state?.modes.includes(mode)])}
        onChange={onMode}
      />
      <Switch
        label="Locale"
        value={locale}
        options={[['', 'System’s locale'], ...LOCALES.map((each): [string, string] => [each, each])]}
        onChange={(value) => set({ locale: value })}
      />
      <label className="row">
        <input
          type="checkbox"
          checked={partialInput}
          onChange={(event) => set({ partialInput: event.target.checked })}
        />
        Send partial input first
      </label>
    </div>
  );
}
