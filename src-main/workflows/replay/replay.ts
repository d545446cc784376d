// Sends a recording's steps to a live server, one after the other, and compares the responses.
import { isDeepStrictEqual } from 'node:util';
import type { Difference } from '@shared/api/compare';
import type { StepStatus } from '@shared/api/replay';
import type { Peer } from '@shared/api/workspace';
import { clientCapabilities } from '@shared/identity';
import type { JsonDifference } from '@shared/json/compare';
import { asString } from '@shared/json/values';
import type { Failure } from '@shared/records';
import { isModern, isProtocolVersion } from '@shared/protocol-versions';
import { type StepResponse, readStep, type Step, upTo, failedToRespond } from '../../analysis/diff/plan';
import type { Flow } from '../../recording/flows/flow';
import { flowAt, latestFlows } from '../../recording/flows/flows';
import { summaries } from '../../recording/store/summaries';
import { portableParams } from '../../analysis/diff/responses';
import type { Call } from '../../connect/client/call';
import type { Connection } from '../../connect/client/connection';
import type { Conversation } from '../../connect/client/conversation';
import { deepDifferences } from '../../analysis/diff/differences';
import { readableRules } from '../../analysis/diff/ignore-rules';
import { counts, Classifier } from '../../analysis/diff/classify';
import { Bindings, type Rewritten } from '../../analysis/diff/bindings';
import type { Replacement } from '../../analysis/diff/known-changes';
import { partOf, type Recording } from '../../recording/store/recording';
import { ConnectionError } from '../../connect/transports/transport';
import { notice } from '../../connect/transports/notices';
import { connectionState } from '../../recording/flows/peer';
import { RecordedInputs } from './recorded-inputs';
import { paramsFrom, startCall, turnPages } from './sending';

export interface StepResult {
  step: Step;
  status: StepStatus;
  /** Why it failed, was skipped or was not sent. */
  message?: string;
  failure?: Failure;
  beforeMs?: number;
  afterMs?: number;
  /** The values that went out in place of the recorded ones. */
  replaced: Replacement[];
  differences: Difference[];
  found: JsonDifference[];
  /** Where its requests are in the replay's own recording. */
  sent?: Step['flows'];
}

const LEGACY_ONLY = new Set([
  'ping',
  'logging/setLevel',
  'resources/subscribe',
  'resources/unsubscribe',
  'tasks/list',
]);
/** The connection sends these itself. */
const OWN_NOTIFICATIONS = /^notifications\/(initialized|cancelled|progress)$/;

export class Replay {
  /** By the step's number, in the order in which they ran. */
  readonly results = new Map<number, StepResult>();
  /** Once set, nothing more is sent. */
  stopped = false;
  private readonly bindings = new Bindings();
  /** How many of `steps` have run or been passed over. */
  private passed = 0;
  private readonly inputs: RecordedInputs;
  private readonly peer?: Peer;
  private classifier = new Classifier([]);
  private previous?: Step;
  private acrossEras = false;

  /** It takes over the connection's input requests. The connection's own asker gets those with no recorded response. */
  constructor(
    private readonly baseline: Recording,
    readonly steps: Step[],
    readonly connection: Connection,
  ) {
    this.peer = upTo(baseline, undefined, () => connectionState(baseline).peer);
    this.inputs = new RecordedInputs(baseline, this.bindings);
    const { options, server } = connection;
    const { onInputRequest } = options;
    options.handlesRoots = !server.roots?.length;
    options.onInputRequest = async (request, signal) => {
      const recorded = this.inputs.find(request);
      return recorded
        ? recorded.result
        : request.method === 'roots/list'
          ? undefined
          : onInputRequest?.(request, signal);
    };
    this.actAsRecordedClient();
  }

  /** Sets the paths to leave out, and weighs the results so far again. */
  ignore(rules: string[]): void {
    this.classifier = new Classifier(readableRules(rules));
    for (const result of this.results.values()) this.weigh(result);
  }

  /** Connects where needed. Rejects with a `ConnectionError` if it cannot. */
  async run(step: Step): Promise<StepResult> {
    for (const left of this.steps.slice(this.passed, step.number - 1)) this.passOver(left, 'was left out');
    this.passed = step.number;
    if (step.skip) this.passOver(step, 'was skipped');
    const result = step.skip ? skipped(step, step.skip) : await this.send(step, await this.connect(step));
    this.results.set(step.number, result);
    return result;
  }

  /** The recorded response to a step, and the new one if it has run. */
  responses(step: Step): { before: string; after?: string } {
    const flows = this.results.get(step.number)?.sent;
    return {
      before: readStep(step, this.acrossEras).response,
      after: flows && readStep({ ...step, flows }, this.acrossEras).response,
    };
  }

  /** Cancels the call under way, and ends the connection for good. */
  async stop(): Promise<void> {
    this.stopped = true;
    for (const call of this.connection.conversation?.calls.values() ?? []) call.cancel();
    await this.connection.close();
  }

  private passOver(step: Step, missing: string): void {
    const before = readStep(step, this.acrossEras);
    this.learn(step, this.bindings.rewrite(portableParams(before.flow) ?? '{}', step), before, missing);
  }

  /** `after` is the new response, or why there is none. */
  private learn(step: Step, request: Rewritten, before: StepResponse, after: StepResponse | string): void {
    const isMissing = typeof after === 'string';
    if (step.list && (isMissing || step.list !== 'resources')) {
      // What a server offers keeps its name, so a call to it does not depend on the list.
      this.bindings.learn(step, request, before.response, { after: before.response });
    } else if (isMissing || (after.flow.outcome !== 'ok' && before.flow.outcome === 'ok')) {
      this.bindings.learn(step, request, before.response, { missing: isMissing ? after : 'failed' });
    } else this.bindings.learn(step, request, before.response, { after: after.response });
    const cursor = ({ listing }: StepResponse): string => JSON.stringify({ cursor: listing?.nextCursor });
    if (before.listing?.nextCursor)
      this.bindings.learn(
        step,
        request,
        cursor(before),
        isMissing ? { missing: after } : { after: cursor(after) },
      );
  }

  /** Servers offer and ask according to what the client declares. */
  private actAsRecordedClient(): void {
    const { connection, peer } = this;
    if (!peer) return;
    const { server } = connection;
    const isUsual = isDeepStrictEqual(
      peer.clientCapabilities,
      clientCapabilities(server, peer.protocolVersion),
    );
    connection.server = {
      ...server,
      clientName: server.clientName ?? asString(peer.clientInfo?.name),
      capabilities: server.capabilities ?? (isUsual ? undefined : peer.clientCapabilities),
    };
  }

  /** It starts the server again where the recording did, and after a crash. */
  private async connect(step: Step): Promise<Conversation> {
    const { connection, previous } = this;
    if (connection.status === 'connecting') await connection.ready().catch(() => {});
    const goesOn = !this.stopped && connection.status === 'ready' && previous?.restarts === step.restarts;
    const conversation = goesOn ? await connection.ready() : await this.open();
    this.acrossEras =
      this.peer !== undefined && isModern(this.peer.protocolVersion) !== conversation.sender.modern;
    if (goesOn) await this.notifyBetween(conversation, previous.seq, step.seq);
    this.previous = step;
    return conversation;
  }

  /** Detection picks the newest protocol version, so an older recorded one is asked for first. */
  private async open(): Promise<Conversation> {
    const { connection } = this;
    const { server, recording } = connection;
    const recorded = this.peer?.protocolVersion;
    if (this.stopped) throw new ConnectionError({ stage: 'lost', message: 'The replay was stopped.' });
    if (
      this.previous ||
      isProtocolVersion(server.protocol) ||
      !isProtocolVersion(recorded) ||
      isModern(recorded)
    )
      return connection.open();
    connection.server = { ...server, protocol: recorded };
    try {
      return await connection.open();
    } catch (error) {
      const responded = [...latestFlows(recording, 'initialize')].some(({ firstResponse }) => firstResponse);
      const stage = connection.failure?.stage;
      if (this.stopped || stage === 'authorization' || !(responded || stage === 'http')) throw error;
      connection.server = server;
      return connection.open();
    }
  }

  private async notifyBetween({ sender }: Conversation, after: number, before: number): Promise<void> {
    const { baseline } = this;
    for (const { seq, from } of summaries(baseline, { kinds: ['notification'], after, before })) {
      const notification = from === 'client' ? baseline.message(seq) : undefined;
      const method = notification?.message.method;
      if (!notification || !method || OWN_NOTIFICATIONS.test(method) || this.acrossEras) continue;
      const caller = { number: this.passed, name: '', mayWrite: true };
      const { text, problem } = this.bindings.rewrite(partOf(notification, 'params') ?? '{}', caller);
      if (problem === undefined) await sender.notify(method, paramsFrom(text));
      else notice(sender.channel.wire, `${method} was not sent: ${problem}`);
    }
  }

  private async send(step: Step, conversation: Conversation): Promise<StepResult> {
    const { method } = step;
    const { sender } = conversation;
    const { recording } = this.connection;
    if (this.acrossEras && sender.modern && LEGACY_ONLY.has(method))
      return skipped(step, `${sender.protocolVersion} has no ${method}.`);
    const before = readStep(step, this.acrossEras);
    const request = this.bindings.rewrite(portableParams(before.flow) ?? '{}', step);
    const { text, replaced, problem } = request;
    if (problem !== undefined) {
      this.learn(step, request, before, 'was not sent');
      return { ...skipped(step, problem), status: 'not sent' };
    }
    const sent: Flow[] = [];
    const finish = (call: Call): Call['outcome'] => {
      const flow = flowAt(recording, call.seq, Infinity);
      if (flow) sent.push(flow);
      return call.outcome;
    };
    let failure: Failure | undefined;
    try {
      this.inputs.expect(step, before.flow.inputRequests);
      if (before.listing) {
        const pages = before.listing.finished ? Infinity : step.flows.length;
        await turnPages(conversation, before.listing.kind, text, pages, finish);
      } else await finish(await startCall(conversation, method, text));
    } catch (error) {
      if (!(error instanceof ConnectionError)) throw error;
      failure = error.failure;
    }
    const [first, ...rest] = sent;
    const flows: Step['flows'] | undefined = first && [first, ...rest];
    const after: StepResponse | undefined = flows && readStep({ ...step, flows }, this.acrossEras);
    // A call that ended over an input request that nobody could respond to is a difference, not a failure.
    const failed = failure && (!after || failedToRespond(after.flow) || sender.channel.ended);
    const found = failed ? [] : deepDifferences(before.response, after?.response);
    this.learn(step, request, before, failed || !after ? 'failed' : after);
    return this.weigh({
      step,
      status: failed ? 'failed' : 'same',
      message: failure?.message ?? this.inputs.problem,
      failure: failed ? failure : undefined,
      beforeMs: before.milliseconds,
      afterMs: after?.milliseconds,
      replaced,
      found,
      differences: [],
      sent: flows,
    });
  }

  private weigh(result: StepResult): StepResult {
    result.differences = this.classifier.classify(result.step, result.found, result.replaced);
    if (result.status === 'same' || result.status === 'different')
      result.status = result.differences.some(counts) ? 'different' : 'same';
    return result;
  }
}

function skipped(step: Step, message: string): StepResult {
  return { step, status: 'skipped', message, replaced: [], found: [], differences: [] };
}

/** The result of a step that was not sent because the server could not be reached. */
export function unreached(step: Step, failure: Failure): StepResult {
  return {
    ...skipped(step, step.skip ?? failure.message),
    status: step.skip ? 'skipped' : 'failed',
    failure,
  };
}
