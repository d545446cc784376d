import { create } from 'zustand';
import { keepAcrossReloads } from '../ui/remember';
import { LOW, NARROW, useMedia } from '../ui/use-media';

/** Which panes give way. Until the user folds or unfolds one, the window's size decides. */
export const usePanes = create<{ sidebarFolded?: boolean; logFolded?: boolean; resultFills?: boolean }>(
  () => ({}),
);
keepAcrossReloads('panes', usePanes);

export function useSidebarFolded(): boolean {
  const isNarrow = useMedia(NARROW);
  return usePanes(({ sidebarFolded }) => sidebarFolded ?? isNarrow);
}

export function useLogFolded(): boolean {
  const isLow = useMedia(LOW);
  return usePanes(({ logFolded, resultFills }) => resultFills || (logFolded ?? isLow));
}

export const foldLog = (logFolded: boolean): void => usePanes.setState({ logFolded, resultFills: false });

export const fillWithResult = (resultFills: boolean): void => usePanes.setState({ resultFills });
