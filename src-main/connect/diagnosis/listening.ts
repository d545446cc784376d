// A program that says it listens on a port may be an HTTP server, started as if it spoke stdio.
import { stripVTControlCharacters } from 'node:util';
import { textOf } from '../../recording/store/payload';
import type { WireRecord } from '@shared/records';

const ANNOUNCES = /\b(listen|running|serving|started|starting|ready|available|server url)/i;
const LOCAL_ADDRESS =
  /(?:(https?):\/\/)?(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):(\d{2,5})(\/[\w./-]*\w)?/i;
const BARE_PORT = /\b(?:port:? ?|on :)(\d{2,5})\b/i;

/** The address in a line of output. Only this machine's count, so that a server's words cannot send requests elsewhere. */
export function listeningUrl(record: WireRecord): string | undefined {
  if (record.type !== 'stderr' && (record.type !== 'frame' || record.from !== 'server')) return undefined;
  const line = stripVTControlCharacters(textOf(record).slice(0, 1000));
  if (!ANNOUNCES.test(line) || /debugger|inspector|callback/i.test(line)) return undefined;
  const [, scheme = 'http', host = 'localhost', port = BARE_PORT.exec(line)?.[1], path = '/'] =
    LOCAL_ADDRESS.exec(line) ?? [];
  const url = `${scheme}://${host === '0.0.0.0' ? '127.0.0.1' : host === '[::]' ? 'localhost' : host}:${port}${path}`;
  return URL.canParse(url) ? url : undefined;
}
