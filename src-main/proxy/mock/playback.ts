import { messageOf } from '@shared/format';
import { parseFrame } from '@shared/messages';
import { ERROR_CODES, isHandshakeMethod } from '@shared/protocol-versions';
import {
  CANCELLED_PATH,
  claimedVersion,
  errorFrame,
  ID_PATH,
  idAt,
  INVALID_REQUEST,
  PARSE_ERROR,
  resultFrame,
  type Single,
  singleOf,
  swapped,
} from '../frames';
import type { Outlet, Responder } from '../listen/responder';
import type { Recorder } from '../listen/traffic-log';
import { notice } from '../../connect/transports/notices';
import { nearestCall, placesOf } from './nearest';
import { negotiated, ownResult } from './own-responses';
import { hasResponse, preferring, type Script, type ScriptEntry, succeeded } from './script';
import { Subscriptions } from './subscriptions';
import { Player, type PlayerHost } from './player';
import { unknownCall } from './unknown-call';

export interface PlaybackOptions {
  script: Script;
  /** Keep the recorded delays. */
  timing: boolean;
  /** With `nearest`, a call that was not recorded gets the response of the nearest call of its tool or prompt. */
  match?: 'exact' | 'nearest';
  log: Recorder;
}

/** A recording as one host's server. Each host starts at its beginning. */
export class Playback implements Responder {
  private readonly playerHost: PlayerHost;
  private readonly subscriptions: Subscriptions;
  private readonly used = new Set<ScriptEntry>();
  /** For each era, what is left to play of the entries that match one message, last first. */
  private readonly left = {
    modern: new Map<ScriptEntry[], ScriptEntry[]>(),
    legacy: new Map<ScriptEntry[], ScriptEntry[]>(),
  };
  /** By the id of the host's request. */
  private readonly cancellers = new Map<string, AbortController>();
  private readonly playing = new Set<AbortController>();
  private readonly responding = new Set<Promise<unknown>>();
  /** The mock's own requests that the host has not responded to, by id. */
  private readonly ownRequests = new Map<string, () => void>();
  private asked = 0;
  private inputEnded = false;

  constructor(
    private readonly options: PlaybackOptions,
    private readonly host: Outlet,
  ) {
    this.subscriptions = new Subscriptions(host);
    this.playerHost = {
      ...options,
      send: (frame, request) => host.send(frame, request),
      drained: () => host.drained?.(),
      ask: (frame, id, request) => this.ask(frame, id, request),
      publish: (frame, notification) => this.subscriptions.publish(frame, notification),
    };
  }

  receive(frame: Buffer): void {
    const { messages, json = '', problem } = parseFrame(frame.toString());
    if (messages.length === 0) {
      const code = problem === 'not-json' ? PARSE_ERROR : INVALID_REQUEST;
      return this.host.send(errorFrame(undefined, code, 'That is not a JSON-RPC message.'));
    }
    const batch: Buffer[] | undefined = messages[0]?.path.length ? [] : undefined;
    const respond = (bytes: Buffer): unknown => (batch ? batch.push(bytes) : this.host.send(bytes));
    const work = Promise.all(messages.map((message) => this.handle(singleOf(json, message), respond)))
      .then(() => batch?.length && this.host.send(joined(batch)))
      .finally(() => this.responding.delete(work));
    this.responding.add(work);
  }

  /** The host can respond no more, so nothing waits for it any longer. */
  async settled(): Promise<void> {
    this.inputEnded = true;
    for (const settle of this.ownRequests.values()) settle();
    await Promise.all(this.responding);
  }

  async close(): Promise<void> {
    for (const canceller of this.playing) canceller.abort();
    await Promise.all(this.responding);
  }

  /** Resolves once the message has its response. What the server sent after that plays on. */
  private async handle(incoming: Single, respond: (bytes: Buffer) => unknown): Promise<unknown> {
    const { kind, id = '', method } = incoming.message;
    if (kind === 'response') return this.ownRequests.get(id)?.();
    if (method === 'notifications/cancelled') return this.cancel(idAt(incoming, CANCELLED_PATH) ?? '');
    if (method === 'subscriptions/listen') return this.subscriptions.open(incoming.message);
    const canceller = new AbortController();
    try {
      const { script } = this.options;
      const entry = this.choose(incoming);
      const own = kind === 'request' && !(entry && succeeded(entry)) && ownResult(script, incoming.message);
      if (own && (!entry || !hasResponse(entry) || method === 'initialize'))
        return respond(resultFrame(id, own));
      if (!entry) return kind === 'request' && respond(unknownCall(script, incoming));

      const player = new Player(this.playerHost, entry, incoming, canceller.signal, this.used.has(entry));
      this.used.add(entry);
      this.playing.add(canceller);
      if (kind === 'request') {
        this.cancellers.set(id, canceller);
        const bytes = await player.upToResponse();
        this.cancellers.delete(id);
        const recorded = method === 'initialize' && entry.flow?.request.message;
        respond(recorded ? negotiated(bytes, recorded.value, incoming.message.value) : bytes);
      }
      return void player
        .afterResponse()
        .catch(() => {})
        .then(() => this.playing.delete(canceller));
    } catch (error) {
      this.playing.delete(canceller);
      if (canceller.signal.aborted || kind !== 'request') return undefined;
      return respond(errorFrame(id, ERROR_CODES.internal, messageOf(error)));
    }
  }

  /** Repeated calls get their responses in recorded order, and the last one from then on. */
  private choose(incoming: Single): ScriptEntry | undefined {
    const { script, log } = this.options;
    const { entries: matching, exact } = script.match(incoming);
    const nearest = !matching && this.options.match === 'nearest' ? nearestCall(script, incoming) : undefined;
    const entries = nearest ? script.entriesLike(nearest.flow) : matching;
    if (!entries) return undefined;
    if (nearest)
      notice(
        log,
        `The recording lacks this call of ${nearest.flow.name}. It gets the response of #${nearest.flow.seq}, which differs at ${placesOf(nearest)}.`,
      );
    else if (!exact)
      notice(log, 'The host’s input responses differ from the recorded ones. The mock goes on as recorded.');
    const modern = claimedVersion(incoming.message) !== undefined;
    const ofEra = this.left[modern ? 'modern' : 'legacy'];
    let left = ofEra.get(entries);
    if (!left) {
      const fitting = preferring(preferring(entries, hasResponse), (entry) => entry.modern === modern);
      left = (
        isHandshakeMethod(incoming.message.method) ? preferring(fitting, succeeded) : fitting
      ).toReversed();
      ofEra.set(entries, left);
    }
    while (left.length > 1 && this.used.has(left.at(-1) as ScriptEntry)) left.pop();
    return left.at(-1);
  }

  private cancel(id: string): void {
    this.subscriptions.close(id);
    this.cancellers.get(id)?.abort();
    this.cancellers.delete(id);
  }

  private ask(frame: Buffer, recordedId: string | undefined, request?: string): Promise<void> {
    const id =
      recordedId === undefined || this.ownRequests.has(recordedId) ? `"mock-${++this.asked}"` : recordedId;
    return new Promise((resolve) => {
      this.ownRequests.set(id, () => {
        this.ownRequests.delete(id);
        resolve();
      });
      this.host.send(swapped(frame, [[ID_PATH, id]]), request);
      if (this.inputEnded) resolve();
    });
  }
}

function joined(responses: Buffer[]): Buffer {
  return Buffer.from(`[${responses.map((response) => response.toString('latin1')).join(',')}]`, 'latin1');
}
