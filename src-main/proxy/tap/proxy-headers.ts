// What the reverse proxy changes in headers. Everything else keeps its order, case and repeats.
import { mirroredHeaders } from '@shared/mcp-headers';
import { parseFrame } from '@shared/messages';
import { type HeaderList, headerValue } from '@shared/records';
import type { HeaderLayer } from '../../connect/transports/network/request-headers';

/** These describe one connection, and the tap has two (RFC 9110, 7.6.1). */
const HOP_BY_HOP = /^(connection|keep-alive|proxy-.+|te|trailer|transfer-encoding|upgrade|expect)$/i;

export function without(headers: HeaderList, names: string[]): HeaderList {
  const unwanted = new Set(names.map((name) => name.trim().toLowerCase()));
  return headers.filter(([name]) => !unwanted.has(name.toLowerCase()));
}

function endToEnd(headers: HeaderList): HeaderList {
  const named = headerValue(headers, 'connection')?.split(',') ?? [];
  return without(headers, named).filter(([name]) => !HOP_BY_HOP.test(name));
}

/** `own` takes the place of the host's headers of the same names. */
export function headersForServer(fromHost: HeaderList, own: HeaderLayer): HeaderList {
  const added = Object.entries(own).filter((header): header is [string, string] => Boolean(header[1]));
  return [...added, ...without(endToEnd(fromHost), Object.keys(own))];
}

/**
 * 2026-07-28 repeats parts of a request in its headers, and a server refuses a request that differs from them. A header
 * that repeated the request as it came follows the edit.
 */
export function headersForEdited(fromHost: HeaderList, before: Buffer, after: Buffer): HeaderList {
  const [olds, news] = [before, after].map((body): HeaderList => {
    const { messages, json = '' } = parseFrame(body.toString());
    return messages[0] ? Object.entries(mirroredHeaders(messages[0], json)) : [];
  }) as [HeaderList, HeaderList];
  return fromHost.flatMap(([name, value]): HeaderList => {
    const edited = headerValue(olds, name) === value ? headerValue(news, name) : value;
    return edited === undefined ? [] : [[name, edited]];
  });
}

/** A redirect within the server stays within the tap. */
export function headersForHost(fromServer: HeaderList, serverOrigin: string, tapOrigin: string): HeaderList {
  return endToEnd(fromServer).map(([name, value]) => {
    const target = /^location$/i.test(name) ? URL.parse(value) : null;
    if (target?.origin !== serverOrigin) return [name, value];
    return [name, tapOrigin + target.pathname + target.search + target.hash];
  });
}
