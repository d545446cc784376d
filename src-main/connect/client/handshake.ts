import { clientCapabilities, clientInfo, modernMeta } from '@shared/identity';
import { asString, dig, type JsonObject } from '@shared/json/values';
import { versionHeader } from '@shared/mcp-headers';
import type { ConnectionEntry, Failure } from '@shared/records';
import {
  ERROR_CODES,
  isModern,
  isRevision,
  MODERN_REVISION,
  NEWEST_LEGACY_REVISION,
} from '@shared/revisions';
import { transportKindOf, type TransportKind } from '@shared/transport-kind';
import { CLOSED, failureOf, notice } from '../transports/notices';
import { ConnectionError } from '../transports/transport';
import { settlesWithin } from '../transports/waiting';
import type { Channel } from './channel';
import {
  answerTo,
  isLoginChallenge,
  isModernRefusal,
  newestLegacy,
  type OpeningAnswer,
  revisionFailure,
  speaksModern,
  suggestsOldTransport,
} from './opening-answers';
import { Speaker, type Voice } from './speaker';

const PROBE_WAIT_MS = 1800;
/** Two answers that were both held up by a slow start may come in either order. */
const LATE_PROBE_WAIT_MS = 300;
const INITIALIZED_WAIT_MS = 1000;
/** No second request can get further than these. */
const DEAD_ENDS = new Set<Failure['stage'] | undefined>(['config', 'dns', 'tls', 'recording']);

/** What an earlier opening taught, so that a restart need not learn it again. */
export interface EraMemory {
  exitsOnProbe?: boolean;
  /** It was seen to be modern, so it is worth waiting for. */
  modern?: boolean;
}

export interface HandshakeHost extends Voice {
  memory: EraMemory;
  /** Ends the current channel, if any, records `note`, and starts another. Throws if the opening was called off. */
  openChannel(kind: TransportKind, note?: ConnectionEntry): Promise<Channel>;
  /** Time spent on a login does not count. */
  answersWithin(answer: Promise<unknown>, milliseconds: number): Promise<boolean>;
}

/** Finds the server's transport and era and opens the conversation. Throws a `ConnectionError`. */
export class Handshake {
  constructor(private readonly host: HandshakeHost) {}

  async run(): Promise<Speaker> {
    const { server, memory } = this.host;
    const channel = await this.host.openChannel(transportKindOf(server));
    const pinned = isRevision(server.protocol) ? server.protocol : undefined;
    if (isModern(pinned)) return this.discoverPinned(channel);
    if (pinned) return this.initialize(channel, pinned);
    if (memory.exitsOnProbe)
      this.fallBack(channel, 'This server exited on server/discover before, so it gets initialize at once.');
    return memory.exitsOnProbe || channel.kind === 'sse' ? this.initialize(channel) : this.detect(channel);
  }

  /** Also renews a session that the server has forgotten. */
  async initialize(channel: Channel, revision: string = NEWEST_LEGACY_REVISION): Promise<Speaker> {
    return this.finishInitialize(channel, revision, await this.sendInitialize(channel, revision));
  }

  private async discoverPinned(channel: Channel): Promise<Speaker> {
    const answer = await this.probe(channel).answer;
    if (speaksModern(answer)) return this.modern(channel, answer);
    const replied =
      answer.result !== undefined || answer.errorCode !== undefined || answer.delivery?.status === 400;
    const failure =
      answer.failure && (!replied || answer.failure.stage === 'authorization')
        ? answer.failure
        : revisionFailure(MODERN_REVISION, answer, true);
    throw new ConnectionError(failure);
  }

  private async detect(channel: Channel): Promise<Speaker> {
    const probe = this.probe(channel);
    const patient = this.host.memory.modern;
    this.host.memory.modern = false;
    if (await this.host.answersWithin(probe.answer, patient ? 10 * PROBE_WAIT_MS : PROBE_WAIT_MS))
      return this.afterProbe(channel, await probe.answer);

    // Silence is an old server that ignores the probe, or any server that is still starting. Both get to answer.
    this.fallBack(
      channel,
      'No answer to server/discover yet, so initialize goes out too. The server may be old, or still starting.',
    );
    // The modern `_meta` means nothing to an old server, and keeps one of both eras from settling on the old.
    const meta = channel.kind === 'http' ? undefined : modernMeta(this.host.server, MODERN_REVISION);
    const initializing = this.sendInitialize(channel, NEWEST_LEGACY_REVISION, meta);
    await Promise.race([probe.answer, initializing]);
    if (!(await settlesWithin(probe.answer, LATE_PROBE_WAIT_MS)) && !speaksModern(await initializing))
      probe.giveUp();
    const probed = await probe.answer;
    if (speaksModern(probed)) return this.modernAfterInitialize(channel, probed, initializing);
    const initialized = await initializing;
    if (channel.ended || isLoginChallenge(probed))
      return this.afterProbe(channel, { ...probed, failure: channel.ended ?? probed.failure });
    // A strict old server may have minded the modern `_meta`.
    if (meta && initialized.errorCode !== undefined) return this.initialize(channel);
    return this.finishInitialize(channel, NEWEST_LEGACY_REVISION, initialized);
  }

  private async afterProbe(channel: Channel, answer: OpeningAnswer): Promise<Speaker> {
    if (speaksModern(answer)) return this.modern(channel, answer);
    const { failure } = answer;
    if (failure && (isLoginChallenge(answer) || DEAD_ENDS.has(failure.stage)))
      throw new ConnectionError(failure);
    if (answer.supported?.length && !newestLegacy(answer))
      throw new ConnectionError(revisionFailure(MODERN_REVISION, answer, false));
    const why = failure?.message ?? 'The answer to server/discover does not offer a modern revision.';
    if (!channel.ended) {
      this.fallBack(channel, `${why.replace(/\.?$/, '.')} Trying initialize.`);
      try {
        return await this.initialize(channel, newestLegacy(answer));
      } catch (error) {
        if (failure && isModernRefusal(answer)) {
          const evidence = [...(failure.evidence ?? []), failureOf(error, 'answer').message];
          throw new ConnectionError({ ...failure, evidence });
        }
        // A server may answer the probe with an error and only then exit.
        if (!channel.ended || channel.ended === CLOSED) throw error;
      }
    }
    const message = `${channel.ended?.message} That may have been the probe, so it starts again with initialize.`;
    const speaker = await this.initialize(
      await this.host.openChannel(channel.kind, {
        type: 'connection',
        event: 'fallback',
        reset: true,
        message,
      }),
    );
    this.host.memory.exitsOnProbe = true;
    return speaker;
  }

  private async modernAfterInitialize(
    channel: Channel,
    probed: OpeningAnswer,
    initializing: Promise<OpeningAnswer>,
  ): Promise<Speaker> {
    const initialized = (await settlesWithin(initializing, PROBE_WAIT_MS)) ? await initializing : {};
    if (initialized.result === undefined) return this.modern(channel, probed);
    const again = await this.probe(channel).answer;
    if (speaksModern(again)) return this.modern(channel, again);
    this.host.memory.modern = true;
    const message =
      'The server is modern, but initialize has put this run of it in the old era. Starting it again.';
    return this.detect(
      await this.host.openChannel(channel.kind, {
        type: 'connection',
        event: 'fallback',
        reset: true,
        message,
      }),
    );
  }

  private async modern(channel: Channel, answer: OpeningAnswer): Promise<Speaker> {
    // It refused the request, yet named this revision: the spec says to ask again.
    if (answer.result === undefined) await this.probe(channel).answer;
    if (channel.ended) throw new ConnectionError(channel.ended);
    return new Speaker(channel, this.host, MODERN_REVISION);
  }

  private probe(channel: Channel): { answer: Promise<OpeningAnswer>; giveUp(): void } {
    const sent = new Speaker(channel, this.host, MODERN_REVISION).request('server/discover');
    const ignored: Failure = {
      stage: 'answer',
      message: 'The server ignored server/discover, as older ones may.',
    };
    return {
      answer: answerTo(sent, 'server/discover'),
      giveUp: () => sent.abandon('cancelled', ignored, { hangUp: true }),
    };
  }

  private sendInitialize(channel: Channel, revision: string, meta?: JsonObject): Promise<OpeningAnswer> {
    const { server } = this.host;
    const params = {
      protocolVersion: revision,
      capabilities: clientCapabilities(server, revision),
      clientInfo: clientInfo(server),
      _meta: meta,
    };
    return answerTo(new Speaker(channel, this.host).request('initialize', params), 'initialize');
  }

  private async finishInitialize(channel: Channel, asked: string, answer: OpeningAnswer): Promise<Speaker> {
    if (answer.failure) return this.afterRefusal(channel, asked, answer, answer.failure);
    const offered = asString(dig(answer.result, 'protocolVersion'));
    if (!isRevision(offered) || isModern(offered)) {
      notice(
        channel.wire,
        `The server answered initialize with the version ${JSON.stringify(offered ?? null)}, which has no such handshake. Going on as in ${asked}.`,
      );
    } else if (offered !== asked && this.host.server.protocol === asked) {
      notice(channel.wire, `${asked} is pinned, but the server chose ${offered}.`);
    }
    const speaker = new Speaker(
      channel,
      this.host,
      isRevision(offered) && !isModern(offered) ? offered : asked,
    );
    // Over HTTP the next request could overtake it.
    await settlesWithin(speaker.notify('notifications/initialized'), INITIALIZED_WAIT_MS);
    channel.listen(versionHeader(speaker.revision));
    return speaker;
  }

  private async afterRefusal(
    channel: Channel,
    asked: string,
    answer: OpeningAnswer,
    failure: Failure,
  ): Promise<Speaker> {
    const { server } = this.host;
    const pinned = isRevision(server.protocol);
    if (answer.errorCode === ERROR_CODES.unsupportedVersion) {
      const older = newestLegacy(answer);
      if (!pinned && speaksModern(answer)) return this.modern(channel, answer);
      if (!pinned && older && older < asked) return this.initialize(channel, older);
      throw new ConnectionError(revisionFailure(asked, answer, pinned));
    }
    if (channel.kind !== 'http' || server.transport === 'http' || !suggestsOldTransport(answer))
      throw new ConnectionError(failure);
    const message = `${failure.message} Trying the old HTTP+SSE transport.`;
    const old = await this.host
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
    return this.initialize(old, asked);
  }

  private fallBack(channel: Channel, message: string): void {
    channel.wire.record({ type: 'connection', event: 'fallback', message });
  }
}
