import { basename, resolve } from 'node:path';
import type { Handlers } from '@shared/api/procedure';
import type { ListedRecording, PlaybackView, recordingProcedures } from '@shared/api/recordings';
import { copyRecording } from '../../workflows/export/output-file';
import { outlineOf } from '../../recording/flows/outline';
import { annotate, annotateFile, type Annotation } from '../../recording/store/annotations';
import { isInLibrary } from '../../recording/store/holds';
import { deleteRecording, libraryFolder } from '../../recording/store/library';
import { countErrors, labelsOf, LibraryFacts } from '../../recording/store/library-facts';
import { OpenedRecording } from '../../recording/store/opened-recording';
import { Playback } from '../../recording/store/playback';
import { summaryAt } from '../../recording/store/summaries';
import { applyRetention } from '../../recording/store/retention';
import { LiveSession } from './live-session';
import type { Session } from './session';
import type { Workspace } from './workspace';

/** The sidebar waits for the outlines of these. Older and larger files are read when the library is opened. */
const OUTLINED_AT_ONCE = { newest: 20, bytes: 2 ** 21 };

export function recordingHandlers(workspace: Workspace): Handlers<typeof recordingProcedures> {
  const facts = new LibraryFacts();
  const playbacks = new WeakMap<Session, Playback>();
  let counting: Promise<void> | undefined;

  const sessionOn = (path: string): Session | undefined =>
    [...workspace.sessions.values()].find(({ recording }) => recording.path === resolve(path));

  const label = async (path: string, annotation: Annotation): Promise<void> => {
    const open = sessionOn(path);
    if (open) annotate(open.recording, annotation);
    else {
      // Opening it first makes sure that it is a recording.
      await (await OpenedRecording.open(path)).close();
      annotateFile(path, annotation);
    }
    facts.forget(resolve(path));
    workspace.changed('recordings');
  };

  /** The window asks for this whenever a recording starts or ends, which is when room has to be made. */
  const list = async (): Promise<ListedRecording[]> => {
    // A settings file that cannot be read deletes nothing, and the settings view says why.
    await applyRetention(facts).catch(() => {});
    const items = await facts.list();
    const recent = items.filter(({ pinned }, position) => pinned || position < OUTLINED_AT_ONCE.newest);
    await facts.countErrors(
      recent.filter(({ size }) => size <= OUTLINED_AT_ONCE.bytes),
      { outline: outlineOf },
    );
    return items.map((item) => {
      const recording = sessionOn(item.path)?.recording;
      const labels = recording ? labelsOf(item.server, recording.annotations) : item;
      const errors = recording && item.live ? countErrors(recording) : item.errors;
      const { title = item.server, failed = false } = facts.outlineOf(item.path) ?? {};
      return {
        ...item,
        ...labels,
        errors,
        failed,
        title: labels.named || item.problem ? labels.name : title,
      };
    });
  };

  const steer = (id: string, act?: (playback: Playback) => void): PlaybackView => {
    const session = workspace.session(id);
    if (session instanceof LiveSession) throw new Error('Only a recording can be played.');
    const playback =
      playbacks.get(session) ??
      new Playback(session.recording, (moved) => {
        if (!workspace.sessions.has(id)) playbacks.get(session)?.pause();
        workspace.changed(`log:${id}`);
        if (moved) session.changedAll();
      });
    playbacks.set(session, playback);
    act?.(playback);
    return playback.view();
  };

  return {
    recentRecordings: list,
    async library() {
      const items = await list();
      counting ??= facts
        .countErrors(items, { outline: outlineOf, onCounted: () => workspace.changed('recordings') })
        .finally(() => (counting = undefined));
      return { folder: libraryFolder(), items };
    },
    recordingLabels({ session }) {
      const { annotations, path } = workspace.session(session).recording;
      return { name: annotations.name, pinned: annotations.pinned, inLibrary: isInLibrary(path) };
    },
    nameRecording: ({ path, name }) => label(path, { type: 'name', name: name.trim() }),
    pinRecording: ({ path, pinned }) => label(path, { type: 'pin', pinned }),
    async deleteRecording({ path }) {
      const open = sessionOn(path);
      if (open && !(open instanceof LiveSession) && isInLibrary(path)) await workspace.close(open.id);
      deleteRecording(path);
      workspace.changed('recordings');
    },
    revealRecording: ({ path }) => workspace.host.reveal(path),
    async saveRecordingAs({ path }) {
      const chosen = await workspace.host.chooseToSave({ title: 'Save a copy', defaultName: basename(path) });
      sessionOn(path)?.recording.flush();
      if (chosen !== undefined) await copyRecording(path, chosen);
      workspace.changed('recordings');
    },

    notes: ({ session }) =>
      [...workspace.session(session).recording.annotations.notes]
        .map(([seq, text]) => ({ seq, text }))
        .toSorted((a, b) => a.seq - b.seq),
    setNote({ session, seq, text }) {
      const { recording } = workspace.session(session);
      if (!summaryAt(recording, seq)) throw new Error(`There is no record ${seq}.`);
      annotate(recording, { type: 'note', on: seq, text: text.trim() });
    },

    playback: ({ session }) => steer(session),
    seek: ({ session, position }) => steer(session, (playback) => playback.seek(position)),
    step: ({ session, by }) => steer(session, (playback) => playback.step(by)),
    play: ({ session, speed }) =>
      steer(session, (playback) => (speed ? playback.play(speed) : playback.pause())),
  };
}
