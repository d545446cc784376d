// What stands in front of a server. Wirelens gets past each of these, and a host may not.
import { challengeHeaderIn, isRedirect, refusesAccess } from '@shared/challenge-header';
import { asString, dig } from '@shared/json/values';
import { headerValue, type HttpResponseEntry, type OAuthEntry } from '@shared/records';
import { refusedCapability } from '@shared/refused-capability';
import { type Family, type Hooks, quote, specPage } from '../rule';
import type { Spot } from '../observed';

const DISCOVERY = specPage('basic/authorization/authorization-server-discovery');
const REGISTRATION = specPage('basic/authorization/client-registration');
/** Cloudflare sets these on any site, to tell bots from people. */
const BOT_COOKIE = /^(__cf_bm|_cfuvid)=/;

const onHead = (check: (head: HttpResponseEntry, spot: Spot) => void): Hooks => ({
  event(record, slot, exchange) {
    if (record.type === 'http-response' && exchange) check(record, { slot, from: 'server' });
  },
});

const onStep = (check: (step: OAuthEntry, spot: Spot) => void): Hooks => ({
  event(record, slot) {
    if (record.type === 'oauth') check(record, { slot, from: 'server' });
  },
});

export const gatewayRules: Family = {
  name: 'Gateways and authorization',
  rules: [
    {
      id: 'session-cookie',
      severity: 'warning',
      title: 'A cookie that a session may depend on',
      why: 'Wirelens sends cookies back, but MCP does not ask a client to. If a load balancer routes by this one, a host that keeps none reaches another instance and loses its session.',
      fix: 'Route by the Mcp-Session-Id header, share sessions between instances, or issue no session ids.',
      spec: specPage('basic/transports#session-management', '2025-11-25'),
      watch: (report) =>
        onHead(({ headers }, spot) => {
          if (!headers.some(([name, value]) => /^set-cookie$/i.test(name) && !BOT_COOKIE.test(value))) return;
          if (headerValue(headers, 'mcp-session-id') !== undefined)
            report(spot, 'The response that gives an Mcp-Session-Id also sets a cookie.');
          else
            report(spot, 'The server sets a cookie, which a host may not send back.', {
              severity: 'info',
              fix: 'Make sure that requests work without it.',
            });
        }),
    },
    {
      id: 'challenge-on-redirect',
      severity: 'warning',
      title: 'A challenge on a redirect',
      why: 'A host looks for the challenge on a 401. It follows the redirect, gets a sign-in page in place of a message, and never starts authorization.',
      fix: 'Have the gateway send 401 with WWW-Authenticate: Bearer resource_metadata="…" for the MCP address.',
      spec: DISCOVERY,
      watch: (report) =>
        onHead((head, spot) => {
          if (isRedirect(head.status) && refusesAccess(head))
            report(spot, `The server asks for authorization with HTTP ${head.status}, and not with 401.`);
        }),
    },
    {
      id: 'renamed-challenge',
      severity: 'warning',
      title: 'A WWW-Authenticate header under another name',
      why: 'A host sees a 401 with no challenge. It has to guess where the OAuth metadata is, and learns no scope.',
      fix: 'Set WWW-Authenticate in the gateway itself: in Amazon API Gateway, on the gateway response for 401. Or serve the metadata at /.well-known/oauth-protected-resource.',
      spec: DISCOVERY,
      watch: (report) =>
        onHead((head, spot) => {
          const name = refusesAccess(head) && challengeHeaderIn(head.headers)?.renamedTo;
          if (name)
            report(
              spot,
              `The challenge came as ${quote(name)}: something on the way renamed WWW-Authenticate.`,
            );
        }),
    },
    {
      id: 'stale-content-encoding',
      severity: 'error',
      title: 'A Content-Encoding on a body that is not compressed',
      why: 'A host tries to decompress the body and fails, often with no more than "terminated" or "incorrect header check".',
      fix: 'A proxy that decompresses a response, as fetch() does, has to drop its Content-Encoding and Content-Length.',
      spec: specPage('basic/transports/streamable-http'),
      watch: (report) => ({
        event(record, slot) {
          if (
            record.type === 'connection' &&
            record.event === 'notice' &&
            record.workaround === 'stale-encoding'
          )
            report(
              { slot, from: 'server' },
              'A response has a Content-Encoding, but its body is plain text.',
            );
        },
      }),
    },
    {
      id: 'issuer-mismatch',
      severity: 'warning',
      title: 'An issuer that the server does not name',
      why: 'A host has to refuse authorization server metadata whose "issuer" is not exactly the one that it looked up.',
      fix: 'Put the exact "issuer" of the authorization server into "authorization_servers", and serve its metadata under that address.',
      spec: DISCOVERY,
      watch(report) {
        let named: string[] | undefined;
        return onStep(({ step, details }, spot) => {
          if (step === 'resource') named = details?.['Authorization servers']?.split(' ');
          const issuer = step === 'issuer' ? details?.Issuer : undefined;
          if (issuer && named && !named.includes(issuer))
            report(spot, `The server names ${quote(named[0])}, but the issuer in use is ${quote(issuer)}.`);
        });
      },
    },
    {
      id: 'loopback-redirect-refused',
      severity: 'warning',
      title: 'A registration with 127.0.0.1 that is refused',
      why: 'Firewall rules against request forgery block a body that holds an IP address. A host whose redirect URI has 127.0.0.1 then cannot register.',
      fix: 'If a firewall refused it, exempt the registration, authorization and token endpoints from that rule.',
      spec: REGISTRATION,
      watch(report) {
        let registration: number | undefined;
        return {
          event(record, slot) {
            if (
              record.type === 'http-request' &&
              record.oauth === 'client' &&
              record.body?.includes('//127.0.0.1')
            )
              registration = record.seq;
            if (record.type === 'http-response' && record.http === registration && record.status === 403)
              report(
                { slot, from: 'server' },
                'A client with a redirect URI on 127.0.0.1 was refused with HTTP 403.',
              );
          },
        };
      },
    },
    {
      id: 'client-forgotten',
      severity: 'warning',
      title: 'A registered client that the issuer has forgotten',
      why: 'Only the browser is told. A host keeps its client ID and waits for a callback that never comes, until its user clears its credentials.',
      fix: 'Keep registered clients across restarts, or support Client ID Metadata Documents.',
      spec: REGISTRATION,
      watch: (report) =>
        onStep(({ details }, spot) => {
          const client = details?.['Forgotten client'];
          if (client)
            report(spot, `The authorization endpoint refuses ${quote(client)}, which was registered there.`, {
              key: '',
            });
        }),
    },
    {
      id: 'capability-refused',
      severity: 'error',
      title: 'A client capability that the server refuses',
      why: 'Capabilities are an open set. A server that refuses those it does not know turns away every newer host.',
      fix: 'Ignore unknown fields in the client’s capabilities. With the Java SDK, update it.',
      spec: specPage('basic/lifecycle#capability-negotiation', '2025-11-25'),
      watch: (report) => ({
        response(seen) {
          if (seen.method !== 'initialize') return;
          const field = refusedCapability(asString(dig(seen.message.value, 'error', 'message')) ?? '');
          if (field)
            report(
              seen,
              `The server refused initialize, because it does not know the capability ${quote(field)}.`,
            );
        },
      }),
    },
  ],
};
