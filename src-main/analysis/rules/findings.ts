// Runs the rules over a recording's records as they are indexed.
import { bySeverity, type Finding } from '@shared/findings';
import { messageOf } from '@shared/format';
import type { Side, WireRecord } from '@shared/records';
import { clearFindings, frameSharingFindings, markFinding } from '../../recording/store/finding-marks';
import { summaryAt } from '../../recording/store/summaries';
import type { Arrival, Recording } from '../../recording/store/recording';
import type { Hooks, Particulars } from './rule';
import { RULES } from './rule-list';
import { ConnectionTracker } from './connection-tracker';
import { Interference } from './interference';
import type { ObservedFrame, Spot } from './observed';
import { type Stray, StrayLines } from './stray-lines';
import { Tally } from './tally';

type HookName = Exclude<keyof Hooks, 'notified'>;
type HookLists = { [Name in HookName]: NonNullable<Hooks[Name]>[] } & {
  /** For the methods that some rule names. `notification` is for all others. */
  notified: Map<string, NonNullable<Hooks['notification']>[]>;
};

function listed(all: Hooks[]): HookLists {
  const of = <Name extends HookName>(name: Name, among = all): NonNullable<Hooks[Name]>[] =>
    among.map((hooks) => hooks[name]).filter((hook) => hook !== undefined);
  const notifiedOf = (method: string): HookLists['notification'] =>
    of(
      'notification',
      all.filter(({ notified }) => notified?.includes(method) ?? true),
    );
  const named = all.flatMap(({ notified = [] }) => notified);
  return {
    frame: of('frame'),
    stray: of('stray'),
    request: of('request'),
    notification: notifiedOf(''),
    notified: new Map(named.map((method) => [method, notifiedOf(method)])),
    response: of('response'),
    event: of('event'),
    runEnd: of('runEnd'),
    settled: of('settled'),
  };
}

export class Findings {
  readonly tracker: ConnectionTracker;
  readonly tallies: Tally[] = RULES.map((rule) => new Tally(rule));
  muted: ReadonlySet<string> = new Set();
  /** Set if a rule threw, which leaves that record partly unchecked. */
  fault?: string;
  /** After any change. `fresh` is set for a finding that is no repeat. */
  onChange?: (fresh?: Finding) => void;
  private readonly interference: Interference;
  private readonly ordinary: HookLists;
  private readonly probing: HookLists;
  private readonly strays: Record<Side, StrayLines>;
  /** The record being checked, of which no view has heard yet. */
  private current = -1;

  /** It has to be made before the recording's first record is indexed. */
  constructor(readonly recording: Recording) {
    const tracker = (this.tracker = new ConnectionTracker(recording));
    this.interference = new Interference(recording);
    const hooks = this.tallies.map((tally) =>
      tally.rule.watch(
        (spot, message, particulars = {}) => this.add(tally, spot, message, particulars),
        tracker,
      ),
    );
    this.ordinary = listed(hooks);
    this.probing = listed(hooks.filter((_, position) => RULES[position]?.seesProbes));
    const emit = (stray: Stray): void => this.hooks.stray.forEach((hook) => hook(stray));
    this.strays = { client: new StrayLines('client', emit), server: new StrayLines('server', emit) };
    recording.observe((arrival) => this.check(arrival));
  }

  /** Those of rules that are not muted, most severe first and then in order. */
  list(): Finding[] {
    return this.heard()
      .flatMap(({ findings }) => [...findings.values()])
      .toSorted((a, b) => bySeverity(a, b) || a.seq - b.seq);
  }

  at(seq: number): Finding[] {
    const { recording } = this;
    const side = summaryAt(recording, seq)?.from ?? 'client';
    return this.heard()
      .flatMap((tally) => tally.at(recording.slotOf(seq), seq, side))
      .toSorted(bySeverity);
  }

  mute(rules: string[]): void {
    if (rules.length === this.muted.size && rules.every((rule) => this.muted.has(rule))) return;
    const { recording } = this;
    this.muted = new Set(rules);
    for (const tally of this.tallies) tally.eachMark((slot) => clearFindings(recording, slot));
    for (const tally of this.heard())
      tally.eachMark((slot, severity) => markFinding(recording, slot, severity));
    recording.revision++;
    this.onChange?.();
  }

  /** For a rule that is too costly to watch the traffic, and is run on request. */
  report(rule: string, spot: Spot, message: string, particulars: Particulars): void {
    const tally = this.tallies.find((each) => each.rule.id === rule);
    if (!tally) throw new Error(`There is no rule named ${rule}.`);
    this.add(tally, spot, message, particulars);
  }

  /** For a recording that will get no more records. It has to stay open until this resolves. */
  async finish(): Promise<void> {
    this.endRun('end-of-file');
    await this.settled();
  }

  /** Resolves once the results that have come are validated. */
  async settled(): Promise<void> {
    await Promise.all(this.ordinary.settled.map((settled) => settled()));
  }

  /** Drops the work that was put off, for a recording that is about to be closed. */
  stop(): void {
    this.tracker.stopped = true;
  }

  private get hooks(): HookLists {
    const probe = this.tracker.probe?.name;
    return probe === undefined || probe === 'address' ? this.ordinary : this.probing;
  }

  private heard(): Tally[] {
    return this.tallies.filter(({ rule }) => !this.muted.has(rule.id));
  }

  private add(tally: Tally, spot: Spot, message: string, given: Particulars): void {
    const { recording } = this;
    if (this.interference.explains(tally.rule.id, spot)) return;
    const frame = frameSharingFindings(recording, spot.slot);
    const particulars = frame === undefined ? given : { ...given, also: [frame] };
    const fresh = tally.add(spot, recording.seqAt(spot.slot), message, particulars);
    if (this.muted.has(tally.rule.id)) return this.onChange?.();
    const { severity = tally.rule.severity, also = [] } = particulars;
    for (const slot of [spot.slot, ...also])
      if (markFinding(recording, slot, severity) && slot !== this.current) recording.revision++;
    this.onChange?.(fresh);
  }

  private check({ record, slot, parsed }: Arrival): void {
    if (record.type === 'stderr') return;
    this.current = slot;
    try {
      if (record.type === 'frame' && parsed) this.checkFrame({ slot, from: record.from, record, parsed });
      else this.checkEvent(record, slot);
    } catch (error) {
      // The traffic goes on whatever a rule does.
      this.fault ??= `Record #${record.seq} could not be checked: ${messageOf(error)}`;
    }
    this.current = -1;
  }

  private checkFrame(frame: ObservedFrame): void {
    const { tracker, hooks } = this;
    const { messages, problem, json } = frame.parsed;
    const isStray = messages.length === 0 && problem !== 'oversize' && !json?.includes('"jsonrpc"');
    if (isStray && tracker.lineFramed) this.strays[frame.from].add(frame);
    else this.strays[frame.from].flush();
    for (const hook of hooks.frame) hook(frame);
    for (const message of messages) {
      const seen = tracker.place(frame, message);
      try {
        const named = message.kind === 'notification' ? hooks.notified.get(seen.method) : undefined;
        for (const hook of named ?? hooks[message.kind]) hook(seen);
      } finally {
        tracker.takeMessage(seen);
      }
    }
  }

  private checkEvent(record: WireRecord, slot: number): void {
    const { tracker } = this;
    this.interference.take(record);
    const exchange = tracker.exchangeOf(record, slot);
    const event = record.type === 'connection' ? record.event : undefined;
    for (const hook of this.hooks.event) hook(record, slot, exchange);
    // A bridge ends one host's process while the calls of the others go on.
    if (record.type === 'process-exit' && !(tracker.crowded && record.requested)) this.endRun('exit');
    else if (event === 'opening' || event === 'failed' || event === 'closed') this.endRun('closed');
    tracker.takeEvent(record, slot, exchange);
  }

  private endRun(cause: Parameters<NonNullable<Hooks['runEnd']>>[0]): void {
    for (const strays of Object.values(this.strays)) strays.flush();
    for (const hook of this.hooks.runEnd) hook(cause);
    for (const call of this.tracker.openCalls()) this.tracker.abandon(call);
    this.tracker.progress.clear();
  }
}
