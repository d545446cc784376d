import { challengeHeaderIn, refusesAccess } from '@shared/challenge-header';
import { type HttpResponseEntry, headerValue, type WireRecord } from '@shared/records';
import { isModern } from '@shared/protocol-versions';
import { type Family, type Hooks, quote, specPage } from '../rule';
import type { ConnectionTracker } from '../connection-tracker';
import type { Exchange, Spot } from '../observed';
import { eventStreamRules } from './event-streams';
import { sessionRules } from './sessions';

const STREAMABLE = specPage('basic/transports/streamable-http');
const LEGACY_STREAMABLE = specPage('basic/transports#streamable-http', '2025-11-25');

/** A GET that resumes the stream of a POST is another matter. */
const opensGetStream = ({ request }: Exchange, { transport }: ConnectionTracker): boolean =>
  transport === 'http' &&
  request.method === 'GET' &&
  headerValue(request.headers, 'last-event-id') === undefined;

function onResponse(
  check: (response: WireRecord<HttpResponseEntry>, exchange: Exchange, spot: Spot) => void,
): Hooks {
  return {
    event(record, slot, exchange) {
      if (record.type === 'http-response' && exchange) check(record, exchange, { slot, from: 'server' });
    },
  };
}

export const httpRules: Family = {
  name: 'HTTP',
  rules: [
    {
      id: 'wrong-content-type',
      severity: 'error',
      title: 'A response with the wrong Content-Type',
      why: 'A host picks its parser by that header, and refuses anything but application/json and text/event-stream.',
      fix: 'Respond to a request with application/json for one message, or text/event-stream for a stream.',
      spec: STREAMABLE,
      watch: (report, tracker) =>
        onResponse(({ status, headers }, { request, sent }, spot) => {
          const type = headerValue(headers, 'content-type')?.split(';')[0]?.trim().toLowerCase();
          const isStream = request.method === 'GET' && tracker.protocolVersion !== undefined;
          const isCall =
            tracker.transport === 'http' && sent?.kind === 'request' && sent.method !== 'server/discover';
          if (status < 200 || status >= 300 || !(isStream || isCall)) return;
          if (type === 'text/event-stream' || (isCall && type === 'application/json')) return;
          report(
            spot,
            `The server responded to ${sent?.method ?? 'the GET for its stream'} with HTTP ${status} and ${type ? `Content-Type ${quote(type)}` : 'no Content-Type'}.`,
            {
              key: `${isCall} ${status} ${type}`,
              fix: isCall
                ? undefined
                : 'Respond to GET with text/event-stream, or with 405 if there is no such stream.',
            },
          );
        }),
    },
    {
      id: 'notification-status',
      severity: 'error',
      title: 'A notification that does not get 202',
      why: 'A notification or response has to get 202 Accepted and no body. After any other success, a host may wait for a message or fail to parse one.',
      fix: 'Send 202 with an empty body.',
      spec: STREAMABLE,
      watch: (report, tracker) =>
        onResponse(({ status, headers }, { sent }, spot) => {
          if (
            tracker.transport !== 'http' ||
            !sent ||
            sent.kind === 'request' ||
            status < 200 ||
            status >= 300
          )
            return;
          const subject = `The POST of ${sent.kind === 'response' ? 'a response' : sent.method}`;
          if (status !== 202) report(spot, `${subject} got HTTP ${status}.`, { key: String(status) });
          else if (Number(headerValue(headers, 'content-length')) > 0)
            // Hosts do not read the body of a 202.
            report(spot, `${subject} got HTTP 202 with a body.`, { key: '', severity: 'info' });
        }),
    },
    {
      id: 'get-stream-refused',
      severity: 'error',
      title: 'A GET that gets neither a stream nor 405',
      why: 'Hosts take 405 to mean that there is no such stream. Any other status they report as an error, and some retry it for ever.',
      fix: 'Respond to GET on the MCP endpoint with text/event-stream, or with 405.',
      spec: LEGACY_STREAMABLE,
      watch: (report, tracker) =>
        onResponse(({ status }, exchange, spot) => {
          // With a session, 400 and 404 may be about the session.
          const hasSession = headerValue(exchange.request.headers, 'mcp-session-id') !== undefined;
          const isLegacy = tracker.protocolVersion !== undefined && !isModern(tracker.protocolVersion);
          if (
            isLegacy &&
            opensGetStream(exchange, tracker) &&
            (hasSession ? [500, 501] : [400, 404, 500, 501]).includes(status)
          )
            report(spot, `The GET for the server’s stream got HTTP ${status}.`);
        }),
    },
    {
      id: 'response-on-get-stream',
      severity: 'error',
      title: 'A response on the GET stream',
      why: 'A host waits for the response on the request’s own POST, and may have no GET stream open.',
      fix: 'Send each response in the body or the stream of its POST.',
      spec: LEGACY_STREAMABLE,
      watch: (report, tracker) => ({
        response(seen) {
          if (seen.from === 'server' && seen.exchange && opensGetStream(seen.exchange, tracker))
            report(seen, `The response to ${seen.method || 'a request'} came on the GET stream.`, {
              key: '',
            });
        },
      }),
    },
    {
      id: 'missing-accept',
      severity: 'error',
      title: 'A POST that does not accept both kinds of response',
      why: 'A server may respond with JSON or with a stream, and those built on the SDKs refuse such a request with 406.',
      fix: 'Send Accept: application/json, text/event-stream.',
      spec: STREAMABLE,
      watch: (report, tracker) => ({
        event(record, slot, exchange) {
          if (record.type !== 'http-request' || !exchange?.sent || tracker.transport !== 'http') return;
          const accept = headerValue(record.headers, 'accept')?.toLowerCase() ?? '';
          const missing = ['application/json', 'text/event-stream'].filter((type) => !accept.includes(type));
          if (missing.length > 0)
            report({ slot, from: 'client' }, `The Accept header of a POST lacks ${missing.join(' and ')}.`);
        },
      }),
    },
    ...sessionRules,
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
          if (status >= 300 && status < 400 && location !== undefined && !refusesAccess({ status, headers }))
            report(spot, `${request.url} redirects to ${location} (HTTP ${status}).`);
        }),
    },
    {
      id: 'bare-401',
      severity: 'warning',
      title: 'A 401 that does not say how to get authorized',
      why: 'Without WWW-Authenticate a host has to guess where the OAuth metadata is. If there is none, the user is told of a failed registration, and not that a key is missing.',
      fix: 'Send WWW-Authenticate: Bearer, with resource_metadata="…" for OAuth. To connect now, add the header that the server expects.',
      spec: specPage('basic/authorization/authorization-server-discovery'),
      watch: (report) =>
        onResponse(({ status, headers }, { sent }, spot) => {
          // Some legacy servers send it for any unknown method.
          if (
            status === 401 &&
            sent?.method !== 'server/discover' &&
            challengeHeaderIn(headers) === undefined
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
