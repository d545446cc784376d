import type { Peer, SessionStatus } from '@shared/api/workspace';
import { asObject, asString, dig, isObject, type JsonObject } from '@shared/json/values';
import type { ConnectionEntry, Failure } from '@shared/records';
import { isModern, META } from '@shared/protocol-versions';
import type { TransportKind } from '@shared/transport-kind';
import { Flag, NONE } from '../store/record-index';
import type { Recording } from '../store/recording';

export interface ConnectionState {
  status: SessionStatus;
  transport: TransportKind;
  failure?: Failure;
  peer?: Peer;
}

const STATUSES = new Map<string, SessionStatus>([
  ['opening', 'connecting'],
  ['ready', 'ready'],
  ['failed', 'failed'],
  ['closed', 'closed'],
]);

/** How the connection stands, by its records alone. During a restart the peer is the last one known. */
export function connectionState(recording: Recording): ConnectionState {
  const { index } = recording;
  const events = recording.inView(index.events);
  const eventAt = (slot: number | undefined): ConnectionEntry | undefined =>
    recording.recordAt(slot ?? NONE) as ConnectionEntry | undefined;
  const latest = eventAt(events.findLast((slot) => STATUSES.has(index.nameAt(slot))));
  const ready = eventAt(events.findLast((slot) => index.nameAt(slot) === 'ready'));
  const settled = ready?.event === 'ready' ? ready : undefined;
  // A tap never gets ready, and falls back only to what works.
  const fallback = eventAt(events.findLast((slot) => index.nameAt(slot) === 'fallback'));
  const tapped = recording.header.source === 'tap' && fallback?.event === 'fallback' ? fallback : undefined;
  const peer = peerOf(recording, asString(settled?.protocolVersion));
  return {
    status: STATUSES.get(latest?.event ?? '') ?? (peer ? 'ready' : 'connecting'),
    transport: (settled ?? tapped)?.transport ?? recording.header.server.transport,
    failure: latest?.event === 'failed' ? latest.failure : undefined,
    peer,
  };
}

/** `version` is the one that the client settled on, where the recording says so; a tap's does not. */
function peerOf(recording: Recording, version?: string): Peer | undefined {
  const legacy = isModern(version) ? undefined : legacyPeer(recording);
  const modern = version !== undefined && !isModern(version) ? undefined : modernPeer(recording);
  return legacy && modern ? (legacy.seq > modern.seq ? legacy : modern) : (legacy ?? modern);
}

function lastExchange(
  recording: Recording,
  method: string,
): { params: unknown; result: unknown; seq: number } | undefined {
  const { index } = recording;
  // What follows a check's first probe is no part of the conversation.
  const probed =
    recording.header.source === 'check' && index.events.find((slot) => index.nameAt(slot) === 'probe');
  const request = recording.requests(method).findLast((slot) => {
    if (probed && slot > probed) return false;
    const response = recording.responseSlot(slot);
    return (
      response !== NONE &&
      !index.has(response, Flag.error) &&
      recording.arrivalAt(response)?.parsed?.problem !== 'too-deep'
    );
  });
  const response = request === undefined ? undefined : recording.responseTo(request);
  if (request === undefined || !response) return undefined;
  return {
    params: recording.messageAt(request)?.message.value.params,
    result: response.message.value.result,
    seq: response.seq,
  };
}

const optionalObject = (value: unknown): JsonObject | undefined => (isObject(value) ? value : undefined);

function legacyPeer(recording: Recording): Peer | undefined {
  const { params, result, seq } = lastExchange(recording, 'initialize') ?? {};
  if (seq === undefined) return undefined;
  return {
    protocolVersion:
      asString(dig(result, 'protocolVersion')) ?? asString(dig(params, 'protocolVersion')) ?? '',
    serverInfo: optionalObject(dig(result, 'serverInfo')),
    capabilities: asObject(dig(result, 'capabilities')),
    clientInfo: optionalObject(dig(params, 'clientInfo')),
    clientCapabilities: asObject(dig(params, 'capabilities')),
    instructions: asString(dig(result, 'instructions')),
    seq,
  };
}

/** A modern client need not discover: any request says who it is. */
function modernPeer(recording: Recording): Peer | undefined {
  const discovery = lastExchange(recording, 'server/discover');
  const discovered = Array.isArray(dig(discovery?.result, 'supportedVersions'));
  const { params, result, seq } =
    (discovered
      ? discovery
      : (lastExchange(recording, 'tools/list') ?? lastExchange(recording, 'tools/call'))) ?? {};
  const meta = asObject(dig(params, '_meta'));
  const protocolVersion = asString(meta[META.protocolVersion]);
  if (seq === undefined || protocolVersion === undefined) return undefined;
  return {
    protocolVersion,
    serverInfo: optionalObject(dig(result, '_meta', META.serverInfo) ?? dig(result, 'serverInfo')),
    capabilities: asObject(dig(result, 'capabilities')),
    clientInfo: optionalObject(meta[META.clientInfo]),
    clientCapabilities: asObject(meta[META.clientCapabilities]),
    instructions: asString(dig(result, 'instructions')),
    seq,
  };
}
