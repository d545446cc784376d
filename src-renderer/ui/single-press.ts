import type { ComponentProps } from 'react';

/** Props for a button that sends something: a double click or a held key counts once. */
export function singlePress(
  run: (() => void) | undefined,
): Pick<ComponentProps<'button'>, 'onClick' | 'onKeyDown'> {
  return {
    onClick(event) {
      if (event.detail <= 1) run?.();
    },
    onKeyDown(event) {
      if (event.repeat && event.key === 'Enter') event.preventDefault();
    },
  };
}
