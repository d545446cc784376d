// Looks for the path at which a server speaks MCP. Every request is in the log, and none opens a session.
import { modernMeta } from '@shared/identity';
import { maskUrl } from '@shared/masking';
import { headerValue } from '@shared/records';
import { MODERN_VERSION } from '@shared/protocol-versions';
import type { ServerConfig } from '@shared/server-config';
import { recordBody } from '../transports/http/body-recorder';
import { exchange } from '../transports/http/exchange';
import { mergeHeaders, targetOf } from '../transports/network/request-headers';
import { Network } from '../transports/network/network';
import type { Wire } from '../transports/transport';

const WAIT_MS = 1500;

/** The addresses worth trying beside `url`, likeliest first. */
export function otherPaths(url: string): string[] {
  const { pathname } = new URL(url);
  const folder = pathname.replace(/\/(mcp|sse)\/?$|\/$/, '');
  const paths = new Set([`${folder}/mcp`, `${folder}/sse`, '/mcp', '/sse']);
  paths.delete(pathname);
  return [...paths].map((path) => Object.assign(new URL(url), { pathname: path }).href);
}

/** The first of `urls` that responds as an MCP server does. */
export async function findEndpoint(
  server: ServerConfig,
  urls: string[],
  wire: Pick<Wire, 'record'>,
): Promise<string | undefined> {
  const network = new Network(server);
  try {
    for (const url of urls) if (await speaksMcp({ ...server, url }, network, wire)) return url;
    return undefined;
  } catch {
    // The host cannot be reached, so no other path can.
    return undefined;
  } finally {
    await network.close();
  }
}

async function speaksMcp(
  server: ServerConfig,
  network: Network,
  wire: Pick<Wire, 'record'>,
): Promise<boolean> {
  const { url, credentials } = targetOf(server, ['http:', 'https:'], { record: () => 0 });
  wire.record({
    type: 'connection',
    event: 'probe',
    probe: 'address',
    message: `Trying ${maskUrl(url.href)}.`,
  });
  const discover = {
    jsonrpc: '2.0',
    id: 0,
    method: 'server/discover',
    params: { _meta: modernMeta(server, MODERN_VERSION) },
  };
  const body = url.pathname.endsWith('/sse') ? undefined : JSON.stringify(discover);
  const headers = mergeHeaders(
    { Host: url.host, 'User-Agent': 'wirelens', Accept: 'application/json, text/event-stream' },
    body
      ? {
          'Content-Type': 'application/json',
          'MCP-Protocol-Version': MODERN_VERSION,
          'Mcp-Method': discover.method,
        }
      : {},
    credentials,
  );
  const response = await exchange(network, wire, {
    method: body ? 'POST' : 'GET',
    url,
    headers,
    body: body === undefined ? undefined : Buffer.from(body),
    recordedBody: body,
    signal: AbortSignal.timeout(WAIT_MS),
  });
  let spoke = false;
  // What comes back is no frame of this connection.
  const record: Wire['record'] = (entry, arrivedAt) => {
    if (entry.type !== 'frame') return wire.record(entry, arrivedAt);
    spoke ||= entry.text?.includes('"jsonrpc"') === true;
    return wire.record(
      { type: 'http-body', http: response.http, text: entry.text, base64: entry.base64 },
      arrivedAt,
    );
  };
  const { excerpt } = await recordBody({ record }, response, {
    onEndpoint: () => (spoke = true),
    wanted: () => !spoke,
  });
  const { status } = response;
  if (status === 401)
    return headerValue(response.headers, 'www-authenticate')?.includes('resource_metadata') === true;
  return (
    status !== 404 &&
    status !== 405 &&
    (spoke || (status === 400 && /session|protocol version|initiali[sz]/i.test(excerpt)))
  );
}
