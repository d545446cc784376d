// Rules on JSON-RPC errors.
import { challengeHeaderIn } from '@shared/challenge-header';
import { asArray, asString, dig, isObject } from '@shared/json/values';
import { declares, LIST_BY_METHOD, LISTS } from '@shared/lists';
import { describeError, errorOf } from '@shared/messages';
import { ERROR_CODES, META } from '@shared/protocol-versions';
import { Recent } from '../recent';
import { type Rule, specPage } from '../rule';
import type { ObservedMessage } from '../observed';
import { refusesSession } from './sessions';

const { headerMismatch, methodNotFound, missingCapability, unsupportedVersion, urlElicitationRequired } =
  ERROR_CODES;

/** In 2026-07-28. */
const STATUSES = new Map<unknown, number>([
  [headerMismatch, 400],
  [missingCapability, 400],
  [unsupportedVersion, 400],
  [methodNotFound, 404],
]);

const isUrlElicitation = (params: unknown): boolean =>
  dig(params, 'mode') === 'url' && ['url', 'elicitationId'].every((field) => asString(dig(params, field)));

/** What the error's `data` has to hold and does not. */
function missingData(
  { modern, protocolVersion }: ObservedMessage,
  code: unknown,
  data: unknown,
): string | undefined {
  if (modern && code === missingCapability && !isObject(dig(data, 'requiredCapabilities')))
    return 'data.requiredCapabilities';
  if (modern && code === unsupportedVersion && asArray(dig(data, 'supported')).length === 0)
    return 'data.supported';
  if (protocolVersion !== '2025-11-25' || code !== urlElicitationRequired) return undefined;
  const elicitations = asArray(dig(data, 'elicitations'));
  return elicitations.length > 0 && elicitations.every(isUrlElicitation)
    ? undefined
    : 'data.elicitations, each in URL mode and with an elicitationId';
}

/** The request, its session or its credentials were refused, so the list itself was never tried. */
function isClientsFault({ call, exchange, modern, parsed }: ObservedMessage, error: unknown): boolean {
  const code = dig(error, 'code');
  const meta = dig(call?.params, '_meta');
  return (
    code === headerMismatch ||
    code === unsupportedVersion ||
    (modern && !(dig(meta, META.protocolVersion) && dig(meta, META.clientCapabilities))) ||
    challengeHeaderIn(exchange?.response?.headers ?? []) !== undefined ||
    (exchange !== undefined && refusesSession(exchange, parsed.json))
  );
}

export const errorRules: Rule[] = [
  {
    id: 'invalid-error',
    severity: 'error',
    title: 'An error with a reserved code, the wrong status or missing data',
    why: 'Hosts act on these codes without asking the user: they change the protocol version, declare a capability or fall back to initialize.',
    fix: 'Take your own codes from outside -32768 to -32000. Send each of the specification’s codes with its HTTP status and its data.',
    spec: specPage('basic#error-codes'),
    watch: (report, tracker) => ({
      response(seen) {
        const { message, method, modern, exchange, record } = seen;
        const error = errorOf(message);
        const code = dig(error, 'code');
        if (typeof code !== 'number') return;
        const subject = `The error ${code}${method && ` of ${method}`}`;
        const status = STATUSES.get(code);
        // -32042 is one that 2026-07-28 removed, which has its own rule.
        if (modern && code <= -32020 && code >= -32099 && !status && code !== urlElicitationRequired)
          report(seen, `${subject} is in the range -32020 to -32099, which the specification reserves.`, {
            path: ['error', 'code'],
          });
        const missing = missingData(seen, code, dig(error, 'data'));
        if (missing) report(seen, `${subject} lacks ${missing}.`, { path: ['error'] });
        const sent = tracker.transport === 'http' ? exchange?.response?.status : undefined;
        if (modern && status && sent && sent !== status)
          report(seen, `${subject} came with HTTP ${sent}, but has to come with HTTP ${status}.`, {
            path: ['error', 'code'],
            // A stream's status has gone out before the error arises.
            severity: record.sse ? 'warning' : undefined,
          });
      },
    }),
  },
  {
    id: 'list-failed',
    severity: 'error',
    title: 'A declared list that fails',
    why: 'Hosts fetch each declared list as they connect. They then show none of its items, and some drop the server.',
    fix: 'Return the list, empty if need be, without depending on a back end that may be down. If there is no such list, do not declare the capability.',
    spec: specPage('server/tools#capabilities'),
    watch(report, tracker) {
      const given = new Recent<unknown, true>(1000);
      return {
        response(seen) {
          const { method, message, call } = seen;
          const list = LIST_BY_METHOD.get(method);
          if (!list || !declares(tracker.capabilities.server, list)) return;
          const error = errorOf(message);
          if (error === undefined) return given.set(dig(message.value.result, 'nextCursor'), true);
          const cursor = dig(call?.params, 'cursor');
          if ((cursor !== undefined && !given.get(cursor)) || isClientsFault(seen, error)) return;
          // Many servers have resources and no templates, and hosts allow for it.
          const hasNoTemplates = method === LISTS.templates.method && dig(error, 'code') === methodNotFound;
          report(
            seen,
            `The server declares "${list.capability}", but ${method} failed: ${describeError(error)}.`,
            {
              path: ['error'],
              key: method,
              severity: hasNoTemplates ? 'warning' : undefined,
            },
          );
        },
      };
    },
  },
];
