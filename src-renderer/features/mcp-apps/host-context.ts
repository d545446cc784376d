// The switches, and the `hostContext` that follows from them.
import type { ViewContext } from '@shared/api/mcp-apps';
import type { DisplayMode } from '@shared/mcp-apps/definitions';
import { create } from 'zustand';

export const WIDTHS = { fit: undefined, phone: 375, tablet: 768 } as const;
export const MAX_INLINE_HEIGHT = 2000;
const PIP = { width: 320, height: 240 };

interface Switches {
  /** Empty for the window's own. */
  theme: '' | 'light' | 'dark';
  locale: string;
  size: keyof typeof WIDTHS;
  partialInput: boolean;
}

export const useSwitches = create<Switches>(() => ({
  theme: '',
  locale: '',
  size: 'fit',
  partialInput: false,
}));

/** The standard variables, by the window's own that they take their values from. */
const COLORS = {
  background: ['background-primary', 'text-inverse'],
  sidebar: ['background-secondary'],
  raised: ['background-tertiary', 'background-disabled'],
  selected: ['background-info'],
  'error-wash': ['background-danger'],
  'warning-wash': ['background-warning'],
  text: ['text-primary', 'background-inverse', 'border-inverse'],
  muted: ['text-secondary', 'text-tertiary', 'text-disabled', 'text-ghost'],
  line: ['border-primary', 'border-secondary', 'border-tertiary', 'border-disabled'],
  accent: ['text-info', 'border-info', 'ring-primary', 'ring-info'],
  error: ['text-danger', 'border-danger', 'ring-danger'],
  ok: ['text-success', 'border-success', 'ring-success'],
  warning: ['text-warning', 'border-warning', 'ring-warning'],
};

/** Each colour is a `light-dark()`, so it holds for either theme. */
export function hostStyles(): ViewContext['styles'] {
  const own = getComputedStyle(document.documentElement);
  const colors = Object.entries(COLORS).flatMap(([source, names]) =>
    names.map((name) => [`--color-${name}`, own.getPropertyValue(`--${source}`)]),
  );
  const fonts = { '--font-sans': 'system-ui, sans-serif', '--font-mono': 'ui-monospace, monospace' };
  return { variables: { ...Object.fromEntries(colors), ...fonts } };
}

interface Room {
  width: number;
  height: number;
}

export function dimensionsOf(mode: DisplayMode, size: Switches['size'], room: Room): Record<string, number> {
  if (mode === 'pip') return PIP;
  const width = WIDTHS[size] ?? room.width;
  return mode === 'fullscreen' ? { width, height: room.height } : { width, maxHeight: MAX_INLINE_HEIGHT };
}
