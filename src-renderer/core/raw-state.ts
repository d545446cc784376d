import { perSession } from './per-session';

/** One session's Raw tab, less the frame's text, which other views set through its `Place`. */
interface RawState {
  oneLine: boolean;
  /** Undefined while the header box is shut. */
  headers?: string;
  /** The `seq` of the last frame sent. */
  sent?: number;
}

const INITIAL: RawState = { oneLine: true };
export const { useOf: useRaw, change: changeRaw } = perSession(INITIAL, 'raw');
