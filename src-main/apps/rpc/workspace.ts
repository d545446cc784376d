import { resolve } from 'node:path';
import type { Topic } from '@shared/api/topics';
import type { WorkspaceView } from '@shared/api/workspace';
import { maskedTarget, targetOf } from '@shared/describe-server';
import type { ServerConfig } from '@shared/server-config';
import { openWithFindings } from '../../api/wiring';
import { expandVariables } from '../../connect/config/variables';
import { FileSession } from './file-session';
import type { Host } from './host';
import { LiveSession } from './live-session';
import type { Session } from './session';

const NOTICE_EVERY_MS = 16;

/** Everything that the window has open. It outlives the page, so a reload finds it all again. */
export class Workspace {
  readonly sessions = new Map<string, Session>();
  launchProblem?: string;
  private selected?: string;
  private lastSession = 0;
  private readonly topics = new Set<Topic>();
  private readonly closing = new Set<Promise<void>>();

  constructor(
    readonly host: Host,
    private readonly notify: (topics: Topic[]) => void,
  ) {}

  readonly changed = (topic: Topic): void => {
    if (this.topics.size === 0) {
      setTimeout(() => {
        const topics = [...this.topics];
        this.topics.clear();
        this.notify(topics);
      }, NOTICE_EVERY_MS);
    }
    this.topics.add(topic);
  };

  view(): WorkspaceView {
    const sessions = [...this.sessions.values()].map((session) => session.summary());
    return { sessions, selected: this.selected, launchProblem: this.launchProblem };
  }

  session(id: string): Session {
    const session = this.sessions.get(id);
    if (!session) throw new Error('That session has been closed.');
    return session;
  }

  live(id: string): LiveSession {
    const session = this.session(id);
    if (!(session instanceof LiveSession)) throw new Error('A recording is read-only.');
    return session;
  }

  liveNamed(name: string): LiveSession | undefined {
    return [...this.sessions.values()].find(
      (session): session is LiveSession =>
        session instanceof LiveSession && session.connection.server.name === name,
    );
  }

  select(id?: string): void {
    this.selected = id;
    this.launchProblem = undefined;
    this.changed('workspace');
  }

  /** Starts connecting and gives the session's id. `path` is where to record, in place of the library. */
  connect(written: ServerConfig, path?: string): string {
    const server = expandVariables(written);
    let session = this.liveNamed(server.name);
    // A recording's header names one server, and a recording that is full takes no more.
    const goesOn =
      session &&
      !path &&
      !session.recording.writer.failure &&
      targetOf(session.recording.header.server) === maskedTarget(server);
    if (session && goesOn) session.connection.server = server;
    else {
      if (session) void this.close(session.id);
      session = this.add(new LiveSession(this.nextId(), server, this.changed, this.host, path));
    }
    session.start();
    this.select(session.id);
    return session.id;
  }

  async openRecording(file: string, frame?: number): Promise<string> {
    const path = resolve(file);
    let session = [...this.sessions.values()].find(({ recording }) => recording.path === path);
    if (!session) {
      const opened = this.add(new FileSession(this.nextId(), await openWithFindings(path), this.changed));
      void opened.load();
      session = opened;
    }
    if (frame) session.askedFrame = { seq: frame, at: Date.now() };
    this.select(session.id);
    return session.id;
  }

  /** Adds a session of another kind, and selects it. */
  adopt(make: (id: string) => Session): string {
    const { id } = this.add(make(this.nextId()));
    this.select(id);
    return id;
  }

  async close(id: string): Promise<void> {
    const session = this.session(id);
    this.sessions.delete(id);
    this.select(this.selected === id ? [...this.sessions.keys()].at(-1) : this.selected);
    const ending = Promise.allSettled([...session.dependents].map((dependent) => dependent.close()));
    const closing = session.dependents.size > 0 ? ending.then(() => session.close()) : session.close();
    this.closing.add(closing);
    await closing.finally(() => this.closing.delete(closing));
    this.changed('recordings');
  }

  async closeAll(): Promise<void> {
    await Promise.allSettled([...this.closing, ...[...this.sessions.keys()].map((id) => this.close(id))]);
  }

  private nextId(): string {
    return `s${++this.lastSession}`;
  }

  private add<Added extends Session>(session: Added): Added {
    this.sessions.set(session.id, session);
    this.changed('recordings');
    return session;
  }
}
