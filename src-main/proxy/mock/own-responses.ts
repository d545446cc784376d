// The responses that a mock makes by itself, so that a host gets as far as the recorded calls.
import { asString, dig, type JsonObject, tryParse } from '@shared/json/values';
import type { Message } from '@shared/messages';
import {
  isModern,
  isHandshakeMethod,
  isProtocolVersion,
  META,
  NEWEST_LEGACY_VERSION,
} from '@shared/protocol-versions';
import { connectionState } from '../../recording/flows/peer';
import { swapped } from '../frames';
import type { Script } from './script';

const VERSION_PATH = ['result', 'protocolVersion'];
const EMPTY_RESULT = new Set(['ping', 'logging/setLevel', 'resources/subscribe', 'resources/unsubscribe']);

/** The result for a request that the recording lacks or refused, where the mock can give one. */
export function ownResult(script: Script, { method = '', value }: Message): JsonObject | undefined {
  if (EMPTY_RESULT.has(method)) return {};
  if (!isHandshakeMethod(method)) return undefined;
  const { peer } = connectionState(script.recording);
  if (!peer || !isModern(peer.protocolVersion)) return undefined;
  const { protocolVersion, instructions } = peer;
  const serverInfo = peer.serverInfo ?? { name: script.recording.header.server.name, version: '0' };
  const capabilities = { ...capabilitiesInUse(script), ...peer.capabilities };
  if (method === 'server/discover') {
    const supportedVersions = [protocolVersion];
    const caching = { ttlMs: 0, cacheScope: 'private' };
    const _meta = { [META.serverInfo]: serverInfo };
    return { resultType: 'complete', supportedVersions, capabilities, instructions, ...caching, _meta };
  }
  const version = legacyVersionAsked(value) ?? NEWEST_LEGACY_VERSION;
  return { protocolVersion: version, capabilities, serverInfo, instructions };
}

/**
 * A recorded `initialize` response, under the protocol version that the host asks for: a host leaves
 * when it is offered one that it does not know. A server that was recorded negotiating down keeps its limit.
 */
export function negotiated(response: Buffer, recordedRequest: unknown, hostRequest: unknown): Buffer {
  const wanted = legacyVersionAsked(hostRequest);
  const recorded = asString(dig(tryParse(response.toString()), ...VERSION_PATH));
  if (wanted === undefined || recorded === undefined) return response;
  const isLimit = recorded !== dig(recordedRequest, 'params', 'protocolVersion');
  if (isLimit && wanted > recorded) return response;
  return swapped(response, [[VERSION_PATH, JSON.stringify(wanted)]]);
}

function legacyVersionAsked(initialize: unknown): string | undefined {
  const version = dig(initialize, 'params', 'protocolVersion');
  return isProtocolVersion(version) && !isModern(version) ? version : undefined;
}

/** A modern client need not have asked for the capabilities. */
function capabilitiesInUse({ calls }: Script): JsonObject {
  const isUsed = (feature: string): boolean => calls.some(({ method }) => method.startsWith(`${feature}/`));
  return Object.fromEntries(['tools', 'resources', 'prompts'].filter(isUsed).map((feature) => [feature, {}]));
}
