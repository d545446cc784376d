import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { RawJson } from '@shared/json/exact';
import { compact } from '@shared/json/text';
import { dig, tryParse } from '@shared/json/values';
import { type Message, needsInput, taskIn } from '@shared/messages';
import { ERROR_CODES } from '@shared/protocol-versions';
import type { Flow } from '../../recording/flows/flow';
import { flowAt } from '../../recording/flows/flows';
import type { InputRequest } from '../../recording/flows/input-requests';
import { MAY_ASK } from '../../recording/store/pairing';
import { bytesOf } from '../../recording/store/payload';
import { partOf, type RecordedMessage } from '../../recording/store/recording';
import {
  claimedVersion,
  errorFrame,
  frameOf,
  ID_PATH,
  idAt,
  type Single,
  singleOf,
  SUBSCRIPTION_PATHS,
  swapped,
  TOKEN_PATHS,
} from '../frames';
import type { Script, ScriptEntry } from './script';

/** A flood is played in runs of this many frames, so that other calls and a cancellation get their turn. */
const FRAMES_PER_TURN = 200;
/** The official client drops progress that it reads in one piece with the response. */
const PROGRESS_LEAD_MS = 25;

/** What a player needs of the mock around it. */
export interface PlayerHost {
  script: Script;
  timing: boolean;
  send(frame: Buffer, request?: string): void;
  /** Defined while the host is behind with reading. */
  drained(): Promise<void> | undefined;
  /** Sends a request, under a new id if its own is taken. Resolves with the host's response. */
  ask(frame: Buffer, id: string | undefined, request?: string): Promise<void>;
  publish(frame: Buffer, notification: Message): void;
}

/** Plays one entry for one message of the host. Its methods reject once `signal` fires. */
export class Player {
  private readonly modern: boolean;
  /** A moment of the recording and the moment at which it is played. */
  private anchor: { t: number; at: number };
  private responseSeq?: number;
  private played = 0;
  private sentProgress = false;

  constructor(
    private readonly host: PlayerHost,
    private readonly entry: ScriptEntry,
    private readonly incoming: Single,
    private readonly signal: AbortSignal,
    /** The host has had this entry before. */
    private readonly isRepeat: boolean,
  ) {
    this.modern = claimedVersion(incoming.message) !== undefined;
    this.anchor = anchorAt(entry);
  }

  /** Plays what came before the response, and gives the response. */
  async upToResponse(): Promise<Buffer> {
    const { flow } = this.entry;
    const { id } = this.incoming.message;
    const response = flow?.firstResponse;
    if (!flow || !response) {
      const message = 'The mock’s recording has this call, but no response: it was cancelled or cut off.';
      return errorFrame(id, ERROR_CODES.internal, message);
    }
    this.responseSeq = response.seq;
    for (const event of this.entry.events) if (event < response.seq) await this.play(event, id);
    if (this.sentProgress) await sleep(PROGRESS_LEAD_MS, undefined, { signal: this.signal });
    await this.waitFor(response);
    if (this.cannotFollow(flow, response)) return this.asOneResponse(flow);
    if (response.message.id === undefined)
      return frameOf({ id: new RawJson(id ?? 'null'), ...outcomeOf(response) });
    return swapped(this.bytesAt(response), [[ID_PATH, id]]);
  }

  /** Plays what the server went on to send by itself. */
  async afterResponse(): Promise<void> {
    const { responseSeq = 0 } = this;
    if (this.isRepeat || (responseSeq === 0 && this.incoming.message.kind === 'request')) return;
    for (const event of this.entry.events) if (event > responseSeq) await this.play(event);
  }

  private async play(seq: number, request?: string): Promise<void> {
    const { recording } = this.host.script;
    const event = recording.message(seq);
    if (!event) return;
    await this.waitFor(event);
    // Played again and again, a notice that a list has changed would keep the host listing for ever.
    if (this.isRepeat && event.message.method?.endsWith('list_changed')) return;
    const { message } = event;
    const frame = this.bytesAt(event);
    if (message.kind === 'request') {
      if (this.modern) return;
      const responded = this.host.ask(frame, message.id, request);
      const hostResponse = flowAt(recording, seq)?.firstResponse;
      if (request === undefined || !hostResponse) return;
      await this.unlessCancelled(responded);
      // The time that the recorded user took to respond is not the server's.
      this.anchor = anchorAt(hostResponse);
    } else if (message.method === 'notifications/progress') {
      const token = idAt(this.incoming, TOKEN_PATHS.request);
      if (token === undefined) return;
      this.sentProgress = true;
      this.host.send(swapped(frame, [[TOKEN_PATHS.progress, token]]), request);
    } else if (this.modern && dig(message.value, ...SUBSCRIPTION_PATHS.notification) !== undefined) {
      this.host.publish(frame, message);
    } else this.host.send(frame, request);
  }

  /** A legacy host knows no `input_required`, and takes a task only if it asked for one. */
  private cannotFollow({ method }: Flow, response: RecordedMessage): boolean {
    const { result } = response.message.value;
    if (this.modern || !MAY_ASK.has(method) || !(taskIn(result) || needsInput(result))) return false;
    const askedForTask = dig(this.incoming.message.value, 'params', 'task') !== undefined;
    return this.entry.modern || (taskIn(result) !== undefined && !askedForTask);
  }

  /** Converts the call's `input_required` results into server-to-client requests, then gives its final result. */
  private async asOneResponse({ inputRequests, response: final }: Flow): Promise<Buffer> {
    const { id } = this.incoming.message;
    for (const inputRequest of inputRequests)
      await this.unlessCancelled(this.host.ask(requestFor(inputRequest), undefined, id));
    if (!final)
      return errorFrame(id, ERROR_CODES.internal, 'The mock’s recording ends before this call does.');
    return frameOf({ id: new RawJson(id ?? 'null'), [final.field]: new RawJson(final.text) });
  }

  /** A message's own bytes: without text that was glued in front of it, or the rest of its batch. */
  private bytesAt({ seq, json, message }: RecordedMessage): Buffer {
    const record = this.host.script.recording.read(seq);
    const isWhole = record?.type === 'frame' && record.base64 !== undefined && message.path.length === 0;
    const bytes = isWhole ? bytesOf(record) : undefined;
    return bytes?.toString() === json ? bytes : Buffer.from(singleOf(json, message).text);
  }

  private async waitFor({ t }: RecordedMessage): Promise<void> {
    const { signal, anchor } = this;
    const due = anchor.at + t - anchor.t;
    const delay = this.host.timing ? due - performance.now() : 0;
    if (delay > 0) await sleep(delay, undefined, { signal });
    else if (++this.played % FRAMES_PER_TURN === 0) await nextTurn();
    signal.throwIfAborted();
    for (let drained; (drained = this.host.drained());) await this.unlessCancelled(drained);
  }

  private unlessCancelled(work: Promise<void>): Promise<void> {
    return new Promise((resolve, reject) => {
      const cancel = (): void => reject(this.signal.reason);
      this.signal.addEventListener('abort', cancel);
      void work.then(resolve).then(() => this.signal.removeEventListener('abort', cancel));
    });
  }
}

const anchorAt = ({ t }: { t: number }): { t: number; at: number } => ({ t, at: performance.now() });

function outcomeOf(response: RecordedMessage): Record<string, RawJson> {
  const field = 'error' in response.message.value ? 'error' : 'result';
  return { [field]: new RawJson(partOf(response, field) ?? 'null') };
}

function requestFor({ method, params }: InputRequest): Buffer {
  const value = tryParse(params);
  // The legacy era requires this field, and the modern one dropped it.
  const lacksId = dig(value, 'mode') === 'url' && dig(value, 'elicitationId') === undefined;
  const text = lacksId ? compact(params).replace('{', '{"elicitationId":"mock",') : params;
  return frameOf({ id: null, method, params: new RawJson(text) });
}
