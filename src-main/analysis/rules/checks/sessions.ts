// Rules on Mcp-Session-Id, which Streamable HTTP has up to 2025-11-25.
import { isSessionLost } from '@shared/lost-session';
import { type HeaderList, headerValue } from '@shared/records';
import { textOf } from '../../../recording/store/payload';
import { Recent } from '../recent';
import { type Hooks, quote, type Rule, specPage } from '../rule';
import type { Exchange } from '../observed';

const SESSIONS = specPage('basic/transports#session-management', '2025-11-25');

const sessionIn = ({ headers }: { headers: HeaderList }): string | undefined =>
  headerValue(headers, 'mcp-session-id');

/** Whether a response, with this body, is about the session and not about the request. */
export function refusesSession({ request, response, sent }: Exchange, body = ''): boolean {
  if (!sent || !response || sent.call?.claim) return false;
  // A path that does not exist gets 404 too.
  return (
    (response.status !== 404 || sessionIn(request) !== undefined) && isSessionLost(response.status, body)
  );
}

/** Calls `refused` once for each such exchange, when its body has come. */
function onSessionRefusal(
  refused: (exchange: Exchange, slot: number) => void,
): Required<Pick<Hooks, 'response' | 'event'>> {
  const told = new WeakSet<Exchange>();
  const consider = (exchange?: Exchange, text?: string): void => {
    if (!exchange?.response || told.has(exchange)) return;
    const isRefusal = refusesSession(exchange, text);
    if (isRefusal || text !== undefined) told.add(exchange);
    if (isRefusal) refused(exchange, exchange.response.slot);
  };
  /** A refusal may have no body, which only the next record shows. */
  let bodiless: Exchange | undefined;
  return {
    response({ exchange, message, parsed }) {
      if (message.value.error) consider(exchange, parsed.json);
    },
    event(record, _slot, exchange) {
      if (record.type === 'http-body') consider(exchange, textOf(record));
      consider(bodiless);
      bodiless = record.type === 'http-response' && record.status >= 400 ? exchange : undefined;
    },
  };
}

const sessionLost: Rule = {
  id: 'session-lost',
  severity: 'warning',
  title: 'A session that the server does not know',
  why: 'The request fails, and whatever the session held is gone. Many hosts stay stuck until they are restarted.',
  fix: 'After a restart or an expiry, send 404 so that the host opens a new session. Better, keep no state in sessions.',
  spec: SESSIONS,
  watch(report, tracker) {
    const sessions = new Recent<string, 'issued' | 'used'>(1000);
    /** By session, the `seq` of the client's DELETE. */
    const deleted = new Recent<string, number>(1000);
    const refusedDeletes = new Recent<number, true>(1000);
    /** By session, the slot of its first 404. */
    const gone = new Recent<string, number>(1000);
    let stateless = false;
    const hooks = onSessionRefusal(({ slot: sentAt, request, response, sent }, slot) => {
      const id = sessionIn(request);
      if (id === undefined) return;
      const deletion = deleted.get(id);
      if (deletion !== undefined && !refusedDeletes.get(deletion)) return;
      if (sentAt > (gone.get(id) ?? Infinity) && sent?.kind === 'request')
        return report(
          { slot: sentAt, from: 'client' },
          'The client goes on using a session after its HTTP 404.',
          {
            fix: 'After a 404, send initialize again, without the session id.',
          },
        );
      const isNotFound = response?.status === 404;
      if (isNotFound && !gone.get(id)) gone.set(id, slot);
      const status = `HTTP ${response?.status}${isNotFound ? '' : ', where the specification asks for 404'}`;
      if (sessions.get(id) === 'issued')
        report(
          { slot, from: 'server' },
          `The server gave out an Mcp-Session-Id and did not know it at its first use (${status}), so it keeps no state between requests.`,
          {
            fix: 'A stateless server, or one of several instances, must not issue session ids. Turn them off, or route each session to one instance.',
          },
        );
      else
        report(
          { slot, from: 'server' },
          `The server no longer knows the Mcp-Session-Id of ${sent?.method} (${status}).`,
          {
            key: status,
            fix: isNotFound
              ? 'The status is right, and the host has to initialize again. To spare it that, keep sessions across restarts and instances, or keep no state in them.'
              : undefined,
          },
        );
    });
    return {
      response(seen) {
        hooks.response(seen);
        const id = seen.exchange && sessionIn(seen.exchange.request);
        if (id !== undefined && seen.message.value.result !== undefined && sessions.get(id))
          sessions.set(id, 'used');
      },
      event(record, slot, exchange) {
        hooks.event(record, slot, exchange);
        if (record.type !== 'http-request' && record.type !== 'http-response') return;
        const id = sessionIn(record);
        if (record.type === 'http-response') {
          if (record.status === 405) refusedDeletes.set(record.http, true);
          if (record.status >= 300 || !exchange?.sent) return;
          if (exchange.sent.method === 'initialize') stateless = id === undefined;
          if (id === undefined || id === sessionIn(exchange.request)) return;
          // A server may give the same id again.
          sessions.set(id, 'issued');
          gone.delete(id);
          deleted.delete(id);
        } else if (id === undefined) return;
        else if (record.method === 'DELETE') deleted.set(id, record.seq);
        else if (
          exchange?.sent &&
          !exchange.sent.call?.claim &&
          stateless &&
          !sessions.get(id) &&
          tracker.protocolVersion
        )
          report(
            { slot, from: 'client' },
            'The client sends an Mcp-Session-Id, but this server is stateless and never gave one. Nothing is kept between requests.',
            { fix: 'Send only an id that the server gave. Pass any state as a tool’s argument.' },
          );
      },
    };
  },
};

export const sessionRules: Rule[] = [
  sessionLost,
  {
    id: 'missing-session-id',
    severity: 'error',
    title: 'A request without its session id',
    why: 'Once the server has given an Mcp-Session-Id, it refuses any request that lacks it.',
    fix: 'Send the Mcp-Session-Id from the response to initialize with every later request.',
    spec: SESSIONS,
    watch(report) {
      let hasSessions = false;
      const hooks = onSessionRefusal(({ request, sent }) => {
        if (sessionIn(request) !== undefined) hasSessions = false;
        else if (hasSessions && sent && sent.method !== 'initialize' && !sent.call?.claim)
          report(
            sent,
            `${sent.method || 'A response'} went out without the Mcp-Session-Id that the server gave.`,
            {
              key: '',
            },
          );
      });
      return {
        response: hooks.response,
        event(record, slot, exchange) {
          hooks.event(record, slot, exchange);
          if (record.type !== 'http-response' || record.status >= 300 || !exchange?.sent) return;
          hasSessions ||= ![undefined, sessionIn(exchange.request)].includes(sessionIn(record));
        },
        runEnd: () => void (hasSessions = false),
      };
    },
  },
  {
    id: 'invalid-session-id',
    severity: 'error',
    title: 'A session id that is not visible ASCII',
    why: 'HTTP libraries trim, re-encode or refuse such a header, so the id that comes back is another one.',
    fix: 'Use only the characters 0x21 to 0x7E, as a UUID does.',
    spec: SESSIONS,
    watch: (report) => ({
      event(record, slot, exchange) {
        const odd =
          record.type === 'http-response' && exchange && /[^\x21-\x7e]/.exec(sessionIn(record) ?? '');
        if (odd) report({ slot, from: 'server' }, `The Mcp-Session-Id has the character ${quote(odd[0])}.`);
      },
    }),
  },
];
