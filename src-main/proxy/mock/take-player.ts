import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { RawJson } from '@shared/json/exact';
import { compact } from '@shared/json/text';
import { dig, tryParse } from '@shared/json/values';
import { type Message, taskIn } from '@shared/messages';
import { ERROR_CODES } from '@shared/revisions';
import { readCall, type RecordedQuestion } from '../../recording/flows/recorded-calls';
import { bytesOf } from '../../recording/store/payload';
import { Flag, NONE } from '../../recording/store/record-index';
import { partOf, type RecordedMessage } from '../../recording/store/recording';
import {
  claimedRevision,
  errorFrame,
  frameOf,
  ID_PATH,
  idAt,
  type Single,
  singleOf,
  SUBSCRIPTION_PATHS,
  swapped,
  TOKEN_PATHS,
} from '../listen/frames';
import type { Script, Take } from './script';

/** A flood is played in runs of this many frames, so that other calls and a cancellation get their turn. */
const FRAMES_PER_TURN = 200;
/** The official client drops progress that it reads in one piece with the reply. */
const PROGRESS_LEAD_MS = 25;

/** What a player needs of the mock around it. */
export interface Stage {
  script: Script;
  timing: boolean;
  send(frame: Buffer, request?: string): void;
  /** Defined while the host is behind with reading. */
  drained(): Promise<void> | undefined;
  /** Sends a request, under a new id if its own is taken. Resolves with the host's answer. */
  ask(frame: Buffer, id: string | undefined, request?: string): Promise<void>;
  publish(frame: Buffer, notification: Message): void;
}

/** Plays one take for one message of the host. Its methods reject once `signal` fires. */
export class TakePlayer {
  private readonly modern: boolean;
  /** A moment of the recording and the moment at which it is played. */
  private anchor: { t: number; at: number };
  private played = 0;
  private sentProgress = false;

  constructor(
    private readonly stage: Stage,
    private readonly take: Take,
    private readonly cue: Single,
    private readonly signal: AbortSignal,
    /** The host has had this take before. */
    private readonly isRepeat: boolean,
  ) {
    this.modern = claimedRevision(cue.message) !== undefined;
    this.anchor = this.anchorAt(take.slot);
  }

  /** Plays what came before the reply, and gives the reply. */
  async upToReply(): Promise<Buffer> {
    const { script } = this.stage;
    const { id } = this.cue.message;
    const reply = script.replyTo(this.take);
    if (!reply) {
      const message = 'The mock’s recording has this call, but no answer: it was cancelled or cut off.';
      return errorFrame(id, ERROR_CODES.internal, message);
    }
    const slot = script.recording.index.slotOf(reply.seq);
    for (const event of this.take.events) if (event < slot) await this.play(event, id);
    if (this.sentProgress) await sleep(PROGRESS_LEAD_MS, undefined, { signal: this.signal });
    await this.waitFor(slot);
    if (this.cannotFollow(slot, reply)) return this.asOneAnswer();
    if (reply.message.id === undefined)
      return frameOf({ id: new RawJson(id ?? 'null'), ...outcomeOf(reply) });
    return swapped(this.bytesAt(slot, reply), [[ID_PATH, id]]);
  }

  /** Plays what the server went on to send by itself. */
  async afterReply(): Promise<void> {
    const reply = this.stage.script.recording.responseSlot(this.take.slot);
    if (this.isRepeat || (reply === NONE && this.cue.message.kind === 'request')) return;
    for (const event of this.take.events) if (event > reply) await this.play(event);
  }

  private async play(slot: number, request?: string): Promise<void> {
    await this.waitFor(slot);
    const { recording } = this.stage.script;
    const event = recording.messageAt(slot);
    // Played again and again, a notice that a list has changed would keep the host listing for ever.
    if (!event || (this.isRepeat && event.message.method?.endsWith('list_changed'))) return;
    const { message } = event;
    const frame = this.bytesAt(slot, event);
    if (message.kind === 'request') {
      if (this.modern) return;
      const answered = this.stage.ask(frame, message.id, request);
      const answer = recording.responseSlot(slot);
      if (request === undefined || answer === NONE) return;
      await this.unlessCancelled(answered);
      // The time that the recorded user took to answer is not the server's.
      this.anchor = this.anchorAt(answer);
    } else if (message.method === 'notifications/progress') {
      const token = idAt(this.cue, TOKEN_PATHS.request);
      if (token === undefined) return;
      this.sentProgress = true;
      this.stage.send(swapped(frame, [[TOKEN_PATHS.progress, token]]), request);
    } else if (this.modern && dig(message.value, ...SUBSCRIPTION_PATHS.notification) !== undefined) {
      this.stage.publish(frame, message);
    } else this.stage.send(frame, request);
  }

  /** A host of the old era knows no `input_required`, and takes a task only if it asked for one. */
  private cannotFollow(slot: number, reply: RecordedMessage): boolean {
    if (this.modern || !this.stage.script.recording.index.has(slot, Flag.interim)) return false;
    const askedForTask = dig(this.cue.message.value, 'params', 'task') !== undefined;
    return this.take.modern || (taskIn(reply.message.value.result) !== undefined && !askedForTask);
  }

  /** Puts the whole call's questions as requests, then gives its final result. */
  private async asOneAnswer(): Promise<Buffer> {
    const { id } = this.cue.message;
    const { questions, final } = readCall(this.stage.script.recording, this.take);
    for (const question of questions)
      await this.unlessCancelled(this.stage.ask(requestFor(question), undefined, id));
    if (!final)
      return errorFrame(id, ERROR_CODES.internal, 'The mock’s recording ends before this call does.');
    return frameOf({ id: new RawJson(id ?? 'null'), [final.field]: new RawJson(final.text) });
  }

  /** A message's own bytes: without text that was glued in front of it, or the rest of its batch. */
  private bytesAt(slot: number, { json, message }: RecordedMessage): Buffer {
    const record = this.stage.script.recording.recordAt(slot);
    const isWhole = record?.type === 'frame' && record.base64 !== undefined && message.path.length === 0;
    const bytes = isWhole ? bytesOf(record) : undefined;
    return bytes?.toString() === json ? bytes : Buffer.from(singleOf(json, message).text);
  }

  private async waitFor(slot: number): Promise<void> {
    const { signal, anchor } = this;
    const due = anchor.at + (this.stage.script.recording.index.t[slot] ?? 0) - anchor.t;
    const delay = this.stage.timing ? due - performance.now() : 0;
    if (delay > 0) await sleep(delay, undefined, { signal });
    else if (++this.played % FRAMES_PER_TURN === 0) await nextTurn();
    signal.throwIfAborted();
    for (let drained; (drained = this.stage.drained());) await this.unlessCancelled(drained);
  }

  private anchorAt(slot: number): { t: number; at: number } {
    return { t: this.stage.script.recording.index.t[slot] ?? 0, at: performance.now() };
  }

  private unlessCancelled(work: Promise<void>): Promise<void> {
    return new Promise((resolve, reject) => {
      const cancel = (): void => reject(this.signal.reason);
      this.signal.addEventListener('abort', cancel);
      void work.then(resolve).then(() => this.signal.removeEventListener('abort', cancel));
    });
  }
}

function outcomeOf(reply: RecordedMessage): Record<string, RawJson> {
  const field = 'error' in reply.message.value ? 'error' : 'result';
  return { [field]: new RawJson(partOf(reply, field) ?? 'null') };
}

function requestFor({ method, params }: RecordedQuestion): Buffer {
  const value = tryParse(params);
  // The old era requires this field, and the modern one dropped it.
  const lacksId = dig(value, 'mode') === 'url' && dig(value, 'elicitationId') === undefined;
  const text = lacksId ? compact(params).replace('{', '{"elicitationId":"mock",') : params;
  return frameOf({ id: null, method, params: new RawJson(text) });
}
