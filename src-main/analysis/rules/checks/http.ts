import { asString, dig } from '@shared/json/values';
import { type HttpResponseEntry, headerValue, type WireRecord } from '@shared/records';
import { textOf } from '../../../recording/store/payload';
import { Recent } from '../recent';
import { type Family, type Hooks, quote, specPage } from '../rule';
import type { Exchange, Spot } from '../seen';
import { eventStreamRules } from './event-streams';

const STREAMABLE = specPage('basic/transports/streamable-http');
const SESSIONS = specPage('basic/transports#session-management', '2025-11-25');
const NAMES_SESSION = /\bsession|not initiali[sz]ed/i;

const sessionIn = ({ headers }: Pick<HttpResponseEntry, 'headers'>): string | undefined =>
  headerValue(headers, 'mcp-session-id');

function onResponse(
  check: (response: WireRecord<HttpResponseEntry>, exchange: Exchange, spot: Spot) => void,
): Hooks {
  return {
    event(record, slot, exchange) {
      if (record.type === 'http-response' && exchange) check(record, exchange, { slot, from: 'server' });
    },
  };
}

/** For the refusal of a frame, once its body has said why. `issued` is told of each session id that the server gives. */
function onSessionRefusal(
  issued: (id: string) => void,
  accepted: (id: string) => void,
  refused: (exchange: Exchange, slot: number) => void,
): Hooks {
  const explained = (exchange: Exchange | undefined, reason = ''): void => {
    if (exchange?.sent && exchange.response?.status === 400 && NAMES_SESSION.test(reason.slice(0, 2000)))
      refused(exchange, exchange.response.slot);
  };
  return {
    response({ exchange, message }) {
      const { error } = message.value;
      explained(exchange, asString(dig(error, 'message')));
    },
    event(record, slot, exchange) {
      if (record.type === 'http-body') explained(exchange, textOf(record));
      if (record.type !== 'http-response' || !exchange?.sent) return;
      const [given, sent] = [sessionIn(record), sessionIn(exchange.request)];
      // In the modern era 404 is how an unknown method is refused.
      if (record.status === 404 && sent !== undefined && !exchange.sent.call?.claim) refused(exchange, slot);
      if (record.status >= 300) return;
      if (sent !== undefined && exchange.sent.kind === 'request') accepted(sent);
      if (given !== undefined && given !== sent) issued(given);
    },
  };
}

export const httpRules: Family = {
  name: 'HTTP',
  rules: [
    {
      id: 'wrong-content-type',
      severity: 'error',
      title: 'An answer with the wrong Content-Type',
      why: 'A host picks its parser by that header, and refuses anything but application/json and text/event-stream.',
      fix: 'Answer a request with application/json for one message, or text/event-stream for a stream.',
      spec: STREAMABLE,
      watch: (report, scene) =>
        onResponse(({ status, headers }, { request, sent }, spot) => {
          const type = headerValue(headers, 'content-type')?.split(';')[0]?.trim().toLowerCase();
          const isStream = request.method === 'GET' && scene.revision !== undefined;
          const isCall =
            scene.transport === 'http' && sent?.kind === 'request' && sent.method !== 'server/discover';
          if (status < 200 || status >= 300 || !(isStream || isCall)) return;
          if (type === 'text/event-stream' || (isCall && type === 'application/json')) return;
          report(
            spot,
            `The server answered ${sent?.method ?? 'the GET for its stream'} with HTTP ${status} and ${type ? `Content-Type ${quote(type)}` : 'no Content-Type'}.`,
            {
              key: `${isCall} ${status} ${type}`,
              fix: isCall
                ? undefined
                : 'Answer GET with text/event-stream, or with 405 if there is no such stream.',
            },
          );
        }),
    },
    {
      id: 'notification-status',
      severity: 'error',
      title: 'A notification that is not answered with 202',
      why: 'A notification or response has to get 202 Accepted and no body. After any other success, a host may wait for a message or fail to parse one.',
      fix: 'Answer 202 with an empty body.',
      spec: STREAMABLE,
      watch: (report, scene) =>
        onResponse(({ status }, { sent }, spot) => {
          if (
            scene.transport === 'http' &&
            sent &&
            sent.kind !== 'request' &&
            status >= 200 &&
            status < 300 &&
            status !== 202
          )
            report(
              spot,
              `The server answered the POST of ${sent.kind === 'response' ? 'a response' : sent.method} with HTTP ${status}.`,
              { key: String(status) },
            );
        }),
    },
    {
      id: 'session-lost',
      severity: 'warning',
      title: 'A session that the server does not know',
      why: 'The request fails, and whatever the session held is gone. Many hosts stay stuck until they are restarted.',
      fix: 'After a restart or an expiry, answer 404 so that the host opens a new session. Better, keep no state in sessions.',
      spec: SESSIONS,
      watch(report, scene) {
        const sessions = new Recent<string, 'issued' | 'used'>(1000);
        let stateless = false;
        const hooks = onSessionRefusal(
          (id) => sessions.set(id, 'issued'),
          (id) => sessions.get(id) && sessions.set(id, 'used'),
          ({ request, response, sent }, slot) => {
            const id = sessionIn(request);
            if (id === undefined) return;
            const status = `HTTP ${response?.status}${response?.status === 404 ? '' : ', where the specification asks for 404'}`;
            if (sessions.get(id) !== 'issued')
              return report(
                { slot, from: 'server' },
                `The server no longer knows the Mcp-Session-Id of ${sent?.method} (${status}).`,
                { key: status },
              );
            report(
              { slot, from: 'server' },
              `The server gave out an Mcp-Session-Id and did not know it at its first use (${status}), so it keeps no state between requests.`,
              {
                fix: 'A stateless server, or one of several instances, must not issue session ids. Turn them off, or route each session to one instance.',
              },
            );
          },
        );
        return {
          ...hooks,
          event(record, slot, exchange) {
            hooks.event?.(record, slot, exchange);
            if (
              record.type === 'http-response' &&
              exchange?.sent?.method === 'initialize' &&
              record.status < 300
            )
              stateless = sessionIn(record) === undefined;
            const id = record.type === 'http-request' && exchange?.sent ? sessionIn(record) : undefined;
            if (
              id !== undefined &&
              stateless &&
              !sessions.get(id) &&
              !exchange?.sent?.call?.claim &&
              scene.revision
            )
              report(
                { slot, from: 'client' },
                'The client sends an Mcp-Session-Id, but this server is stateless and never gave one. Nothing is kept between requests.',
                {
                  fix: 'Send only an id that the server gave. Pass any state as a tool’s argument.',
                },
              );
          },
        };
      },
    },
    {
      id: 'missing-session-id',
      severity: 'error',
      title: 'A request without its session id',
      why: 'Once the server has given an Mcp-Session-Id, it refuses any request that lacks it.',
      fix: 'Send the Mcp-Session-Id from the answer to initialize with every later request.',
      spec: SESSIONS,
      watch(report) {
        let hasSessions = false;
        return {
          ...onSessionRefusal(
            () => (hasSessions = true),
            () => {},
            ({ request, sent }) => {
              if (sessionIn(request) !== undefined) hasSessions = false;
              else if (hasSessions && sent && sent.method !== 'initialize' && !sent.call?.claim)
                report(
                  sent,
                  `${sent.method || 'A response'} went out without the Mcp-Session-Id that the server gave.`,
                  { key: '' },
                );
            },
          ),
          runEnd: () => void (hasSessions = false),
        };
      },
    },
    {
      id: 'redirected',
      severity: 'warning',
      title: 'A redirect',
      why: 'Some hosts do not follow it, some turn the POST into a GET, and credentials are dropped on the way to another origin.',
      fix: 'Connect to the address that it leads to, or serve this one directly. A trailing slash is the usual cause.',
      spec: STREAMABLE,
      watch: (report) =>
        onResponse(({ status, headers }, { request }, spot) => {
          const location = headerValue(headers, 'location');
          if (status >= 300 && status < 400 && location !== undefined)
            report(spot, `${request.url} redirects to ${location} (HTTP ${status}).`);
        }),
    },
    {
      id: 'bare-401',
      severity: 'warning',
      title: 'A 401 that does not say how to log in',
      why: 'Without WWW-Authenticate a host has to guess where the OAuth metadata is. If there is none, the user is told of a failed registration, and not that a key is missing.',
      fix: 'Send WWW-Authenticate: Bearer, with resource_metadata="…" for OAuth. To connect now, add the header that the server expects.',
      spec: specPage('basic/authorization/authorization-server-discovery'),
      watch: (report) =>
        onResponse(({ status, headers }, { sent }, spot) => {
          // Some old servers answer any unknown method so.
          if (
            status === 401 &&
            sent?.method !== 'server/discover' &&
            headerValue(headers, 'www-authenticate') === undefined
          )
            report(
              spot,
              'The server wants credentials (HTTP 401), but sends no WWW-Authenticate header to say which.',
            );
        }),
    },
    ...eventStreamRules,
  ],
};
