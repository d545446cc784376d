import { createHash } from 'node:crypto';
import { clientCapabilities, clientInfo, modernMeta } from '@shared/identity';
import { asString, dig, type JsonObject } from '@shared/json/values';
import { versionHeader } from '@shared/mcp-headers';
import type { ConnectionEntry, Failure } from '@shared/records';
import {
  ERROR_CODES,
  isModern,
  isProtocolVersion,
  MODERN_VERSION,
  NEWEST_LEGACY_VERSION,
} from '@shared/protocol-versions';
import { transportKindOf, type TransportKind } from '@shared/transport-kind';
import { CLOSED, failureOf, notice } from '../transports/notices';
import { ConnectionError } from '../transports/transport';
import { settlesWithin } from '../transports/waiting';
import type { Channel } from './channel';
import {
  responseTo,
  isChallenge,
  isModernRefusal,
  newestLegacy,
  type HandshakeResponse,
  versionFailure,
  speaksModern,
  suggestsLegacyTransport,
} from './handshake-responses';
import { MessageSender, type SenderContext } from './message-sender';

const PROBE_WAIT_MS = 1800;
/** Two responses that were both held up by a slow start may come in either order. */
const LATE_PROBE_WAIT_MS = 300;
const INITIALIZED_WAIT_MS = 1000;
/** No second request can get further than these. */
const DEAD_ENDS = new Set<Failure['stage'] | undefined>(['config', 'dns', 'tls', 'recording']);
/** A refusal of `initialize` that a change of era would explain. */
const REFUSALS = new Set<Failure['stage']>(['http', 'answer', 'revision']);

/** What an earlier handshake showed, so that a restart need not learn it again. */
export interface EraMemory {
  exitsOnProbe?: boolean;
  /** It was seen to be modern, so it is worth waiting for. */
  modern?: boolean;
  /** Where it turned out to be legacy: a digest of its result for `initialize`. */
  legacy?: string;
}

export interface HandshakeHost extends SenderContext {
  memory: EraMemory;
  /** Ends the current channel, if any, records `note`, and starts another. Throws if the handshake was called off. */
  openChannel(kind: TransportKind, note?: ConnectionEntry): Promise<Channel>;
  /** Time spent on authorization does not count. */
  respondsWithin(response: Promise<unknown>, milliseconds: number): Promise<boolean>;
}

/** Finds the server's transport and era and opens the conversation. Throws a `ConnectionError`. */
export class Handshake {
  constructor(private readonly host: HandshakeHost) {}

  /** `recalled` is `memory.legacy` of an earlier connection. */
  async run(recalled?: string): Promise<MessageSender> {
    const { server, memory } = this.host;
    memory.legacy = undefined;
    const channel = await this.host.openChannel(transportKindOf(server));
    const pinned = isProtocolVersion(server.protocol) ? server.protocol : undefined;
    if (isModern(pinned)) return this.discoverPinned(channel);
    if (pinned) return this.initialize(channel, pinned);
    if (recalled && channel.kind !== 'sse') return this.initializeRecalled(channel, recalled);
    if (memory.exitsOnProbe)
      this.fallBack(channel, 'This server exited on server/discover before, so it gets initialize at once.');
    return memory.exitsOnProbe || channel.kind === 'sse' ? this.initialize(channel) : this.detect(channel);
  }

  /** Also renews a session that the server has forgotten. */
  async initialize(
    channel: Channel,
    protocolVersion: string = NEWEST_LEGACY_VERSION,
  ): Promise<MessageSender> {
    return this.finishInitialize(
      channel,
      protocolVersion,
      await this.sendInitialize(channel, protocolVersion),
    );
  }

  private async initializeRecalled(channel: Channel, recalled: string): Promise<MessageSender> {
    this.fallBack(
      channel,
      'This saved server was legacy at the last connect, so it gets initialize at once.',
    );
    try {
      const sender = await this.initialize(channel);
      if (sender.modern || this.host.memory.legacy === recalled) return sender;
    } catch (error) {
      if (!REFUSALS.has(failureOf(error, 'start').stage)) throw error;
    }
    this.host.memory.legacy = undefined;
    const message = 'Its response to initialize has changed, so its era is detected again.';
    return this.detect(await this.reopen(channel.kind, message));
  }

  private async discoverPinned(channel: Channel): Promise<MessageSender> {
    const response = await this.probe(channel).response;
    if (speaksModern(response)) return this.modern(channel, response);
    const responded =
      response.result !== undefined || response.errorCode !== undefined || response.delivery?.status === 400;
    const failure =
      response.failure && (!responded || response.failure.stage === 'authorization')
        ? response.failure
        : versionFailure(MODERN_VERSION, response, true);
    throw new ConnectionError(failure);
  }

  private async detect(channel: Channel): Promise<MessageSender> {
    const probe = this.probe(channel);
    const patient = this.host.memory.modern;
    this.host.memory.modern = false;
    if (await this.host.respondsWithin(probe.response, patient ? 10 * PROBE_WAIT_MS : PROBE_WAIT_MS))
      return this.afterProbe(channel, await probe.response);

    // Silence is a legacy server that ignores server/discover, or any that is still starting. Both get to respond.
    this.fallBack(
      channel,
      'No response to server/discover yet, so initialize goes out too. The server may be legacy, or still starting.',
    );
    // The modern `_meta` means nothing to a legacy server, and keeps one of both eras from settling on legacy.
    const meta =
      channel.kind === 'http'
        ? undefined
        : modernMeta(this.host.server, MODERN_VERSION, this.host.offersApps);
    const initializing = this.sendInitialize(channel, NEWEST_LEGACY_VERSION, meta);
    await Promise.race([probe.response, initializing]);
    if (!(await settlesWithin(probe.response, LATE_PROBE_WAIT_MS)) && !speaksModern(await initializing))
      probe.giveUp();
    const probed = await probe.response;
    if (speaksModern(probed)) return this.modernAfterInitialize(channel, probed, initializing);
    const initialized = await initializing;
    if (channel.ended || isChallenge(probed))
      return this.afterProbe(channel, { ...probed, failure: channel.ended ?? probed.failure });
    // A strict legacy server may have minded the modern `_meta`.
    if (meta && initialized.errorCode !== undefined) return this.initialize(channel);
    return this.finishInitialize(channel, NEWEST_LEGACY_VERSION, initialized);
  }

  private async afterProbe(channel: Channel, response: HandshakeResponse): Promise<MessageSender> {
    if (speaksModern(response)) return this.modern(channel, response);
    const { failure } = response;
    if (failure && (isChallenge(response) || DEAD_ENDS.has(failure.stage)))
      throw new ConnectionError(failure);
    if (response.supported?.length && !newestLegacy(response))
      throw new ConnectionError(versionFailure(MODERN_VERSION, response, false));
    const why =
      failure?.message ?? 'The response to server/discover does not offer a modern protocol version.';
    if (!channel.ended) {
      this.fallBack(channel, `${why.replace(/\.?$/, '.')} Trying initialize.`);
      try {
        return await this.initialize(channel, newestLegacy(response));
      } catch (error) {
        if (failure && isModernRefusal(response)) {
          const evidence = [...(failure.evidence ?? []), failureOf(error, 'answer').message];
          throw new ConnectionError({ ...failure, evidence });
        }
        // A server may respond to server/discover with an error and only then exit.
        if (!channel.ended || channel.ended === CLOSED) throw error;
      }
    }
    const message = `${channel.ended?.message} The cause may have been server/discover, so it starts again with initialize.`;
    const sender = await this.initialize(await this.reopen(channel.kind, message));
    this.host.memory.exitsOnProbe = true;
    return sender;
  }

  private async modernAfterInitialize(
    channel: Channel,
    probed: HandshakeResponse,
    initializing: Promise<HandshakeResponse>,
  ): Promise<MessageSender> {
    const initialized = (await settlesWithin(initializing, PROBE_WAIT_MS)) ? await initializing : {};
    if (initialized.result === undefined) return this.modern(channel, probed);
    const again = await this.probe(channel).response;
    if (speaksModern(again)) return this.modern(channel, again);
    this.host.memory.modern = true;
    const message =
      'The server is modern, but initialize has put this run of it in the legacy era. Starting it again.';
    return this.detect(await this.reopen(channel.kind, message));
  }

  private async modern(channel: Channel, response: HandshakeResponse): Promise<MessageSender> {
    // It refused the request, yet named this protocol version: the spec says to ask again.
    if (response.result === undefined) await this.probe(channel).response;
    if (channel.ended) throw new ConnectionError(channel.ended);
    return new MessageSender(channel, this.host, MODERN_VERSION);
  }

  private probe(channel: Channel): { response: Promise<HandshakeResponse>; giveUp(): void } {
    const sent = new MessageSender(channel, this.host, MODERN_VERSION).request('server/discover');
    const ignored: Failure = {
      stage: 'answer',
      message: 'The server ignored server/discover, as legacy ones may.',
    };
    return {
      response: responseTo(sent, 'server/discover'),
      giveUp: () => sent.abandon('cancelled', ignored, { hangUp: true }),
    };
  }

  private sendInitialize(
    channel: Channel,
    protocolVersion: string,
    meta?: JsonObject,
  ): Promise<HandshakeResponse> {
    const { server } = this.host;
    const params = {
      protocolVersion,
      capabilities: clientCapabilities(server, protocolVersion, this.host.offersApps),
      clientInfo: clientInfo(server),
      _meta: meta,
    };
    return responseTo(new MessageSender(channel, this.host).request('initialize', params), 'initialize');
  }

  private async finishInitialize(
    channel: Channel,
    asked: string,
    response: HandshakeResponse,
  ): Promise<MessageSender> {
    if (response.failure) return this.afterRefusal(channel, asked, response, response.failure);
    this.host.memory.legacy = createHash('sha256').update(JSON.stringify(response.result)).digest('hex');
    const offered = asString(dig(response.result, 'protocolVersion'));
    if (!isProtocolVersion(offered) || isModern(offered)) {
      notice(
        channel.wire,
        `The server responded to initialize with the version ${JSON.stringify(offered ?? null)}, which has no such handshake. Going on as in ${asked}.`,
      );
    } else if (offered !== asked && this.host.server.protocol === asked) {
      notice(channel.wire, `${asked} is pinned, but the server chose ${offered}.`);
    }
    const sender = new MessageSender(
      channel,
      this.host,
      isProtocolVersion(offered) && !isModern(offered) ? offered : asked,
    );
    // Over HTTP the next request could overtake it.
    await settlesWithin(sender.notify('notifications/initialized'), INITIALIZED_WAIT_MS);
    channel.listen(versionHeader(sender.protocolVersion));
    return sender;
  }

  private async afterRefusal(
    channel: Channel,
    asked: string,
    response: HandshakeResponse,
    failure: Failure,
  ): Promise<MessageSender> {
    const { server } = this.host;
    const pinned = isProtocolVersion(server.protocol);
    if (response.errorCode === ERROR_CODES.unsupportedVersion) {
      const older = newestLegacy(response);
      if (!pinned && speaksModern(response)) return this.modern(channel, response);
      if (!pinned && older && older < asked) return this.initialize(channel, older);
      throw new ConnectionError(versionFailure(asked, response, pinned));
    }
    if (channel.kind !== 'http' || server.transport === 'http' || !suggestsLegacyTransport(response))
      throw new ConnectionError(failure);
    const message = `${failure.message} Trying the legacy HTTP+SSE transport.`;
    const legacy = await this.host
      .openChannel('sse', { type: 'connection', event: 'fallback', transport: 'sse', reset: true, message })
      .catch((error: unknown) => {
        const second = failureOf(error, 'http');
        // Where the GET was refused too, the first refusal is the one to explain.
        const streamed =
          second.stage === 'authorization' || second.evidence?.some((line) => line.startsWith('Announced'));
        throw new ConnectionError(
          streamed
            ? second
            : { ...failure, evidence: [...(failure.evidence ?? []), `As HTTP+SSE: ${second.message}`] },
        );
      });
    return this.initialize(legacy, asked);
  }

  private reopen(kind: TransportKind, message: string): Promise<Channel> {
    return this.host.openChannel(kind, { type: 'connection', event: 'fallback', reset: true, message });
  }

  private fallBack(channel: Channel, message: string): void {
    channel.wire.record({ type: 'connection', event: 'fallback', message });
  }
}
