import type { compareProcedures } from '@shared/api/compare';
import type { Handlers } from '@shared/api/procedure';
import { Comparison } from '../../analysis/diff/comparison';
import { compareFrames } from '../../analysis/diff/frames';
import { parseRule } from '../../analysis/diff/ignore-rules';
import { suggestedRules } from '../../analysis/diff/classify';
import { runsOf } from '../../analysis/diff/runs';
import { sideBySide } from '../../analysis/diff/side-by-side';
import { exactBytes } from '../../analysis/log/detail';
import { OpenedRecording } from '../../recording/store/opened-recording';
import type { Recording } from '../../recording/store/recording';
import { saveIgnored } from '../../analysis/diff/saved-rules';
import type { Session } from './session';
import type { Workspace } from './workspace';

interface Comparing {
  /** The file that the session is compared with. */
  other?: { path: string; recording: Promise<OpenedRecording> };
  last?: Comparison;
}

const closeOther = async ({ other }: Comparing): Promise<void> =>
  other?.recording.then(
    (recording) => recording.close(),
    () => {},
  );

export function compareHandlers(workspace: Workspace): Handlers<typeof compareProcedures> {
  const states = new WeakMap<Session, Comparing>();
  let version = 0;
  const stateOf = (session: Session): Comparing => {
    const state = states.get(session) ?? {};
    if (!states.has(session)) session.dependents.add({ close: () => closeOther(state) });
    states.set(session, state);
    return state;
  };

  const recordingAt = async (session: Session, path: string): Promise<Recording> => {
    const state = stateOf(session);
    let { recording } = session;
    if (path !== recording.path) {
      if (state.other?.path !== path) {
        void closeOther(state);
        state.last = undefined;
        state.other = { path, recording: OpenedRecording.open(path) };
      }
      recording = await state.other.recording;
    }
    if (recording instanceof OpenedRecording) await recording.load();
    return recording;
  };

  return {
    runs: ({ session }) =>
      runsOf(workspace.session(session).recording).map(({ number, started }) => ({ number, started })),
    chooseRecording: () =>
      workspace.host.chooseToOpen({ title: 'Compare with a recording', kind: 'recording' }),

    async comparison({ session: id, before, after }) {
      const session = workspace.session(id);
      const first = { recording: await recordingAt(session, before.path), run: before.run };
      const second = { recording: await recordingAt(session, after.path), run: after.run };
      const { rows, notes } = (stateOf(session).last = new Comparison(
        first,
        second,
        session.recording.annotations.ignoredPaths,
      ));
      const unread = [...new Set([first.recording, second.recording])].filter(
        (each) => each !== session.recording,
      );
      return {
        version: ++version,
        rows: rows.map(({ texts: _texts, differences: _differences, ...row }) => row),
        notes: [...notes, ...unread.flatMap(({ notices }) => notices)],
        suggested: suggestedRules(rows),
      };
    },

    comparedRow({ session, row }) {
      const found = stateOf(workspace.session(session)).last?.rows.find(({ id }) => id === row);
      return found && sideBySide(...found.texts(), found.differences);
    },

    compareFrames({ before, after }) {
      const bytesAt = ({ session, seq }: typeof before): Buffer =>
        exactBytes(workspace.session(session).recording, seq);
      return compareFrames(bytesAt(before).toString(), bytesAt(after).toString());
    },

    ignoredPaths: ({ session }) => workspace.session(session).recording.annotations.ignoredPaths,
    changeIgnored({ session, add = [], remove }) {
      const { recording } = workspace.session(session);
      const kept = recording.annotations.ignoredPaths.filter((rule) => rule !== remove);
      saveIgnored(recording, [...kept, ...add.map((rule) => parseRule(rule.trim()).text)]);
      workspace.changed(`replay:${session}`);
      workspace.changed(`calls:${session}`);
    },
  };
}
