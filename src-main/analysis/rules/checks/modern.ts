import { asObject, asString, dig, isObject } from '@shared/json/values';
import { LISTS } from '@shared/lists';
import { headerValue } from '@shared/records';
import { isModern, META, TASKS_EXTENSION } from '@shared/protocol-versions';
import { type Family, quote, type Rule, specPage } from '../rule';
import type { ObservedMessage, Spot } from '../observed';
import { eachPage } from './lists';
import { mirroredHeaderRules } from './mirrored-headers';
import { subscriptionRules } from './subscriptions';

const CACHED = new Set([
  'server/discover',
  'resources/read',
  'skills/get',
  ...Object.values(LISTS).map(({ method }) => method),
]);
const MAY_ASK = new Set(['tools/call', 'prompts/get', 'resources/read']);

/** What takes the place of each thing that 2026-07-28 removed. */
export const REPLACEMENTS = {
  handshake:
    'Put the protocol version and the client’s capabilities in each request’s _meta, and serve server/discover.',
  session:
    'Keep no state for a connection. Have a tool return a handle that later calls pass as an argument.',
  resumption:
    'Send a request whose stream broke again, under a new id. For long work, use the tasks extension.',
  listen: 'Deliver change notices on a subscriptions/listen stream.',
  subscribe: 'Name the URIs in the resourceSubscriptions of subscriptions/listen.',
  ping: 'Drop it. Any cheap request, such as server/discover, shows that the server is alive.',
  setLevel: `Set "${META.logLevel}" in the _meta of each request whose logs are wanted.`,
  serverRequests:
    'Return a result with "resultType": "input_required". The client retries with the responses.',
};

const REMOVED_METHODS = new Map([
  ['initialize', REPLACEMENTS.handshake],
  ['notifications/initialized', REPLACEMENTS.handshake],
  ['ping', REPLACEMENTS.ping],
  ['logging/setLevel', REPLACEMENTS.setLevel],
  ['resources/subscribe', REPLACEMENTS.subscribe],
  ['resources/unsubscribe', REPLACEMENTS.subscribe],
  ['notifications/roots/list_changed', 'Drop it. A server asks for the roots each time that it needs them.'],
]);
const RETIRED_CODES = new Map<unknown, string>([
  [-32002, 'Use -32602 for a resource that does not exist.'],
  [-32042, REPLACEMENTS.serverRequests],
]);
const DEPRECATED = new Map([
  ['roots/list', ['Roots are', 'Take directories as tool arguments, resource URIs or server settings.']],
  ['sampling/createMessage', ['Sampling is', 'Call the model provider’s API from the server.']],
  ['notifications/message', ['Logging over MCP is', 'Log to stderr, or to OpenTelemetry.']],
]);

/** Whether both sides declare an extension whose result types Wirelens does not know. */
function sharesOtherExtension({ call }: ObservedMessage, serverCapabilities: unknown): boolean {
  const offered = asObject(dig(call?.params, '_meta', META.clientCapabilities, 'extensions')) ?? {};
  return Object.keys(offered).some(
    (id) => id !== TASKS_EXTENSION && dig(serverCapabilities, 'extensions', id),
  );
}

const removedFeature: Rule = {
  id: 'removed-feature',
  severity: 'error',
  title: 'A feature that 2026-07-28 removed',
  why: 'That protocol version is stateless: it has no handshake, no session and no requests from the server. A peer that speaks it refuses or ignores them.',
  fix: 'Use what replaces the feature. The finding names it.',
  spec: specPage('changelog'),
  watch(report, tracker) {
    /** A client may discover, and then choose the handshake after all. */
    let committed = false;
    const check = (seen: ObservedMessage): void => {
      const { from, method, modern, message, call } = seen;
      if (!modern) return;
      if (call?.claim && method !== 'server/discover') committed = true;
      const opens = method.includes('initialize');
      if (opens && (!committed || tracker.crowded)) return;
      const asks = from === 'server' && message.kind === 'request';
      const fix = asks && method !== 'ping' ? REPLACEMENTS.serverRequests : REMOVED_METHODS.get(method);
      const removed = asks ? 'has no requests from the server' : 'has removed it';
      if (fix)
        report(seen, `The ${from} sent ${method}, but 2026-07-28 ${removed}.`, { path: ['method'], fix });
    };
    return {
      request: check,
      notified: [...REMOVED_METHODS.keys()],
      notification: check,
      response(seen) {
        const code = seen.modern ? dig(seen.message.value.error, 'code') : undefined;
        const fix = RETIRED_CODES.get(code);
        if (fix)
          report(seen, `The ${seen.from} used the error code ${quote(code)}, which 2026-07-28 has retired.`, {
            path: ['error', 'code'],
            fix,
          });
      },
      event(record, slot, exchange) {
        if (record.type === 'connection' && record.event === 'ready')
          committed = isModern(record.protocolVersion);
        const call = exchange?.sent?.call;
        const modern =
          isModern(tracker.protocolVersion) &&
          (!tracker.crowded || call?.claim) &&
          call?.method !== 'initialize';
        if (!modern || !exchange || (record.type !== 'http-request' && record.type !== 'http-response'))
          return;
        const from = record.type === 'http-request' ? 'client' : 'server';
        if (headerValue(record.headers, 'mcp-session-id') !== undefined)
          report(
            { slot, from },
            `The ${from} sends Mcp-Session-Id, but 2026-07-28 is stateless: no session is kept between requests.`,
            {
              fix: REPLACEMENTS.session,
            },
          );
        if (record.type === 'http-request' && record.method === 'GET' && committed) {
          const resumes = headerValue(record.headers, 'last-event-id') !== undefined;
          report(
            { slot, from },
            `The client ${resumes ? 'resumes a stream with Last-Event-ID' : 'opens the GET stream'}, which 2026-07-28 has removed.`,
            {
              fix: resumes ? REPLACEMENTS.resumption : REPLACEMENTS.listen,
            },
          );
        }
      },
      runEnd: () => void (committed = false),
    };
  },
};

const deprecatedFeature: Rule = {
  id: 'deprecated-feature',
  severity: 'info',
  title: 'A deprecated feature',
  why: 'It still works, but a later protocol version may remove it: HTTP+SSE, roots, sampling, logging and dynamic client registration.',
  fix: 'Plan to move to what replaces it.',
  spec: specPage('deprecated'),
  watch(report) {
    const told = new Set<string>();
    const tell = (spot: Spot, [feature = '', fix]: string[] = []): void => {
      if (feature === '' || told.has(feature)) return;
      told.add(feature);
      report(spot, `${feature} deprecated.`, { fix });
    };
    return {
      notified: [...DEPRECATED.keys()],
      notification: (seen) => tell(seen, seen.modern ? DEPRECATED.get(seen.method) : undefined),
      response(seen) {
        const asked = seen.modern && dig(seen.message.value.result, 'inputRequests');
        for (const request of isObject(asked) ? Object.values(asked) : [])
          tell(seen, DEPRECATED.get(asString(dig(request, 'method')) ?? ''));
      },
      event(record, slot) {
        if (record.type === 'sse' && record.event === 'endpoint')
          tell({ slot, from: 'server' }, [
            'The HTTP+SSE transport is',
            'Serve Streamable HTTP: one endpoint that takes POST requests.',
          ]);
        if (record.type === 'http-request' && record.oauth && record.body?.includes('"redirect_uris"'))
          tell({ slot, from: 'server' }, [
            'Dynamic client registration is',
            'Have the authorization server accept client ID metadata documents.',
          ]);
      },
    };
  },
};

export const modernRules: Family = {
  name: '2026-07-28',
  rules: [
    {
      id: 'missing-request-meta',
      severity: 'error',
      title: 'A request without its _meta',
      why: 'With no handshake, each request has to say its protocol version and the client’s capabilities. The server must refuse one that does not.',
      fix: `Put "${META.protocolVersion}" and "${META.clientCapabilities}" in the _meta of every request.`,
      spec: specPage('basic#_meta'),
      watch: (report) => ({
        request(seen) {
          const { from, method, modern, call } = seen;
          if (from !== 'client' || method === 'initialize' || !(modern || method === 'server/discover'))
            return;
          const meta = dig(call?.params, '_meta');
          const missing = [
            typeof dig(meta, META.protocolVersion) !== 'string' && META.protocolVersion,
            !isObject(dig(meta, META.clientCapabilities)) && META.clientCapabilities,
          ].filter(Boolean);
          if (missing.length > 0)
            report(seen, `${method} has no ${missing.join(' and no ')} in its _meta.`, {
              path: ['params', '_meta'],
              key: missing.join(),
            });
        },
      }),
    },
    {
      id: 'missing-result-type',
      severity: 'error',
      title: 'A result without a valid resultType',
      why: 'The field tells a client whether the result is final or asks for input.',
      fix: 'Add "resultType": "complete" to every final result.',
      spec: specPage('basic#resulttype'),
      watch: (report, tracker) => ({
        response(seen) {
          const { result } = seen.message.value;
          if (
            !seen.modern ||
            seen.from !== 'server' ||
            !seen.call ||
            seen.method === 'initialize' ||
            !isObject(result)
          )
            return;
          const path = ['result', 'resultType'];
          if (typeof result.resultType !== 'string')
            report(seen, `The result of ${seen.method} has no resultType.`, { path });
          else if (result.resultType === 'input_required' && !MAY_ASK.has(seen.method))
            report(seen, `${seen.method} asks for input, which only ${[...MAY_ASK].join(', ')} may do.`, {
              path,
            });
          else if (!['complete', 'input_required', 'task'].includes(result.resultType))
            report(
              seen,
              `${seen.method} has the resultType ${quote(result.resultType)}, which clients refuse unless an extension defines it.`,
              {
                path,
                severity: sharesOtherExtension(seen, tracker.capabilities.server) ? 'warning' : undefined,
              },
            );
        },
      }),
    },
    {
      id: 'missing-cache-fields',
      severity: 'error',
      title: 'A result without ttlMs or cacheScope',
      why: 'Discovery, the lists and resources/read have to say how long they stay fresh and who may share them. Strict clients refuse a result that does not.',
      fix: 'Add "ttlMs" (0 or more) and "cacheScope" ("public" or "private"). With 0 and "private", nothing is cached.',
      spec: specPage('server/utilities/caching'),
      watch: (report) => ({
        response(seen) {
          const { result } = seen.message.value;
          if (!seen.modern || !CACHED.has(seen.method) || !isObject(result)) return;
          const { resultType = 'complete', ttlMs, cacheScope } = result;
          const bad = [
            ...(typeof ttlMs === 'number' && ttlMs >= 0 ? [] : ['ttlMs']),
            ...(cacheScope === 'public' || cacheScope === 'private' ? [] : ['cacheScope']),
          ];
          if (resultType === 'complete' && bad.length > 0)
            report(seen, `The result of ${seen.method} has no valid ${bad.join(' or ')}.`, {
              path: ['result', ...bad.slice(0, 1)],
            });
        },
      }),
    },
    {
      id: 'mixed-cache-scope',
      severity: 'error',
      title: 'Pages of one list with different cacheScope',
      why: 'A shared cache would serve the public pages of one user’s list to another user.',
      fix: 'Give every page of a list the same cacheScope.',
      spec: specPage('server/utilities/caching'),
      watch(report) {
        /** By list, the scope of the page that gave the cursor. */
        const previous = new Map<string, { scope?: string; nextCursor?: string }>();
        return eachPage(({ seen, list, first, nextCursor }) => {
          const scope = asString(dig(seen.message.value.result, 'cacheScope'));
          const before = previous.get(list.method);
          const follows = !first && before?.nextCursor === dig(seen.call?.params, 'cursor');
          if (seen.modern && follows && scope && before?.scope && scope !== before.scope)
            report(
              seen,
              `A page of ${list.method} is ${quote(scope)}, but the one before it is ${quote(before.scope)}.`,
              {
                path: ['result', 'cacheScope'],
              },
            );
          previous.set(list.method, { scope, nextCursor });
        });
      },
    },
    removedFeature,
    ...mirroredHeaderRules,
    ...subscriptionRules,
    deprecatedFeature,
  ],
};
