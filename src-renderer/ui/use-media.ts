import { useCallback, useSyncExternalStore } from 'react';

/** Below these sizes, which zoom reaches in any window, the panes do not fit at their usual sizes. */
export const NARROW = '(width < 900px)';
export const LOW = '(height < 520px)';

export function useMedia(query: string): boolean {
  const subscribe = useCallback(
    (onChange: () => void) => {
      const media = matchMedia(query);
      media.addEventListener('change', onChange);
      return () => media.removeEventListener('change', onChange);
    },
    [query],
  );
  return useSyncExternalStore(subscribe, () => matchMedia(query).matches);
}
