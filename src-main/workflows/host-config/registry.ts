// Searches a registry that follows the MCP Registry's API, version 0.1.
import type { RegistryPage } from '@shared/api/imports';
import { messageOf } from '@shared/format';
import { asArray, asObject, asString, dig, tryParse } from '@shared/json/values';
import { maskUrl } from '@shared/masking';
import { basicAuthorization, mergeHeaders } from '../../connect/transports/network/request-headers';
import { Network } from '../../connect/transports/network/network';

const PAGE_SIZE = 30;
const WAIT_MS = 30_000;
const RESPONSE_LIMIT_BYTES = 10_000_000;

async function get(url: URL): Promise<unknown> {
  const network = new Network({});
  try {
    const route = await network.routeTo(url);
    const response = await route.send({
      method: 'GET',
      url,
      headers: mergeHeaders({ Accept: 'application/json', Authorization: basicAuthorization(url) }),
      signal: AbortSignal.timeout(WAIT_MS),
    });
    const { statusCode, headers } = response;
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > RESPONSE_LIMIT_BYTES) throw new Error('its response is larger than 10 MB');
      chunks.push(chunk);
    }
    const moved = headers.location ? `, and points to ${maskUrl(String(headers.location))}` : '';
    if (statusCode !== 200) throw new Error(`it responded with HTTP ${statusCode}${moved}`);
    return tryParse(new TextDecoder().decode(Buffer.concat(chunks)));
  } finally {
    await network.close();
  }
}

/** One page of the servers whose name has `query` in it. Each comes with the text of its server.json. */
export async function searchRegistry(
  registry: string,
  query: string,
  cursor?: string,
): Promise<RegistryPage> {
  const url = new URL(registry);
  url.pathname = `${url.pathname.replace(/(\/v0(\.1)?(\/servers)?)?\/*$/, '')}/v0.1/servers`;
  const parameters = { search: query.trim(), version: 'latest', limit: String(PAGE_SIZE), cursor };
  for (const [name, value] of Object.entries(parameters)) if (value) url.searchParams.set(name, value);
  try {
    const page = await get(url);
    if (!Array.isArray(dig(page, 'servers'))) throw new Error('its response is not a list of servers');
    const servers = asArray(dig(page, 'servers')).flatMap((item) => {
      const server = asObject(dig(item, 'server'));
      const [name, title, description, version] = ['name', 'title', 'description', 'version'].map((key) =>
        asString(server[key]),
      );
      return name ? { name, title, description, version, text: JSON.stringify(server) } : [];
    });
    return { servers, nextCursor: asString(dig(page, 'metadata', 'nextCursor')) || undefined };
  } catch (error) {
    const reason = messageOf(error) || (error as NodeJS.ErrnoException).code;
    throw new Error(`The registry at ${maskUrl(registry)} cannot be searched: ${reason}.`, { cause: error });
  }
}
