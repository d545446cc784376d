// One connection that outlasts the commands which use it.
import type { PendingInput } from '@shared/api/calls';
import type { Handlers } from '@shared/api/procedure';
import { RecordedConnection } from '../../../api/wiring';
import { applyLogLevel } from '../../../connect/client/log-level';
import { isForPerson } from '../../../connect/client/input-handling';
import { diagnosisSteps } from '../../../connect/diagnosis/steps';
import { ConnectionError } from '../../../connect/transports/transport';
import type { Link } from '../../../platform/control/link';
import { reportFindings, reportSteps } from '../finding-report';
import type { Operations } from '../operation-procedures';
import { operationsOn } from '../operations';
import { redirectWarnings, warn } from '../terminal';
import { reportTraffic } from '../traffic-report';
import type { Attached, SessionPlan, sessionProcedures, SessionView } from './procedures';

type Client = Link<Attached>;

/** For the command that starts it to ask it to connect. */
const START_WAIT_MINUTES = 1;

export class ShellSession {
  private readonly connection: RecordedConnection;
  /** The commands that are using it. Each hears the server's stderr and the findings. */
  private readonly clients = new Set<Client>();
  private idleTimer?: NodeJS.Timeout;
  private expires?: Date;
  private hasConnected = false;
  private stopping?: Promise<void>;

  /** `withdraw` frees the session's name. */
  constructor(
    private readonly plan: SessionPlan,
    private readonly withdraw: () => void,
  ) {
    redirectWarnings((text, style) => {
      for (const { remote } of this.clients) void remote.warn.asEvent(text, style);
    });
    this.connection = new RecordedConnection(plan.server, {
      record: plan.record,
      source: 'session',
      onNotice: (message) => warn(`note: ${message}`, 'yellow'),
      handlesRoots: !plan.server.roots,
      onInputRequest: (request) => this.ask(request),
    });
    this.connection.findings.mute(plan.muted);
    reportTraffic(this.connection.recording);
    this.awaitUse(START_WAIT_MINUTES);
  }

  handlersFor(client: Client): Handlers<typeof sessionProcedures> {
    const operate = async <Result>(work: (server: Operations) => Promise<Result>): Promise<Result> => {
      this.attach(client);
      const conversation = await this.connection.ready().catch((error: ConnectionError) => {
        const advice = `To start it again: wirelens session restart ${this.plan.name}`;
        throw new ConnectionError({ ...error.failure, advice, fix: undefined });
      });
      return work(operationsOn(conversation, client.closed)).finally(() =>
        this.connection.findings.settled(),
      );
    };
    return {
      info: (input) => operate((server) => server.info(input)),
      list: (input) => operate((server) => server.list(input)),
      request: (input) => operate((server) => server.request(input)),
      send: (input) => operate((server) => server.send(input)),
      view: () => this.view(),
      open: () => this.open(client),
      stop: () => this.stop().then(() => this.view()),
    };
  }

  stop(): Promise<void> {
    clearTimeout(this.idleTimer);
    return (this.stopping ??= this.connection.finish().finally(this.withdraw));
  }

  private async open(client: Client): Promise<SessionView> {
    const { connection } = this;
    if (this.stopping) throw new Error('The session is ending.');
    this.attach(client);
    try {
      const conversation = await connection.open();
      await applyLogLevel(conversation, connection.server.logLevel).catch((error: Error) =>
        warn(`warning: ${error.message}`, 'yellow'),
      );
    } catch (error) {
      await connection.close();
      if (error instanceof ConnectionError) reportSteps(diagnosisSteps(connection.recording, error.failure));
      if (!this.hasConnected) await this.stop();
      throw error;
    }
    this.hasConnected = true;
    return this.view();
  }

  private attach(client: Client): void {
    if (this.clients.has(client) || client.closed.aborted) return;
    this.clients.add(client);
    clearTimeout(this.idleTimer);
    this.expires = undefined;
    reportFindings(this.connection.findings);
    client.closed.addEventListener('abort', () => {
      this.clients.delete(client);
      // A start that was interrupted leaves nothing running.
      if (!this.hasConnected) void this.stop();
      else if (this.clients.size === 0 && !this.stopping) this.awaitUse(this.plan.idleMinutes);
    });
  }

  private awaitUse(minutes: number): void {
    const milliseconds = minutes * 60_000;
    this.expires = new Date(Date.now() + milliseconds);
    this.idleTimer = setTimeout(() => void this.stop(), milliseconds);
  }

  /** A server need not say which call an input request is for, and one command's `--answer` must not serve another's. */
  private async ask(request: Omit<PendingInput, 'id'>): Promise<string | undefined> {
    const [client, other] = this.clients;
    if (!other) return client?.remote.input(request).catch(() => undefined);
    if (isForPerson(request.method))
      warn(
        `note: Declined the server’s ${request.method}: several commands are using the session.`,
        'yellow',
      );
    return undefined;
  }

  private view(): SessionView {
    const { status, recording, server } = this.connection;
    return {
      name: this.plan.name,
      server: server.name,
      status,
      pid: process.pid,
      recording: recording.path,
      started: recording.header.started,
      expires: this.expires?.toISOString() ?? null,
    };
  }
}
