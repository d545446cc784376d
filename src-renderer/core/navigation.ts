import { create } from 'zustand';
import { keepAcrossReloads } from '../ui/remember';
import { fillWithResult, foldLog } from './panes';

/** Where the user is in one session. Any view can point another at something through this. */
export interface Place {
  tab?: string;
  /** The Handshake tab's page. */
  handshake?: string;
  /** The `seq` selected in the log. */
  frame?: number;
  /** When the command line last named a frame that was then selected. */
  askedFrameAt?: number;
  /** The key of the selected item in each tab's list. */
  tools?: string;
  resources?: string;
  prompts?: string;
  skills?: string;
  /** The URI of the selected skill's selected file. */
  skillFile?: string;
  /** The `seq` of the call that its form shows, in place of the newest. */
  call?: number;
  /** The Raw tab's text. */
  raw?: string;
  /** The attempt to connect whose request for values was cancelled. */
  declinedValues?: number;
  /** The `seq` of the new session whose notice was dismissed. */
  dismissedNewSession?: number;
}

const usePlaces = create<Record<string, Place>>(() => ({}));
keepAcrossReloads('places', usePlaces);

export function usePlace<Key extends keyof Place>(session: string, key: Key): Place[Key] {
  return usePlaces((places) => places[session]?.[key]);
}

export function placeOf(session: string): Place {
  return usePlaces.getState()[session] ?? {};
}

/** Unfolds the pane that it points into. */
export function goTo(session: string, change: Place): void {
  if (change.frame !== undefined) foldLog(false);
  else if (change.tab) fillWithResult(false);
  usePlaces.setState({ [session]: { ...placeOf(session), ...change } });
}
