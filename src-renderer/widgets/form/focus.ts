import { flushSync } from 'react-dom';

export function focusFirstControl(within: Element | null | undefined): void {
  const control =
    within?.querySelector<HTMLElement>('input, textarea, select, [role="radio"][tabindex="0"]') ??
    within?.querySelector<HTMLElement>('button');
  control?.focus();
}

/** Runs an Add button's change, and moves into the first of the rows that it made. */
export function addAndFocus(button: HTMLElement, add: () => void, count = 1): void {
  const owner = button.closest('.form-field, .form');
  flushSync(add);
  const rows = owner?.querySelectorAll(':scope > .form-field, :scope > .form-inside > .form-field') ?? [];
  focusFirstControl([...rows].at(-count));
}
