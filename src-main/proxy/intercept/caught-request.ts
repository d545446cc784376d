import { STATUS_CODES } from 'node:http';
import { formatCount, formatDuration } from '@shared/format';
import { explainRule } from '@shared/intercept/explain';
import type { RuleState } from '@shared/intercept/state';
import { RawJson } from '@shared/json/exact';
import { compact, textAt } from '@shared/json/text';
import type { Message } from '@shared/messages';
import { ERROR_CODES } from '@shared/protocol-versions';
import { type InterceptAction, otherSide, type Side } from '@shared/records';
import { claimedVersion, errorFrame, frameOf } from '../frames';
import { type Recorder, recordStep, recordWithheld } from './journal';
import { changesFor, patched } from './patch';
import type { Route, Verdict } from './verdict';

/** Nothing slows a host down whose frames are kept back, since that would hold up its other flows. */
export const KEPT_LIMITS = { frames: 1000, bytes: 256 * 1024 * 1024 };

/** The request or its response, while the interceptor has it. */
export interface CaughtFrame {
  side: Side;
  bytes: Buffer;
  seq: number;
  decide(verdict: Verdict): void;
}

type Stage =
  | { is: 'awaiting-response' | 'over' }
  | { is: 'held' | 'dropped'; frame: CaughtFrame }
  | { is: 'delayed'; frame: CaughtFrame; timer: NodeJS.Timeout; proceed(): void };

/** What a caught request needs of the interceptor. */
export interface Catcher {
  log: Recorder;
  hasRoomFor(bytes: number): boolean;
  moved(request: CaughtRequest, from: Stage): void;
}

/** A request that a rule applies to, from its arrival until the host has had all that it will get. */
export class CaughtRequest {
  readonly since = new Date().toISOString();
  readonly id: string;
  readonly seq: number;
  stage: Stage = { is: 'over' };
  /** Its rule no longer counts, or nobody is left to resume a frame. */
  private spared?: 'everything' | 'holding';

  constructor(
    private readonly catcher: Catcher,
    readonly route: Route,
    readonly message: Message,
    readonly source: RuleState,
    seq: number,
  ) {
    this.id = message.id ?? '';
    this.seq = seq;
  }

  takeRequest(frame: CaughtFrame): void {
    const { error, result, status, disconnect } = this.source.rule;
    if (error !== undefined) this.afterDelay(frame, () => this.respond(frame, 'error', { error }));
    else if (result !== undefined) this.afterDelay(frame, () => this.respond(frame, 'result', { result }));
    else if (status !== undefined) this.afterDelay(frame, () => this.refuse(frame, status));
    else if (disconnect) this.afterDelay(frame, () => this.disconnect(frame));
    else if (!this.keeps(frame)) this.forward(frame, this.patch(frame));
  }

  takeResponse(frame: CaughtFrame): void {
    if (this.spared === 'everything') this.forward(frame);
    else if (!this.keeps(frame)) this.afterDelay(frame, () => this.forward(frame, this.patch(frame)));
  }

  resume(frame: CaughtFrame, bytes = frame.bytes): void {
    const isEdited = !bytes.equals(frame.bytes);
    const message = `The ${nounOf(frame)} was ${isEdited ? 'edited and resumed' : 'resumed unchanged'}.`;
    this.note(frame, 'resume', message, isEdited ? { to: otherSide(frame.side), bytes } : undefined);
    this.forward(frame, bytes);
  }

  /** `outcome` is JSON text. */
  respond(
    frame: CaughtFrame,
    action: InterceptAction,
    outcome: { result: string } | { error: string },
  ): void {
    const [field, text] =
      'error' in outcome ? ['error', outcome.error] : ['result', this.completed(outcome.result)];
    const bytes = frameOf({ id: new RawJson(this.id), [field]: new RawJson(compact(text)) });
    const message = `The host got ${field === 'error' ? 'an error' : 'a result'} in the server’s place.`;
    this.note(frame, action, message, { to: 'client', bytes });
    this.end(frame, { kind: 'respond', bytes });
  }

  drop(frame: CaughtFrame): void {
    this.note(frame, 'drop', `The ${nounOf(frame)} was dropped, so the host gets no response.`);
    this.noteWithheld(frame);
    // Its HTTP exchange stays open until the host gives up.
    this.move(
      this.route.overHttp ? { is: 'dropped', frame: { ...frame, bytes: Buffer.alloc(0) } } : { is: 'over' },
    );
  }

  /** The host has stopped waiting. A request that is kept back must not run after that. */
  release(reason: string): void {
    const { stage } = this;
    this.move({ is: 'over' });
    if (!('frame' in stage)) return;
    if (stage.is !== 'dropped') {
      this.note(stage.frame, 'release', `${reason} The ${nounOf(stage.frame)} was not passed on.`);
      this.noteWithheld(stage.frame);
    }
    stage.frame.decide({ kind: 'nothing' });
  }

  /** Its rule was cleared: what is held passes unchanged, and what is delayed goes on at once. */
  spare(): void {
    const { stage } = this;
    this.spared = 'everything';
    if (stage.is === 'delayed' && stage.frame.side === 'client') stage.proceed();
    else if (stage.is === 'delayed' || stage.is === 'held') {
      this.note(
        stage.frame,
        'resume',
        `Its rule was cleared, so the ${nounOf(stage.frame)} passed unchanged.`,
      );
      this.forward(stage.frame);
    }
  }

  /** The connection is about to end, though the host may still read. */
  stopHolding(reason: string): void {
    const { stage } = this;
    this.spared ??= 'holding';
    if (stage.is !== 'held') return;
    if (stage.frame.side === 'server') this.resume(stage.frame);
    else this.release(reason);
  }

  /** Holds or drops the frame, if the rule says so. */
  private keeps(frame: CaughtFrame): boolean {
    const { hold, drop } = this.source.rule;
    const noun = nounOf(frame);
    if (drop === noun) this.drop(frame);
    else if (hold !== noun || this.spared) return false;
    else if (this.findsRoom(frame)) {
      this.note(frame, 'hold', `The ${noun} was held.`);
      this.move({ is: 'held', frame });
    }
    return true;
  }

  private afterDelay(frame: CaughtFrame, proceed: () => void): void {
    const { delay } = this.source.rule;
    if (!delay) return proceed();
    if (!this.findsRoom(frame)) return;
    this.note(frame, 'delay', `The response is delayed by ${formatDuration(delay)}.`);
    this.move({ is: 'delayed', frame, proceed, timer: setTimeout(proceed, delay) });
  }

  private findsRoom(frame: CaughtFrame): boolean {
    if (this.catcher.hasRoomFor(frame.bytes.length)) return true;
    const message = `Wirelens holds or delays ${formatCount(KEPT_LIMITS.frames)} frames or ${KEPT_LIMITS.bytes / 2 ** 20} MiB at most.`;
    this.respond(frame, 'error', { error: JSON.stringify({ code: ERROR_CODES.internal, message }) });
    return false;
  }

  private patch(frame: CaughtFrame): Buffer {
    const changes = changesFor(frame.side, this.source.rule.patch);
    if (changes.length === 0) return frame.bytes;
    const { bytes, matched, unmatched } = patched(frame.bytes, changes);
    const message = [
      matched.length > 0 && `The ${nounOf(frame)} was patched at ${matched.join(', ')}.`,
      unmatched.length > 0 && `Nothing in the ${nounOf(frame)} matches ${unmatched.join(', ')}.`,
    ];
    const sent = bytes.equals(frame.bytes) ? undefined : { to: otherSide(frame.side), bytes };
    this.note(frame, 'patch', message.filter(Boolean).join(' '), sent);
    return bytes;
  }

  private refuse(frame: CaughtFrame, status: number): void {
    const line = `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trimEnd();
    if (this.route.overHttp) {
      this.note(frame, 'status', `The host got ${line} in the server’s place.`);
      return this.end(frame, {
        kind: 'status',
        status,
        headers: Object.entries(this.source.rule.headers ?? {}),
      });
    }
    const bytes = errorFrame(this.id, ERROR_CODES.internal, line);
    this.note(frame, 'status', `The host is on stdio, so it got ${line} as an error.`, {
      to: 'client',
      bytes,
    });
    this.end(frame, { kind: 'respond', bytes });
  }

  private disconnect(frame: CaughtFrame): void {
    this.note(frame, 'disconnect', 'The host was disconnected.');
    this.end(frame, { kind: 'disconnect' });
  }

  private forward(frame: CaughtFrame, bytes = frame.bytes): void {
    const { delay, hold, drop, patch } = this.source.rule;
    const wantsResponse = delay || (hold ?? drop) === 'response' || changesFor('server', patch).length > 0;
    this.move({ is: frame.side === 'client' && wantsResponse ? 'awaiting-response' : 'over' });
    frame.decide({ kind: 'forward', bytes });
  }

  private end(frame: CaughtFrame, verdict: Verdict): void {
    this.noteWithheld(frame);
    this.move({ is: 'over' });
    frame.decide(verdict);
  }

  /** 2026-07-28 requires `resultType`, and one rule should serve both eras. */
  private completed(result: string): string {
    const text = compact(result);
    if (!claimedVersion(this.message) || !text.startsWith('{') || textAt(text, ['resultType'])) return text;
    return `{"resultType":"complete"${text === '{}' ? '' : ','}${text.slice(1)}`;
  }

  private move(stage: Stage): void {
    const from = this.stage;
    if (from.is === 'delayed') clearTimeout(from.timer);
    this.stage = stage;
    this.catcher.moved(this, from);
  }

  private note(
    frame: CaughtFrame,
    action: InterceptAction,
    message: string,
    sent?: { to: Side; bytes: Buffer },
  ): void {
    // Redaction would miss a secret that is cut short, and the step's payload has the values whole.
    const rule = explainRule(this.source.rule, { values: false });
    // A bridge's own error has no record, so the step belongs to the request.
    recordStep(this.catcher.log, { frame: frame.seq || this.seq, action, message, rule }, sent);
  }

  private noteWithheld({ side }: CaughtFrame): void {
    if (side === 'client') recordWithheld(this.catcher.log, this.seq);
  }
}

function nounOf({ side }: CaughtFrame): 'request' | 'response' {
  return side === 'client' ? 'request' : 'response';
}
