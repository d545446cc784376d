// Connects, lists everything and runs the probes. It calls no tool, and the rules check what it provokes.
import type { CheckReport, VersionVerdict } from '@shared/api/findings';
import { formatDuration } from '@shared/format';
import { clientInfo } from '@shared/identity';
import { asString, dig } from '@shared/json/values';
import { declaresApps, viewUriOf } from '@shared/mcp-apps/definitions';
import { declares, LIST_KINDS, LISTS } from '@shared/lists';
import { headerValue, type ProbeName } from '@shared/records';
import { isModern, type ProtocolVersion, PROTOCOL_VERSIONS } from '@shared/protocol-versions';
import { skillFrom } from '@shared/skills';
import type { TransportKind } from '@shared/transport-kind';
import type { Channel } from '../../connect/client/channel';
import type { Connection } from '../../connect/client/connection';
import type { Conversation } from '../../connect/client/conversation';
import { responseTo, type HandshakeResponse, speaksModern } from '../../connect/client/handshake-responses';
import { MessageSender } from '../../connect/client/message-sender';
import type { SentFrame } from '../../connect/client/sent-frame';
import { PROBE } from '../../analysis/rules/checks/probe-requests';
import { isInconclusive } from '../../analysis/rules/checks/refusals';
import { latestFlows } from '../../recording/flows/flows';
import type { Listing } from '../../recording/flows/listing';
import { CLOSED, failureOf } from '../../connect/transports/notices';
import { ConnectionError } from '../../connect/transports/transport';
import { settlesWithin } from '../../connect/transports/waiting';
import { harmlessMethod, requestProbes } from './probe-list';
import { readSkill } from './read-skill';
import { readinessOf } from './readiness';

const RESPONSE_WAIT_MS = 3000;
/** A probe that starts the server again waits this many times as long as the first start took. */
const START_MARGIN = 3;

const MOST_VIEWS = 200;
/** No further skill is begun after this many, since a list of skills may be of any length. */
const MOST_SKILL_READS = 2000;

const ENDED = 'the connection had ended';

type Skipped = string | false;

interface EndedSession {
  id: string;
  deleted: boolean;
}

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
      const { protocolVersion: version, channel } = conversation.sender;
      report.protocolVersion = version;
      await this.listAll(conversation);
      report.readiness = readinessOf(connection.recording);
      await this.probeConnection(conversation);
      const session = await this.endSession();
      if (session) await this.probeEndedSession(session, version);
      await this.probeVersions(channel.kind, version, conversation);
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
    let tools: Listing | undefined;
    for (const kind of LIST_KINDS.filter((each) => declares(conversation.peer?.capabilities, LISTS[each]))) {
      this.step(`Listing ${kind}`);
      const listing = await conversation.list(kind);
      if (kind === 'tools') tools = listing;
      if (kind === 'skills') await this.readSkills(conversation, listing);
    }
    await this.probe('unstable-list-order', 'Lists its tools in the same order', async () => {
      if (!tools) return 'the server has no tools';
      if (tools.problem) return 'tools/list failed';
      this.step('Listing tools again');
      const again = await conversation.list('tools');
      return (
        (again.problem !== undefined || namesIn(again) !== namesIn(tools)) &&
        'the second list was another one'
      );
    });
    if (tools && declaresApps(conversation.peer?.clientCapabilities))
      await this.readViews(conversation, tools);
  }

  private async readViews(conversation: Conversation, tools: Listing): Promise<void> {
    const uris = [...new Set(tools.items.flatMap(({ value }) => viewUriOf(value) ?? []))];
    if (uris.length === 0) return;
    await this.probe('app-view-unreadable', 'Serves the views of its tools', async () => {
      this.step('Reading the views');
      try {
        for (const uri of uris.slice(0, MOST_VIEWS))
          await conversation.call('resources/read', { uri }).outcome;
      } catch (error) {
        return failureOf(error, 'lost').message;
      }
      return uris.length > MOST_VIEWS && `only the first ${MOST_VIEWS} were read`;
    });
  }

  private async readSkills(conversation: Conversation, { items }: Listing): Promise<void> {
    const skills = items.map(({ value }) => skillFrom(value));
    if (skills[0]) await conversation.call('skills/get', { uri: skills[0].uri }).outcome;
    let reads = 0;
    for (const skill of skills) {
      if (reads >= MOST_SKILL_READS) return;
      this.step('Verifying skills');
      reads += await readSkill(conversation, skill);
    }
  }

  /** `run` gives the reason why the probe was not made, or showed nothing. */
  private async probe(rule: string, title: string, run: () => Promise<Skipped> | Skipped): Promise<void> {
    const skipped = (await run()) || undefined;
    this.report.probes.push({ rule, title, skipped });
  }

  /** Those that may end the server come last. */
  private async probeConnection(conversation: Conversation): Promise<void> {
    const { channel } = conversation.sender;
    const offStdio = channel.kind !== 'stdio' && 'only for stdio';
    for (const { rule, title, skipped, requests } of requestProbes(conversation))
      await this.probe(rule, title, async () => {
        if (skipped) return skipped;
        for (const { name, step, send } of requests) {
          if (channel.ended) return ENDED;
          this.step(step, name);
          const reason = whyInconclusive(await this.responseInTime(send(), 'the probe'));
          if (reason) return reason;
        }
        return false;
      });
    await this.probe('ignores-stdin-close', 'Exits when stdin closes', async () => {
      if (offStdio || channel.ended) return offStdio || ENDED;
      this.step('Closing stdin', 'stdin-close');
      await channel.close(CLOSED, PROBE.exitWaitMs);
      return false;
    });
    await this.probe(
      'discover-breaks-server',
      'Keeps running after server/discover',
      () => offStdio || (!this.triedDiscovery && 'the connection began with initialize'),
    );
  }

  private get triedDiscovery(): boolean {
    const [discovery] = latestFlows(this.connection.recording, 'server/discover');
    return discovery !== undefined;
  }

  /** Closes the connection. Gives its session, if it had one, and whether the server agreed to end it. */
  private async endSession(): Promise<EndedSession | undefined> {
    let session: (EndedSession & { seq: number }) | undefined;
    const stopObserving = this.connection.recording.observe(({ record }) => {
      const id =
        record.type === 'http-request' &&
        record.method === 'DELETE' &&
        headerValue(record.headers, 'mcp-session-id');
      if (id) session = { id, seq: record.seq, deleted: false };
      else if (record.type === 'http-response' && record.http === session?.seq)
        session.deleted = record.status < 300;
    });
    await this.connection.close().finally(stopObserving);
    return session;
  }

  private probeEndedSession({ id, deleted }: EndedSession, version: string | undefined): Promise<void> {
    return this.probe('ended-session-accepted', 'Refuses an ended session', async () => {
      if (!deleted) return 'the server did not agree to DELETE';
      this.step('Using the session after its end', 'ended-session');
      return whyInconclusive(
        await this.onNewChannel('http', (channel) => {
          const sender = new MessageSender(channel, this.connection, version);
          return sender.sendText(sender.compose('ping'), { 'Mcp-Session-Id': id });
        }),
      );
    });
  }

  /** Each needs a connection of its own, since a server settles on one protocol version for each. */
  private async probeVersions(
    kind: TransportKind,
    settled: string | undefined,
    conversation: Conversation,
  ): Promise<void> {
    const { triedDiscovery } = this;
    await this.probe('unknown-version-accepted', 'Turns down an unknown version', async () => {
      this.step('Asking for a protocol version that does not exist', 'unknown-version');
      const method = isModern(settled) ? harmlessMethod(conversation) : 'initialize';
      return whyInconclusive(await this.open(kind, PROBE.version, method));
    });
    for (const version of PROTOCOL_VERSIONS) {
      if (version === settled)
        this.report.revisions.push({ revision: version, accepted: true, detail: 'The check ran in it.' });
      else if (isModern(version) && triedDiscovery)
        this.report.revisions.push({
          revision: version,
          accepted: false,
          detail: 'The connection fell back to initialize.',
        });
      else {
        this.step(`Trying ${version}`, 'revision');
        const response = await this.open(kind, version, isModern(version) ? 'server/discover' : 'initialize');
        this.report.revisions.push(verdictOn(version, response));
      }
    }
  }

  private open(kind: TransportKind, version: string, method: string): Promise<HandshakeResponse> {
    const { connection } = this;
    const params = { protocolVersion: version, capabilities: {}, clientInfo: clientInfo(connection.server) };
    return this.onNewChannel(kind, (channel) =>
      method === 'initialize'
        ? new MessageSender(channel, connection).request(method, params)
        : new MessageSender(channel, connection, version).request(method),
    );
  }

  private async onNewChannel(
    kind: TransportKind,
    send: (channel: Channel) => SentFrame,
  ): Promise<HandshakeResponse> {
    try {
      const channel = await this.connection.probeChannel(kind);
      const sent = send(channel);
      const response = await this.responseInTime(sent, sent.method, START_MARGIN * this.startMs);
      await channel.close();
      return response;
    } catch (error) {
      return { failure: failureOf(error, 'start') };
    }
  }

  private async responseInTime(sent: SentFrame, method: string, moreMs = 0): Promise<HandshakeResponse> {
    const response = responseTo(sent, method);
    const waitMs = Math.max(RESPONSE_WAIT_MS, this.startMs) + moreMs;
    if (!(await settlesWithin(response, waitMs)))
      sent.abandon(
        'timeout',
        { stage: 'answer', message: `No response to ${method} came within ${formatDuration(waitMs)}.` },
        { hangUp: true },
      );
    return response;
  }
}

const namesIn = ({ items }: Listing): string => JSON.stringify(items.map(({ value }) => dig(value, 'name')));

/** A failure that is no response of the server's passes nothing. Where the rule reports it too, the finding counts. */
function whyInconclusive({ failure, errorCode, delivery }: HandshakeResponse): Skipped {
  const status = delivery?.status;
  const responded = errorCode !== undefined || (status ?? 0) >= 300;
  return failure !== undefined && (isInconclusive(status) || !responded) && failure.message;
}

function verdictOn(version: ProtocolVersion, response: HandshakeResponse): VersionVerdict {
  const { result, failure, errorCode, delivery } = response;
  if (failure) {
    const refused =
      errorCode !== undefined || failure.stage === 'exit' || [400, 404, 405].includes(delivery?.status ?? 0);
    return { revision: version, accepted: refused ? false : null, detail: failure.message };
  }
  const offered = asString(dig(result, 'protocolVersion'));
  if (isModern(version) ? speaksModern(response) : offered === version)
    return { revision: version, accepted: true, detail: 'The server agreed.' };
  return {
    revision: version,
    accepted: false,
    detail: offered
      ? `The server offered ${offered} in its place.`
      : 'The server’s response does not name it.',
  };
}
