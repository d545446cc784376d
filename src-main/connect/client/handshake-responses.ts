// What the responses of the handshake say about a server (basic/versioning).
import { challengeHeaderIn, refusesAccess } from '@shared/challenge-header';
import { clip } from '@shared/format';
import { textAt } from '@shared/json/text';
import { dig, textsIn } from '@shared/json/values';
import { describeError, errorOf } from '@shared/messages';
import type { Failure } from '@shared/records';
import { ERROR_CODES, isModern, MODERN_VERSION, PROTOCOL_VERSIONS } from '@shared/protocol-versions';
import type { Delivery } from '../transports/transport';
import type { ReceivedResponse, SentFrame, NoResponse } from './sent-frame';

/** How `server/discover` or `initialize` went. */
export interface HandshakeResponse {
  /** Set for a successful response. */
  result?: unknown;
  errorCode?: unknown;
  /** The protocol versions that the server named. */
  supported?: string[];
  delivery?: Delivery;
  /** Unset for a successful response. */
  failure?: Failure;
}

export function responseTo(sent: SentFrame, method: string): Promise<HandshakeResponse> {
  return sent.response.then(
    (response) => readResponse(response, method),
    ({ failure, delivery }: NoResponse) => ({ failure, delivery }),
  );
}

function readResponse({ json, message, refusal }: ReceivedResponse, method: string): HandshakeResponse {
  const error = errorOf(message);
  const { result = {} } = message.value;
  const errorCode = dig(error, 'code');
  const named =
    errorCode === ERROR_CODES.unsupportedVersion
      ? dig(error, 'data', 'supported')
      : dig(result, 'supportedVersions');
  const supported = Array.isArray(named) ? textsIn(named) : undefined;
  if (error === undefined) return { result, supported, delivery: refusal };
  const failure: Failure =
    refusal?.failure?.stage === 'authorization'
      ? refusal.failure
      : {
          stage: 'answer',
          message: `The server refused ${method}: ${describeError(error)}`,
          evidence: [refusal?.failure?.message, textAt(json, [...message.path, 'error', 'data'])].flatMap(
            (line) => (line ? clip(line, 300) : []),
          ),
        };
  return { errorCode, supported, failure, delivery: refusal };
}

export function speaksModern({ supported }: HandshakeResponse): boolean {
  return supported?.includes(MODERN_VERSION) ?? false;
}

/** Only a modern server has these codes, so its reason counts for more than its refusal of `initialize`. */
export function isModernRefusal({ errorCode }: HandshakeResponse): boolean {
  return errorCode === ERROR_CODES.headerMismatch || errorCode === ERROR_CODES.missingCapability;
}

/** The newest legacy protocol version among those named. */
export function newestLegacy({ supported }: HandshakeResponse): string | undefined {
  return PROTOCOL_VERSIONS.findLast(
    (protocolVersion) => !isModern(protocolVersion) && supported?.includes(protocolVersion),
  );
}

/** Some legacy servers send 401 or 403 for any method that they do not know, but they add no challenge. */
export function isChallenge({ delivery }: HandshakeResponse): boolean {
  const { status = 0, headers = [] } = delivery ?? {};
  return refusesAccess({ status, headers }) && challengeHeaderIn(headers) !== undefined;
}

/** Whether this may be the stream address of the legacy HTTP+SSE transport. */
export function suggestsLegacyTransport({ delivery, errorCode, failure }: HandshakeResponse): boolean {
  if (delivery?.announcedEndpoint) return true;
  const status = delivery?.status ?? 0;
  return (
    status >= 400 &&
    status < 500 &&
    failure?.stage !== 'authorization' &&
    errorCode !== ERROR_CODES.unsupportedVersion
  );
}

export function versionFailure(asked: string, response: HandshakeResponse, pinned: boolean): Failure {
  const offered = response.supported?.length
    ? `It speaks ${response.supported.join(', ')}.`
    : 'It may speak only a legacy protocol version, with the initialize handshake.';
  return {
    stage: 'revision',
    message: `The server does not speak ${asked}${pinned ? ', the protocol version that is pinned' : ''}. ${offered}`,
    evidence: response.failure && [response.failure.message],
    advice: pinned
      ? 'Let Wirelens detect the protocol version, or pin one that the server speaks.'
      : `Wirelens speaks ${PROTOCOL_VERSIONS.join(', ')}.`,
    fix: pinned ? { label: 'Detect the protocol version', change: { protocol: 'auto' } } : undefined,
  };
}
