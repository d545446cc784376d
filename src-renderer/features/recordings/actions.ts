import { FolderSearch, Pencil, Pin, PinOff, Save, Share2, Trash2 } from 'lucide-react';
import { create } from 'zustand';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import type { MenuItem } from '../../ui/Menu';

export interface Target {
  path: string;
  name: string;
  named: boolean;
  pinned: boolean;
  deletable: boolean;
  unreadable?: boolean;
}

/** The dialogs that are open. `sharing` is a session. */
export const useRecordingDialogs = create<{
  library?: boolean;
  naming?: Target;
  deleting?: Target;
  sharing?: string;
}>(() => ({}));

export const showDialog = useRecordingDialogs.setState;

async function share(path: string): Promise<void> {
  showDialog({ library: false, sharing: await engine.openRecording({ path }) });
}

/** `report` takes an action's failure. */
export function actionsOn(
  target: Target,
  report = attempt,
): Record<'share' | 'name' | 'pin' | 'saveAs' | 'reveal' | 'remove', MenuItem | false> {
  const { path, named, pinned, deletable, unreadable } = target;
  return {
    share: !unreadable && { label: 'Share…', icon: Share2, run: () => report(share(path)) },
    name: !unreadable && {
      label: named ? 'Rename…' : 'Name…',
      icon: Pencil,
      run: () => showDialog({ naming: target }),
    },
    pin: !unreadable && {
      label: pinned ? 'Unpin' : 'Pin',
      icon: pinned ? PinOff : Pin,
      run: () => report(engine.pinRecording({ path, pinned: !pinned })),
    },
    saveAs: { label: 'Save as…', icon: Save, run: () => report(engine.saveRecordingAs({ path })) },
    reveal: {
      label: 'Show in folder',
      icon: FolderSearch,
      run: () => report(engine.revealRecording({ path })),
    },
    remove: deletable && { label: 'Delete…', icon: Trash2, run: () => showDialog({ deleting: target }) },
  };
}
