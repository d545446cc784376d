// What each session has of tests: its folder with the runs in it, and its fuzzing.
import type { ServerConfig } from '@shared/server-config';
import type { FuzzJob } from '../../workflows/fuzz/fuzz-job';
import { testFolderOf } from '../../workflows/test/saved-folder';
import type { StepLink } from '../../workflows/test/step-links';
import { Suite } from '../../workflows/test/suite';
import { LiveSession } from './live-session';
import type { Session } from './session';
import type { Workspace } from './workspace';

interface State {
  suite?: Promise<Suite>;
  fuzz?: FuzzJob;
  isAnnouncing?: boolean;
}

/** A run may end a thousand steps in a second. */
const PROGRESS_EVERY_MS = 80;
/** A view has every step so far, so a long run has rarer views, and stays linear. */
const STEPS_PER_MS = 10;

const serverOf = (session: Session): ServerConfig | undefined =>
  session instanceof LiveSession ? session.connection.server : undefined;

export class SessionTests {
  /** By a recording's path and a request's `seq`. A test's recording opens as a session of its own. */
  private readonly links = new Map<string, Map<number, StepLink>>();
  private readonly states = new WeakMap<Session, State>();

  constructor(private readonly workspace: Workspace) {}

  stateOf(id: string): State {
    const session = this.workspace.session(id);
    const known = this.states.get(session);
    if (known) return known;
    const state: State = {};
    this.states.set(session, state);
    session.dependents.add({
      close: async () =>
        void (await Promise.all([state.fuzz?.stop(), state.suite?.then((suite) => suite.close())])),
    });
    return state;
  }

  suiteOf(id: string): Promise<Suite> {
    const [state, session] = [this.stateOf(id), this.workspace.session(id)];
    return (state.suite ??= testFolderOf(session.serverName, serverOf(session)).then(
      (folder) => this.open(id, folder),
      (error: unknown) => {
        state.suite = undefined;
        throw error;
      },
    ));
  }

  async moveTo(id: string, folder: string): Promise<void> {
    const state = this.stateOf(id);
    const earlier = state.suite;
    state.suite = Promise.resolve(this.open(id, folder));
    this.filesChanged();
    await (await earlier)?.close();
  }

  link(recording: string, seq: number, link: StepLink): void {
    this.links.set(recording, (this.links.get(recording) ?? new Map()).set(seq, link));
  }

  linkOf(id: string, seq: number): StepLink | undefined {
    return this.links.get(this.workspace.session(id).recording.path)?.get(seq);
  }

  /** Several sessions may show one folder. */
  filesChanged(): void {
    this.workspace.changed('tests');
  }

  progressed(id: string, state: State, steps = 0): void {
    if (state.isAnnouncing) return;
    state.isAnnouncing = true;
    setTimeout(
      () => {
        state.isAnnouncing = false;
        this.workspace.changed(`test-run:${id}`);
      },
      Math.max(PROGRESS_EVERY_MS, steps / STEPS_PER_MS),
    );
  }

  private open(id: string, folder: string): Suite {
    const { workspace } = this;
    const [state, session] = [this.stateOf(id), workspace.session(id)];
    return new Suite(folder, {
      server: () => serverOf(session),
      muted: () => [...session.findings.muted],
      filesChanged: () => this.filesChanged(),
      runChanged: (steps) => this.progressed(id, state, steps),
      tested: (test, { recording, steps }) => {
        for (const [position, step] of [...test.steps, ...test.cleanup].entries()) {
          const seq = steps[position]?.seq;
          if (seq) this.link(recording, seq, { file: test.file, test, step });
        }
        workspace.changed('recordings');
      },
    });
  }
}
