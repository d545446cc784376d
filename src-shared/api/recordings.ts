import { z } from 'zod';
import { seq, session, takes } from './procedure';

/** One file of the library. */
export interface LibraryItem {
  path: string;
  /** The user's name for it, or else the server's. */
  name: string;
  named: boolean;
  server: string;
  source: string;
  started: string;
  size: number;
  pinned: boolean;
  notes: number;
  /** Undefined until the whole file has been read. */
  errors?: number;
  /** A process is still writing it. */
  live: boolean;
  /** Why it cannot be opened. */
  problem?: string;
}

export interface RecordingOutline {
  /** Its server, and what was called. */
  title: string;
  /** The connection or a call failed. */
  failed: boolean;
}

/** Its `title` is the user's name for it where it has one. */
export type ListedRecording = LibraryItem & RecordingOutline;

export interface NoteView {
  seq: number;
  text: string;
}

export interface PlaybackView {
  /** How many records are in view, and how many there are. */
  position: number;
  total: number;
  /** Where the clock stands and where it ends, in milliseconds. */
  t: number;
  end: number;
  playing: boolean;
  /** The newest record in view, and the tool, resource or prompt that it is about. */
  current?: { seq: number; tab?: 'tools' | 'resources' | 'prompts'; key?: string };
}

const path = z.string();

export const recordingProcedures = {
  /** Newest first. Topic `recordings`, as for the next two. */
  recentRecordings: takes({}).gives<ListedRecording[]>(),
  /** The same, and it starts counting the errors that are not known yet. */
  library: takes({}).gives<{ folder: string; items: ListedRecording[] }>(),
  recordingLabels: takes({ session }).gives<{ name?: string; pinned: boolean; inLibrary: boolean }>(),
  /** An empty name removes it. */
  nameRecording: takes({ path, name: z.string().max(200) }).gives(),
  pinRecording: takes({ path, pinned: z.boolean() }).gives(),
  /** Only the library's files, and none that is being written. */
  deleteRecording: takes({ path }).gives(),
  revealRecording: takes({ path }).gives(),
  /** Asks where to put an exact copy. */
  saveRecordingAs: takes({ path }).gives(),

  /** In the order of the log. Topic `recordings`. */
  notes: takes({ session }).gives<NoteView[]>(),
  /** An empty text removes the note. */
  setNote: takes({ session, seq, text: z.string().max(20_000) }).gives(),

  /** Topic `log`. The others give the state that they lead to. */
  playback: takes({ session }).gives<PlaybackView>(),
  seek: takes({ session, position: z.number().int().nonnegative() }).gives<PlaybackView>(),
  step: takes({ session, by: z.union([z.literal(1), z.literal(-1)]) }).gives<PlaybackView>(),
  /** From the start, if it stands at the end. Without a speed it pauses. */
  play: takes({ session, speed: z.number().positive().optional() }).gives<PlaybackView>(),
};
