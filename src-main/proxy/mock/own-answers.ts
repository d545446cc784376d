// What a mock answers by itself, so that a host gets as far as the recorded calls.
import { asString, dig, type JsonObject } from '@shared/json/values';
import type { Message } from '@shared/messages';
import { isModern, isOpeningMethod, isRevision, META, NEWEST_LEGACY_REVISION } from '@shared/revisions';
import { connectionState } from '../../recording/flows/peer';
import type { Script } from './script';

const EMPTY_RESULT = new Set(['ping', 'logging/setLevel', 'resources/subscribe', 'resources/unsubscribe']);

/** The result for a request that the recording lacks or refused, where the mock can give one. */
export function ownResult(script: Script, { method = '', value }: Message): JsonObject | undefined {
  if (EMPTY_RESULT.has(method)) return {};
  if (!isOpeningMethod(method)) return undefined;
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
  const wanted = asString(dig(value, 'params', 'protocolVersion'));
  const revision = isRevision(wanted) && !isModern(wanted) ? wanted : NEWEST_LEGACY_REVISION;
  return { protocolVersion: revision, capabilities, serverInfo, instructions };
}

/** A modern client need not have asked for the capabilities. */
function capabilitiesInUse({ takes }: Script): JsonObject {
  const isUsed = (feature: string): boolean =>
    takes.some(({ method, answered }) => answered && method.startsWith(`${feature}/`));
  return Object.fromEntries(['tools', 'resources', 'prompts'].filter(isUsed).map((feature) => [feature, {}]));
}
