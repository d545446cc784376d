import { validateHeaderName, validateHeaderValue } from 'node:http';
import { unescape } from 'node:querystring';
import { maskUrl } from '@shared/masking';
import type { HeaderList } from '@shared/records';
import type { ServerConfig } from '@shared/server-config';
import { isSecure } from './proxy';
import { notice } from '../notices';
import { ConnectionError, type Wire } from '../transport';

/** Null removes a header that an earlier layer set. */
export type HeaderLayer = Record<string, string | null | undefined>;

/** Later layers win, whatever the case of the name. Throws a `ConnectionError` for what HTTP cannot carry. */
export function mergeHeaders(...layers: HeaderLayer[]): HeaderList {
  const merged = new Map<string, [string, string]>();
  for (const [name, value] of layers.flatMap((layer) => Object.entries(layer))) {
    if (value === null) merged.delete(name.toLowerCase());
    else if (value !== undefined) merged.set(name.toLowerCase(), checked(name.trim(), value.trim()));
  }
  return [...merged.values()];
}

function checked(name: string, value: string): [string, string] {
  try {
    validateHeaderName(name);
  } catch {
    throw new ConnectionError({
      stage: 'config',
      // A whole "Name: value" line in the name's place would put its secret in the message.
      message: `"${name.replace(/([:=]).+/s, '$1…')}" is not a valid header name.`,
      advice: 'A name has letters, digits and dashes, and no colon or space.',
    });
  }
  try {
    validateHeaderValue(name, value);
  } catch {
    throw new ConnectionError({
      stage: 'config',
      message: `The value of the header ${name} has a character that HTTP cannot carry.`,
      advice: 'Look for a line break, a curly quote or a … from copying and pasting.',
    });
  }
  return [name, value];
}

export function basicAuthorization({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(`${unescape(username)}:${unescape(password)}`).toString('base64')}`;
}

export interface Target {
  url: URL;
  /** For the URL's own origin only: its userinfo as Basic authorization, and the server's headers. */
  credentials: HeaderLayer;
}

/** Checks a server's URL and headers, and notes in the log when its certificate will go unchecked. */
export function targetOf(server: ServerConfig, schemes: string[], wire: Pick<Wire, 'record'>): Target {
  const text = server.url?.trim() ?? '';
  const url = URL.parse(text);
  if (!url || !schemes.includes(url.protocol)) {
    throw new ConnectionError({
      stage: 'config',
      message: `"${maskUrl(text)}" is not a valid URL for this transport.`,
      advice: `It has to begin with ${schemes.map((scheme) => `${scheme}//`).join(' or ')} and a host.`,
    });
  }
  const basic = { Authorization: basicAuthorization(url) };
  const credentials = Object.fromEntries(mergeHeaders(basic, server.headers ?? {}));
  url.username = url.password = url.hash = '';
  if (server.tls?.skipVerification && isSecure(url)) {
    notice(wire, `Certificate verification is off: nothing proves that this is ${url.host}.`);
  }
  return { url, credentials };
}
