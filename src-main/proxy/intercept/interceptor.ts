import { clip } from '@shared/format';
import type { InterceptRule } from '@shared/intercept/rule';
import type { HeldFrame, RuleState } from '@shared/intercept/state';
import { textAt } from '@shared/json/text';
import { isObject, tryParse } from '@shared/json/values';
import { type Message, parseFrame, subjectOf } from '@shared/messages';
import { ERROR_CODES } from '@shared/protocol-versions';
import { pushTo } from '@shared/push-to';
import { notice } from '../../connect/transports/notices';
import { CANCELLED_PATH, errorFrame, idAt, singleOf } from '../frames';
import { type Catcher, type CaughtFrame, CaughtRequest, KEPT_LIMITS } from './caught-request';
import { type Recorder, recordStep, recordWithheld } from './journal';
import { RuleSets } from './rule-sets';
import type { ToolLock } from './tool-lock';
import type { Claim, Route, Verdict } from './verdict';

/** What was asked of a held frame cannot be done. Nothing has changed. */
export class HeldFrameError extends Error {}

const keyOf = ({ connection }: Route, id = ''): string => `${connection}\n${id}`;

/** The rules of one tap or mock, and the frames that they keep back. Every forwarding path asks it about each frame. */
export class Interceptor {
  private readonly ruleSets = new RuleSets();
  /** By the `seq` of the request. */
  private readonly caught = new Map<number, CaughtRequest>();
  private readonly byId = new Map<string, CaughtRequest[]>();
  private readonly kept = { frames: 0, bytes: 0 };
  private readonly listeners = new Set<() => void>();
  private readonly started = performance.now();
  private readonly catcher: Catcher;
  private isChangeDue = false;
  private toldOfBatch = false;

  constructor(
    private readonly log: Recorder,
    private readonly lock?: ToolLock,
  ) {
    this.catcher = {
      log,
      hasRoomFor: (bytes) =>
        this.kept.frames < KEPT_LIMITS.frames && this.kept.bytes + bytes <= KEPT_LIMITS.bytes,
      moved: (request, from) => this.moved(request, from),
    };
  }

  // For whoever controls the tap.

  /** In the order in which they are tried. */
  rules(): RuleState[] {
    return this.ruleSets.list();
  }

  /** Takes the place of the owner's rules, which have to be valid. What they hold stays held, unless none is left. */
  setRules(owner: string, rules: InterceptRule[]): void {
    this.ruleSets.set(owner, rules);
    if (rules.length === 0)
      for (const request of this.all()) if (request.source.owner === owner) request.spare();
    this.changed();
  }

  /** What the owner's rules held passes unchanged. */
  clearRules(owner: string): void {
    this.setRules(owner, []);
  }

  /** Oldest first. */
  held(): HeldFrame[] {
    return this.all().flatMap(({ stage, seq, since, message }) => {
      if (stage.is !== 'held') return [];
      const about = { method: message.method ?? '', name: subjectOf(message) ?? '' };
      return { id: String(seq), side: stage.frame.side, since, seq: stage.frame.seq || seq, ...about };
    });
  }

  /** Undefined once it is no longer held. */
  heldText(id: string): string | undefined {
    return this.findHeld(id)?.[1].bytes.toString();
  }

  /** A response can become any text. A request has to keep its id, by which the host finds the response. */
  resume(id: string, text?: string): void {
    const [request, frame] = this.heldAs(id);
    if (text === undefined || text === frame.bytes.toString()) return request.resume(frame);
    const { messages, problem } = parseFrame(text);
    const [first] = messages;
    const isSameRequest =
      !problem && first?.kind === 'request' && first.path.length === 0 && first.id === request.id;
    if (frame.side === 'client' && !isSameRequest)
      throw new HeldFrameError(`The text has to be one JSON-RPC request with the id ${request.id}.`);
    if (text.trim() === '') throw new HeldFrameError('The text is empty. To send nothing, drop the frame.');
    request.resume(frame, Buffer.from(text.replace(/[\r\n]/g, '')));
  }

  /** `text` is a JSON object with `result` or `error`. The host gets that under its request's id. */
  respond(id: string, text: string): void {
    const [request, frame] = this.heldAs(id);
    const [result, error] = ['result', 'error'].map((field) =>
      isObject(tryParse(text)) ? textAt(text, [field]) : undefined,
    );
    if (result !== undefined && error === undefined) request.respond(frame, 'respond', { result });
    else if (error !== undefined && result === undefined) request.respond(frame, 'respond', { error });
    else throw new HeldFrameError('The text has to be a JSON object with either "result" or "error".');
  }

  drop(id: string): void {
    const [request, frame] = this.heldAs(id);
    request.drop(frame);
  }

  /** Called soon after the rules, their counts or the held frames change. Returns the function that ends it. */
  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  // For the forwarding paths.

  /** While this is false, frames need not be told apart or read. */
  get active(): boolean {
    return this.ruleSets.size > 0 || this.caught.size > 0 || this.lock !== undefined;
  }

  /** Every response has to be read, whatever its request. */
  get locks(): boolean {
    return this.lock !== undefined;
  }

  /** Undefined for a frame that passes untouched. */
  fromHost(route: Route, bytes: Buffer): Claim<Verdict> | undefined {
    if (!this.active) return undefined;
    const { messages, json = '' } = parseFrame(bytes.toString());
    for (const message of messages)
      if (message.method === 'notifications/cancelled')
        this.cancel(route, idAt(singleOf(json, message), CANCELLED_PATH));
    const refusal = messages.map((message) => this.lock?.refusal(message)).find(Boolean);
    if (refusal) return (seq, decide) => decide(this.refuse(seq, messages, refusal));

    const message = messages.find(({ kind }) => kind === 'request');
    if (!message) return undefined;
    if (message.path.length > 0) return this.passBatch();
    const { id = '', method = '' } = message;
    const time = performance.now() - this.started;
    const source = this.ruleSets.find({
      id,
      method,
      name: subjectOf(message) ?? '',
      size: bytes.length,
      time,
      text: json,
    });
    if (!source) return undefined;
    return (seq, decide) => {
      source.applied++;
      const request = new CaughtRequest(this.catcher, route, message, source, seq);
      this.caught.set(seq, request);
      pushTo(this.byId, keyOf(route, id), request);
      request.takeRequest({ side: 'client', bytes, seq, decide });
    };
  }

  /** Likewise. The outcome is what the host gets, or undefined once it has stopped waiting. */
  fromServer(route: Route, bytes: Buffer): Claim<Buffer | undefined> | undefined {
    if (this.caught.size === 0 && !this.lock) return undefined;
    const { messages } = parseFrame(bytes.toString());
    const filtered = this.lock?.filter(bytes, messages);
    const [first] = messages;
    const request =
      first?.kind === 'response' && first.path.length === 0
        ? this.byId
            .get(keyOf(route, first.id))
            ?.find((each) => each.stage.is === 'awaiting-response' && each.route.exchange === route.exchange)
        : undefined;
    if (!filtered && !request) return undefined;
    return (seq, deliver) => {
      if (filtered)
        recordStep(
          this.log,
          { frame: seq, action: 'lock', message: filtered.message },
          { to: 'client', bytes: filtered.bytes },
        );
      const allowed = filtered?.bytes ?? bytes;
      const decide = (verdict: Verdict): void => deliver('bytes' in verdict ? verdict.bytes : undefined);
      if (request) request.takeResponse({ side: 'server', bytes: allowed, seq, decide });
      else deliver(allowed);
    };
  }

  /** The host no longer waits for the request with this `seq`. */
  release(seq: number, reason: string): void {
    this.caught.get(seq)?.release(reason);
  }

  hasRequestsOf(connection: string): boolean {
    return this.all().some(({ route }) => route.connection === connection);
  }

  /** Of one connection, or of all. */
  releaseAll(reason: string, connection?: string): void {
    for (const request of this.all())
      if (connection === undefined || request.route.connection === connection) request.release(reason);
  }

  /** For stdio, once one side will send no more. Held requests never run, and responses are not held. */
  endOfInput(reason = 'The host closed its output.'): void {
    for (const request of this.all()) request.stopHolding(reason);
  }

  /** Resolves once no frame is delayed. */
  async delaysOver(): Promise<void> {
    while (this.all().some(({ stage }) => stage.is === 'delayed'))
      await new Promise<void>((resolve) => {
        const stop = this.onChange(() => resolve(stop()));
      });
  }

  private all(): CaughtRequest[] {
    return [...this.caught.values()];
  }

  private findHeld(id: string): [CaughtRequest, CaughtFrame] | undefined {
    const request = this.caught.get(Number(id));
    return request?.stage.is === 'held' ? [request, request.stage.frame] : undefined;
  }

  private heldAs(id: string): [CaughtRequest, CaughtFrame] {
    const found = this.findHeld(id);
    if (found) return found;
    throw new HeldFrameError(
      `No frame is held as ${clip(id, 40)}. It may have been resumed, dropped or cancelled.`,
    );
  }

  /** Where hosts share a connection, an id that several use does not say whose request is meant. */
  private cancel(route: Route, id?: string): void {
    const [only, another] = this.byId.get(keyOf(route, id)) ?? [];
    if (!another) only?.release('The host cancelled the request.');
  }

  /** A batch is refused as a whole. */
  private refuse(seq: number, messages: Message[], message: string): Verdict {
    const errors = messages
      .filter(({ kind }) => kind === 'request')
      .map(({ id }) => errorFrame(id, ERROR_CODES.invalidParams, message));
    const [first] = errors;
    const bytes = first && messages[0]?.path.length ? Buffer.from(`[${errors.join(',')}]`) : first;
    recordStep(this.log, { frame: seq, action: 'lock', message }, bytes && { to: 'client', bytes });
    if (!bytes) return { kind: 'nothing' };
    recordWithheld(this.log, seq);
    return { kind: 'respond', bytes };
  }

  private passBatch(): undefined {
    if (this.toldOfBatch || this.ruleSets.size === 0) return;
    this.toldOfBatch = true;
    notice(this.log, 'The host sent a batch. Rules do not apply to the requests in a batch.');
  }

  private moved(request: CaughtRequest, from: CaughtRequest['stage']): void {
    for (const [stage, sign] of [
      [from, -1],
      [request.stage, 1],
    ] as const) {
      if (stage.is !== 'held' && stage.is !== 'delayed') continue;
      this.kept.frames += sign;
      this.kept.bytes += sign * stage.frame.bytes.length;
    }
    if (request.stage.is === 'over') {
      const key = keyOf(request.route, request.id);
      const others = this.byId.get(key)?.filter((other) => other !== request) ?? [];
      if (others.length > 0) this.byId.set(key, others);
      else this.byId.delete(key);
      this.caught.delete(request.seq);
    }
    this.changed();
  }

  /** Listeners run between frames, so that none of them meets a request halfway through a step. */
  private changed(): void {
    if (this.isChangeDue) return;
    this.isChangeDue = true;
    queueMicrotask(() => {
      this.isChangeDue = false;
      for (const listener of this.listeners) listener();
    });
  }
}
