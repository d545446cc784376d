import { useSyncExternalStore } from 'react';

function onFocusMove(listener: () => void): () => void {
  // Between two elements the focus is nowhere for a moment, which is no move of its own.
  const onLeave = ({ relatedTarget }: FocusEvent): void => void (relatedTarget ?? listener());
  document.addEventListener('focusin', listener);
  document.addEventListener('focusout', onLeave);
  return () => {
    document.removeEventListener('focusin', listener);
    document.removeEventListener('focusout', onLeave);
  };
}

/** Whether the focus is in an element that matches the selector. */
export function useFocusIn(selector: string): boolean {
  return useSyncExternalStore(onFocusMove, () => Boolean(document.activeElement?.closest(selector)));
}
