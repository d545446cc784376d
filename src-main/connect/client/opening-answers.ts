// What the replies of the opening exchange say about a server (basic/versioning).
import { clip } from '@shared/format';
import { textAt } from '@shared/json/text';
import { dig, textsIn } from '@shared/json/values';
import { describeError, errorOf } from '@shared/messages';
import { type Failure, headerValue } from '@shared/records';
import { ERROR_CODES, isModern, MODERN_REVISION, REVISIONS } from '@shared/revisions';
import type { Delivery } from '../transports/transport';
import type { Reply, Sent, Unanswered } from './channel';

/** How `server/discover` or `initialize` went. */
export interface OpeningAnswer {
  /** Set for a successful reply. */
  result?: unknown;
  errorCode?: unknown;
  /** The revisions that the server named. */
  supported?: string[];
  delivery?: Delivery;
  /** Unset for a successful reply. */
  failure?: Failure;
}

export function answerTo(sent: Sent, method: string): Promise<OpeningAnswer> {
  return sent.reply.then(
    (reply) => readReply(reply, method),
    ({ failure, delivery }: Unanswered) => ({ failure, delivery }),
  );
}

function readReply({ json, message, refusal }: Reply, method: string): OpeningAnswer {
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

export function speaksModern({ supported }: OpeningAnswer): boolean {
  return supported?.includes(MODERN_REVISION) ?? false;
}

/** Only a modern server has these codes, so its reason counts for more than its refusal of `initialize`. */
export function isModernRefusal({ errorCode }: OpeningAnswer): boolean {
  return errorCode === ERROR_CODES.headerMismatch || errorCode === ERROR_CODES.missingCapability;
}

/** The newest handshake revision among those named. */
export function newestLegacy({ supported }: OpeningAnswer): string | undefined {
  return REVISIONS.findLast((revision) => !isModern(revision) && supported?.includes(revision));
}

/** Some old servers answer 401 or 403 to any method that they do not know, but they add no challenge. */
export function isLoginChallenge({ delivery }: OpeningAnswer): boolean {
  return (
    [401, 403].includes(delivery?.status ?? 0) &&
    headerValue(delivery?.headers ?? [], 'www-authenticate') !== undefined
  );
}

/** Whether this may be the stream address of the old HTTP+SSE transport. */
export function suggestsOldTransport({ delivery, errorCode, failure }: OpeningAnswer): boolean {
  if (delivery?.announcedEndpoint) return true;
  const status = delivery?.status ?? 0;
  return (
    status >= 400 &&
    status < 500 &&
    failure?.stage !== 'authorization' &&
    errorCode !== ERROR_CODES.unsupportedVersion
  );
}

export function revisionFailure(asked: string, answer: OpeningAnswer, pinned: boolean): Failure {
  const offered = answer.supported?.length
    ? `It speaks ${answer.supported.join(', ')}.`
    : 'It may speak only an older revision, with the initialize handshake.';
  return {
    stage: 'revision',
    message: `The server does not speak ${asked}${pinned ? ', the revision that is pinned' : ''}. ${offered}`,
    evidence: answer.failure && [answer.failure.message],
    advice: pinned
      ? 'Let Wirelens detect the revision, or pin one that the server speaks.'
      : `Wirelens speaks ${REVISIONS.join(', ')}.`,
    fix: pinned ? { label: 'Detect the revision', change: { protocol: 'auto' } } : undefined,
  };
}
