import { dig, textsIn } from '@shared/json/values';
import { describeError } from '@shared/messages';
import { ERROR_CODES, isModern, isProtocolVersion, PROTOCOL_VERSIONS } from '@shared/protocol-versions';
import { type Family, quote, specPage } from '../rule';
import type { ObservedMessage, Spot } from '../observed';
import { undeclaredCapability } from './capabilities';

const LIFECYCLE = specPage('basic/lifecycle', '2025-11-25');
const WANTS_HANDSHAKE =
  /not initiali[sz]ed|before initiali[sz]ation|session.?id|unsupported protocol version/i;

function eraRefusal({
  call,
  method,
  message,
}: ObservedMessage): { text: string; fix: string; final: boolean } | undefined {
  const { error } = message.value;
  const unsupported = dig(error, 'code') === ERROR_CODES.unsupportedVersion;
  const supported = textsIn(dig(error, 'data', 'supported'));
  const said = describeError(error);
  if (method === 'initialize') {
    const onlyModern =
      supported.length > 0 ? supported.every(isModern) : unsupported || said.includes('2026-07-28');
    if (onlyModern)
      return {
        text: `The client opened with the initialize handshake, but the server speaks only ${supported.join(', ') || '2026-07-28'}, which has none.`,
        fix: 'Update the client, or let it detect the protocol version. To serve legacy hosts, have the server respond to initialize too.',
        final: true,
      };
    if (!unsupported && !/version/i.test(said)) return undefined;
    return {
      text: `The server refused the protocol version ${quote(dig(call?.params, 'protocolVersion'))}: ${said}.`,
      fix: 'A server that does not speak the protocol version has to respond to initialize with one that it does speak.',
      final: false,
    };
  }
  if (!call?.claim || (method !== 'server/discover' && !unsupported && !WANTS_HANDSHAKE.test(said)))
    return undefined;
  return {
    text: `The client speaks ${call.claim}, with no handshake, but the server ${supported.length > 0 ? `speaks only ${supported.join(', ')}` : 'expects initialize first'}: ${said}.`,
    fix: 'Let the client fall back to initialize, or update the server to 2026-07-28.',
    final: method !== 'server/discover' && !unsupported,
  };
}

export const lifecycleRules: Family = {
  name: 'Lifecycle',
  rules: [
    {
      id: 'missing-initialized',
      severity: 'error',
      title: 'No notifications/initialized',
      why: 'That notification ends the handshake. Strict servers refuse every request until it has come.',
      fix: 'Send notifications/initialized as soon as initialize has its response.',
      spec: LIFECYCLE,
      watch(report, tracker) {
        let owed = false;
        return {
          response({ method, message }) {
            if (method === 'initialize') owed = message.value.result !== undefined;
          },
          notified: ['notifications/initialized'],
          notification: () => void (owed = false),
          request(seen) {
            const { from, method, modern } = seen;
            if (
              !owed ||
              from !== 'client' ||
              modern ||
              tracker.crowded ||
              ['ping', 'initialize'].includes(method)
            )
              return;
            owed = false;
            report(seen, `The client sent ${method} without having sent notifications/initialized.`, {
              key: '',
            });
          },
          runEnd: () => void (owed = false),
        };
      },
    },
    {
      id: 'request-before-initialize',
      severity: 'error',
      title: 'A request before the handshake is over',
      why: 'Until then neither side knows what the other can do, and strict peers refuse the request.',
      fix: 'Begin with initialize and wait for its response. A server waits for notifications/initialized.',
      spec: LIFECYCLE,
      watch(report, tracker) {
        let stage: 'none' | 'begun' | 'over' = 'none';
        return {
          notified: ['notifications/initialized'],
          notification: () => void (stage = 'over'),
          request(seen) {
            const { from, method, modern, protocolVersion } = seen;
            if (method === 'initialize' && stage === 'none') stage = 'begun';
            if (modern || stage === 'over' || ['initialize', 'ping', 'server/discover'].includes(method))
              return;
            if (from === 'server') {
              if (stage === 'begun')
                report(seen, `The server sent ${method} before notifications/initialized.`, {
                  severity: 'warning',
                });
            } else if (protocolVersion === undefined) {
              // A host may join an HTTP tap with a session from before it.
              const mayHaveSession = tracker.overHttp && tracker.recording.header.source === 'tap';
              if (stage === 'begun')
                report(seen, `The client sent ${method} before initialize had its response.`, {
                  severity: 'warning',
                });
              else if (!mayHaveSession)
                report(
                  seen,
                  `The client sent ${method} with neither a handshake before it nor a protocol version in its _meta.`,
                );
            }
          },
          runEnd: () => void (stage = 'none'),
        };
      },
    },
    {
      id: 'version-mismatch',
      severity: 'error',
      title: 'The two sides share no protocol version',
      why: 'Nothing else can work. Protocol versions up to 2025-11-25 open with initialize, and 2026-07-28 has no handshake at all.',
      fix: `Respond to initialize with the client’s protocol version or another published one: ${PROTOCOL_VERSIONS.filter((protocolVersion) => !isModern(protocolVersion)).join(', ')}.`,
      spec: specPage('basic/versioning'),
      watch(report, tracker) {
        /** A refusal is no fault while the client may still try the other era. */
        let refused: { spot: Spot; text: string; fix: string } | undefined;
        let told = false;
        const tell = (): void => {
          told ||= refused !== undefined;
          if (refused) report(refused.spot, refused.text, { fix: refused.fix, path: ['error'] });
          refused = undefined;
        };
        return {
          request({ method }) {
            if (method === 'initialize') refused = undefined;
          },
          response(seen) {
            const { from, slot, method, message, exchange } = seen;
            const { result } = message.value;
            if (from !== 'server') return;
            if (result !== undefined) {
              refused = undefined;
              const version = dig(result, 'protocolVersion');
              if (
                method === 'initialize' &&
                typeof version === 'string' &&
                (!isProtocolVersion(version) || isModern(version))
              )
                report(
                  seen,
                  `The server responded to initialize with ${quote(version)}, which is no protocol version that has this handshake.`,
                  {
                    path: ['result', 'protocolVersion'],
                    // The TypeScript SDK still accepts this draft.
                    severity: version === '2024-10-07' ? 'warning' : undefined,
                  },
                );
              return;
            }
            const isAuthorization = [401, 403].includes(exchange?.response?.status ?? 0);
            const refusal =
              (tracker.protocolVersion && !tracker.crowded) || isAuthorization ? undefined : eraRefusal(seen);
            if (!refusal) return;
            refused = { ...refusal, spot: { slot, from: 'client' } };
            if (refusal.final && (method !== 'initialize' || !tracker.triedModern)) tell();
          },
          event(record, slot) {
            if (record.type !== 'connection') return;
            if (record.event === 'opening') told = false;
            if (record.event === 'ready' || record.event === 'fallback') refused = undefined;
            if (record.event !== 'failed' || record.failure.stage !== 'revision' || refused) return;
            if (!told)
              report({ slot, from: 'client' }, record.failure.message, { fix: record.failure.advice });
          },
          runEnd: tell,
        };
      },
    },
    undeclaredCapability,
  ],
};
