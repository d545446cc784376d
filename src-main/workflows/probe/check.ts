// Connects, lists everything and runs the probes. It calls no tool, and the rules judge what it provokes.
import type { CheckReport, ProbeOutcome, RevisionVerdict } from '@shared/api/findings';
import { formatDuration } from '@shared/format';
import { clientInfo } from '@shared/identity';
import { asString, dig } from '@shared/json/values';
import { LIST_KINDS, LISTS } from '@shared/lists';
import type { ProbeName } from '@shared/records';
import { isModern, isRevision, type Revision, REVISIONS } from '@shared/revisions';
import type { TransportKind } from '@shared/transport-kind';
import type { Connection } from '../../connect/client/connection';
import type { Conversation } from '../../connect/client/conversation';
import { responseTo, type HandshakeResponse, speaksModern } from '../../connect/client/handshake-responses';
import { type SentFrame, Speaker } from '../../connect/client/speaker';
import { PROBE } from '../../analysis/rules/checks/probes';
import { CLOSED, failureOf } from '../../connect/transports/notices';
import { ConnectionError } from '../../connect/transports/transport';
import { settlesWithin } from '../../connect/transports/waiting';
import { readinessOf } from './readiness';

const ANSWER_WAIT_MS = 3000;
/** A probe that starts the server again waits this many times as long as the first start took. */
const START_MARGIN = 3;

export class Check {
  private stopped = false;
  private startMs = 0;
  private readonly report: CheckReport;

  /** `connection` is not yet open. Closing it is the caller's part. */
  constructor(
    private readonly connection: Connection,
    private readonly onStep: (step: string) => void = () => {},
  ) {
    this.report = { path: connection.recording.path, probes: [], revisions: [], readiness: [] };
  }

  /** Makes no further request. */
  stop(): void {
    this.stopped = true;
  }

  /** Never rejects: what ended it early is in the report. */
  async run(): Promise<CheckReport> {
    const { connection, report } = this;
    try {
      this.step('Connecting');
      const began = performance.now();
      const conversation = await connection.open();
      this.startMs = performance.now() - began;
      const { revision, channel } = conversation.speaker;
      report.protocolVersion = revision;
      await this.listAll(conversation);
      report.readiness = readinessOf(connection.recording);
      await this.probeConnection(conversation);
      await connection.close();
      await this.probeOpenings(channel.kind, revision, conversation);
    } catch (error) {
      report.failure = failureOf(error, 'lost');
    }
    if (report.revisions.some(({ revision, accepted }) => accepted && isModern(revision)))
      report.readiness = [];
    return report;
  }

  private step(step: string, probe?: ProbeName): void {
    if (this.stopped) throw new ConnectionError(CLOSED);
    this.onStep(step);
    if (probe)
      this.connection.recording.append({ type: 'connection', event: 'probe', probe, message: `${step}.` });
  }

  private async listAll(conversation: Conversation): Promise<void> {
    const declared = LIST_KINDS.filter((kind) => conversation.peer?.capabilities[LISTS[kind].capability]);
    for (const kind of declared) {
      this.step(`Listing ${kind}`);
      await conversation.list(kind);
    }
    await this.probe(
      'unstable-list-order',
      !declared.includes('tools') && 'the server has no tools',
      async () => {
        this.step('Listing tools again');
        await conversation.list('tools');
      },
    );
  }

  private async probe(
    rule: ProbeOutcome['rule'],
    skipped: string | false,
    run: () => Promise<unknown>,
  ): Promise<void> {
    if (!skipped) await run();
    this.report.probes.push({ rule, skipped: skipped || undefined });
  }

  /** Those that may end the server come last. */
  private async probeConnection(conversation: Conversation): Promise<void> {
    const { speaker } = conversation;
    const { channel } = speaker;
    const gone = (): string | false => channel.ended !== undefined && 'the connection had ended';
    await this.probe(
      'origin-not-checked',
      (!['http', 'sse'].includes(channel.kind) && 'only for HTTP') || gone(),
      () => {
        this.step('Sending a request with a foreign Origin', 'origin');
        return this.answer(
          speaker.sendText(speaker.compose(harmlessMethod(conversation)), { Origin: PROBE.origin }),
          'the probe',
        );
      },
    );
    await this.probe('unknown-method-accepted', gone(), () => {
      this.step('Asking for a method that does not exist', 'unknown-method');
      return this.answer(speaker.request(PROBE.method), PROBE.method);
    });
    await this.probe('ignores-stdin-close', (channel.kind !== 'stdio' && 'only for stdio') || gone(), () => {
      this.step('Closing stdin', 'stdin-close');
      return channel.close(CLOSED, PROBE.exitWaitMs);
    });
    await this.probe(
      'discover-breaks-server',
      (channel.kind !== 'stdio' && 'only for stdio') || (this.pinsHandshake && 'an older revision is pinned'),
      async () => {},
    );
  }

  private get pinsHandshake(): boolean {
    const { protocol } = this.connection.server;
    return isRevision(protocol) && !isModern(protocol);
  }

  /** Each needs a connection of its own, since a server settles on one revision for each. */
  private async probeOpenings(
    kind: TransportKind,
    settled: string | undefined,
    conversation: Conversation,
  ): Promise<void> {
    await this.probe('unknown-version-accepted', false, () => {
      this.step('Asking for a revision that does not exist', 'unknown-version');
      return this.open(kind, PROBE.version, isModern(settled) ? harmlessMethod(conversation) : 'initialize');
    });
    for (const revision of REVISIONS) {
      if (revision === settled)
        this.report.revisions.push({ revision, accepted: true, detail: 'The check ran in it.' });
      else if (isModern(revision) && !this.pinsHandshake)
        this.report.revisions.push({
          revision,
          accepted: false,
          detail: 'The opening fell back to initialize.',
        });
      else {
        this.step(`Trying ${revision}`, 'revision');
        const answer = await this.open(kind, revision, isModern(revision) ? 'server/discover' : 'initialize');
        this.report.revisions.push(verdictOn(revision, answer));
      }
    }
  }

  private async open(kind: TransportKind, revision: string, method: string): Promise<HandshakeResponse> {
    const { connection } = this;
    try {
      const channel = await connection.probeChannel(kind);
      const params = {
        protocolVersion: revision,
        capabilities: {},
        clientInfo: clientInfo(connection.server),
      };
      const sent =
        method === 'initialize'
          ? new Speaker(channel, connection).request(method, params)
          : new Speaker(channel, connection, revision).request(method);
      const answer = await this.answer(sent, method, START_MARGIN * this.startMs);
      await channel.close();
      return answer;
    } catch (error) {
      return { failure: failureOf(error, 'start') };
    }
  }

  private async answer(sent: SentFrame, method: string, moreMs = 0): Promise<HandshakeResponse> {
    const answer = responseTo(sent, method);
    const waitMs = Math.max(ANSWER_WAIT_MS, this.startMs) + moreMs;
    if (!(await settlesWithin(answer, waitMs)))
      sent.abandon(
        'timeout',
        { stage: 'answer', message: `No answer to ${method} came within ${formatDuration(waitMs)}.` },
        { hangUp: true },
      );
    return answer;
  }
}

/** A request that changes nothing. Discovery comes last, since a server may answer it whatever the version. */
function harmlessMethod({ peer, speaker }: Conversation): string {
  const list = Object.values(LISTS).find(({ capability }) => peer?.capabilities[capability]);
  return speaker.modern ? (list?.method ?? 'server/discover') : 'ping';
}

function verdictOn(revision: Revision, answer: HandshakeResponse): RevisionVerdict {
  const { result, failure, errorCode, delivery } = answer;
  if (failure) {
    const refused =
      errorCode !== undefined || failure.stage === 'exit' || [400, 404, 405].includes(delivery?.status ?? 0);
    return { revision, accepted: refused ? false : null, detail: failure.message };
  }
  const offered = asString(dig(result, 'protocolVersion'));
  if (isModern(revision) ? speaksModern(answer) : offered === revision)
    return { revision, accepted: true, detail: 'The server agreed.' };
  return {
    revision,
    accepted: false,
    detail: offered ? `The server offered ${offered} in its place.` : 'The server’s answer does not name it.',
  };
}
