// Calls one tool many times, over connections that are open and have listed their tools.
import { performance } from 'node:perf_hooks';
import { formatCount, messageOf } from '@shared/format';
import type { RawJson } from '@shared/json/exact';
import { asArray, asNumber, asString, dig } from '@shared/json/values';
import { DEFAULT_TIMEOUT_SECONDS } from '@shared/limits';
import { LOAD_DEFAULTS, LOAD_LIMITS, type LoadPlan, type LoadReport, type LoadSample } from '@shared/load';
import { describeError } from '@shared/messages';
import { readSchema } from '@shared/schema/read';
import type { Call } from '../../connect/client/call';
import { callParams } from '../../connect/client/call-params';
import type { Connection } from '../../connect/client/connection';
import { isFailure, type Outcome } from '../../connect/client/outcome';
import { ChurningMap } from '../../platform/churning-map';
import { flowAt } from '../../recording/flows/flows';
import { Measurements } from './measurements';
import { varyingArguments } from './varying-arguments';

const TICK_MS = 250;
/** The share of the time in which the event loop had work. Past it, calls waited for Wirelens: even an instant server takes up to a fifth. */
const BUSY = 0.75;

/** It cannot begin. */
export class LoadRefused extends Error {}

export interface LoadOptions {
  /** The user has agreed to call a tool that is not read-only. */
  confirmed: boolean;
  /** How to agree, for the refusal. */
  hint?: string;
  onSample?(sample: LoadSample): void;
}

interface Lane {
  connection: Connection;
  number: number;
  inFlight: number;
}

export class LoadTest {
  readonly measurements = new Measurements();
  /** Never rejects. */
  readonly report: Promise<LoadReport>;
  private readonly lanes: Lane[];
  private readonly inFlight = new ChurningMap<number, Call>();
  private readonly argumentsOf: (n: number) => RawJson;
  private readonly concurrency: number;
  private readonly lengthMs: number;
  private readonly total: number;
  private readonly began: number;
  private readonly utilization: ReturnType<typeof performance.eventLoopUtilization>;
  private readonly ticker: NodeJS.Timeout;
  private sent = 0;
  private unfinished = 0;
  private notSent = 0;
  private ended?: LoadReport['ended'];
  /** When the last call went out, or would have. */
  private closedAtMs?: number;
  private cancelling = false;
  private nextDue?: NodeJS.Timeout;
  private resolve?: (report: LoadReport) => void;

  /** Begins at once. Throws a `LoadRefused`. */
  constructor(
    connections: Connection[],
    private readonly plan: LoadPlan,
    private readonly options: LoadOptions,
  ) {
    const { tool, rate, seconds, calls } = plan;
    const definition = connections[0]?.conversation?.tool(tool);
    if (dig(definition, 'annotations', 'readOnlyHint') !== true && !options.confirmed)
      throw new LoadRefused(
        `${definition ? `"${tool}" is not marked read-only, so each call may change something.` : `The server does not list "${tool}". Check the name: only a tool that is listed as read-only is called without asking.`} ${options.hint ?? ''}`.trimEnd(),
      );
    try {
      this.argumentsOf = varyingArguments(
        plan.args,
        readSchema(JSON.stringify(dig(definition, 'inputSchema'))),
      );
    } catch (error) {
      throw new LoadRefused(messageOf(error));
    }
    this.lanes = connections.map((connection, at) => ({ connection, number: at + 1, inFlight: 0 }));
    this.concurrency =
      plan.concurrency ??
      Math.max(connections.length, rate ? LOAD_DEFAULTS.concurrencyWithRate : LOAD_DEFAULTS.concurrency);
    this.lengthMs = 1000 * (seconds ?? (calls ? LOAD_LIMITS.seconds : LOAD_DEFAULTS.seconds));
    this.total = Math.min(calls ?? Infinity, rate ? Math.ceil((rate * this.lengthMs) / 1000) : Infinity);
    this.report = new Promise((resolve) => (this.resolve = resolve));
    this.began = performance.now();
    this.utilization = performance.eventLoopUtilization();
    this.ticker = setInterval(() => this.tick(), TICK_MS);
    this.advance();
  }

  /** Sends no more, and cancels what is in flight. */
  stop(): void {
    this.close({ cause: 'stopped', message: 'The run was stopped early.' });
    this.cancelAll();
  }

  private get elapsedMs(): number {
    return performance.now() - this.began;
  }

  private dueMs(position: number): number | undefined {
    return this.plan.rate && (position * 1000) / this.plan.rate;
  }

  private advance(): void {
    while (this.closedAtMs === undefined) {
      const now = this.elapsedMs;
      const due = this.dueMs(this.sent) ?? now;
      const lane = this.freestLane();
      // The last calls of a schedule may be a little late.
      const isTimeUp = now >= this.lengthMs && (!this.plan.rate || now - due > TICK_MS);
      if (isTimeUp || this.sent >= Math.min(this.total, LOAD_LIMITS.calls)) this.close(this.limitReached());
      else if (!lane) return this.checkConnections();
      else if (this.inFlight.size >= this.concurrency) return;
      else if (due > now) return this.advanceIn(due - now);
      else this.send(lane, now - due);
    }
    if (this.inFlight.size === 0) this.finish();
  }

  private advanceIn(milliseconds: number): void {
    this.nextDue ??= setTimeout(() => {
      this.nextDue = undefined;
      this.advance();
    }, milliseconds);
  }

  private freestLane(): Lane | undefined {
    let freest: Lane | undefined;
    // Equally free connections take turns.
    for (let offset = 0; offset < this.lanes.length; offset++) {
      const lane = this.lanes[(this.sent + offset) % this.lanes.length];
      if (lane?.connection.status === 'ready' && lane.inFlight < (freest?.inFlight ?? Infinity))
        freest = lane;
    }
    return freest;
  }

  /** One that is renewing its session may come back. */
  private checkConnections(): void {
    const lost = this.lanes.find(({ connection }) => !['ready', 'connecting'].includes(connection.status));
    if (!lost) return;
    const cause = lost.connection.failure?.message ?? 'The connection was closed.';
    this.close({ cause: 'connection', message: `The run ended early. ${cause}` });
    if (this.inFlight.size === 0) this.finish();
  }

  private limitReached(): LoadReport['ended'] {
    const { calls, seconds } = this.plan;
    if (this.sent >= LOAD_LIMITS.calls && this.sent < this.total)
      return {
        cause: 'limit',
        message: `The run ended at the limit of ${formatCount(LOAD_LIMITS.calls)} calls.`,
      };
    return calls && !seconds && this.sent < calls
      ? { cause: 'limit', message: 'The run ended at the limit of an hour.' }
      : undefined;
  }

  /** `lateMs` is how long ago the call fell due. */
  private send(lane: Lane, lateMs: number): void {
    const { conversation, recording } = lane.connection;
    if (!conversation || conversation.sender.channel.ended)
      return this.close({ cause: 'connection', message: 'The connection ended.' });
    const params = callParams(conversation, { method: 'tools/call', name: this.plan.tool });
    const n = ++this.sent;
    params.arguments = this.argumentsOf(n);
    const sentAt = performance.now();
    const call = conversation.call('tools/call', params);
    const end = (outcome?: Outcome, failure?: unknown): void => {
      const flow = flowAt(recording, call.seq);
      const place = { connection: lane.number, seq: call.seq };
      const { measurements } = this;
      measurements.addTime(lateMs + (flow?.durationMs ?? performance.now() - sentAt), place);
      if (!outcome && this.cancelling) this.unfinished++;
      else {
        measurements.calls++;
        const kind = !flow || flow.outcome === 'pending' ? 'lost' : flow.outcome;
        if (!outcome) measurements.addError(kind, messageOf(failure), place);
        else if (isFailure(outcome))
          measurements.addError(kind, errorText(outcome), place, asNumber(dig(outcome.value, 'code')));
      }
      lane.inFlight--;
      this.inFlight.take(n);
      if (!outcome) this.checkConnections();
      this.advance();
    };
    lane.inFlight++;
    this.inFlight.set(n, call);
    call.outcome.then(end, (failure: unknown) => end(undefined, failure));
  }

  private tick(): void {
    const now = this.elapsedMs;
    this.options.onSample?.(this.measurements.sample(now));
    // Progress puts a call's own timeout off for ever.
    const timeoutMs = 1000 * (this.lanes[0]?.connection.server.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS);
    if (now > this.lengthMs + timeoutMs + 2 * TICK_MS) this.cancelAll();
    if (this.closedAtMs === undefined) this.checkConnections();
    this.advance();
  }

  private close(ended: LoadReport['ended']): void {
    this.ended ??= ended;
    if (this.closedAtMs !== undefined) return;
    const now = (this.closedAtMs = this.elapsedMs);
    clearTimeout(this.nextDue);
    if (ended?.cause === 'connection' || now - (this.dueMs(this.sent) ?? now) <= TICK_MS) return;
    // A stall that lasts to the end must show too.
    for (let position = this.sent; position < Math.min(this.total, LOAD_LIMITS.calls); position++) {
      const waited = now - (this.dueMs(position) ?? Infinity);
      if (waited < 0) break;
      this.measurements.addTime(waited);
      this.notSent++;
    }
  }

  private cancelAll(): void {
    this.cancelling = true;
    // The second gives up on a task that does not end when it is asked to.
    for (const call of this.inFlight.values()) for (let tries = 0; tries < 2; tries++) call.cancel();
    if (this.inFlight.size === 0) this.finish();
  }

  private finish(): void {
    const { resolve, plan, unfinished, notSent, ended } = this;
    if (!resolve) return;
    this.resolve = undefined;
    clearInterval(this.ticker);
    // At a rate, the last call owns its share of the time however soon it ends.
    const durationMs = Math.max(this.elapsedMs, this.dueMs(this.sent) ?? 0);
    const limitedByWirelens = performance.eventLoopUtilization(this.utilization).utilization > BUSY;
    resolve({
      tool: plan.tool,
      ...this.measurements.summary(durationMs),
      unfinished,
      notSent,
      limitedByWirelens,
      ended,
    });
  }
}

function errorText({ field, value }: Outcome): string {
  if (field === 'error') return describeError(value);
  const texts = asArray(dig(value, 'content')).flatMap((block) => asString(dig(block, 'text')) ?? []);
  return texts[0] ?? 'The result has isError and no text.';
}
