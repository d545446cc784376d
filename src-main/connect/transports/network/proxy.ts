import { BlockList, isIP } from 'node:net';
import { hostOf } from '@shared/links';
import { maskUrl } from '@shared/masking';
import { ConnectionError } from '../transport';

type Variables = Record<string, string | undefined>;

const LOOPBACK = ['localhost', '127.0.0.0/8', '::1', '0.0.0.0'];

export function isSecure(url: URL): boolean {
  return url.protocol === 'https:' || url.protocol === 'wss:';
}

export function portOf(url: URL): number {
  return Number(url.port) || (isSecure(url) ? 443 : 80);
}

/** The proxy that the usual variables choose for a URL. Loopback always goes direct. */
export function proxyFor(url: URL, env: Variables = process.env): URL | undefined {
  const read = (name: string): string | undefined => (env[name] || env[name.toUpperCase()])?.trim();
  const name = [isSecure(url) ? 'https_proxy' : 'http_proxy', 'all_proxy'].find(read);
  if (!name) return undefined;
  const exceptions = [...LOOPBACK, ...(read('no_proxy') ?? '').toLowerCase().split(/[\s,]+/)];
  if (exceptions.some((exception) => matches(exception, url))) return undefined;

  const value = read(name)!;
  const address = value.includes('://') ? value : `http://${value}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  throw new ConnectionError({
    stage: 'config',
    message: `${name.toUpperCase()} is not the address of an HTTP or HTTPS proxy: ${maskUrl(address)}`,
    advice: `Correct it, or add ${url.hostname} to NO_PROXY.`,
  });
}

export function proxyLabel(proxy: URL): string {
  return maskUrl(proxy.href).replace(/\/$/, '');
}

function matches(exception: string, url: URL): boolean {
  if (exception === '*') return true;
  const [, name = exception, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(exception) ?? [];
  if (port && Number(port) !== portOf(url)) return false;
  const host = hostOf(url).replace(/\.$/, '');
  const pattern = name.replace(/^\*?\.|[[\]]/g, '');
  if (isIP(host)) return inRange(host, pattern);
  return pattern !== '' && (host === pattern || host.endsWith(`.${pattern}`));
}

function inRange(address: string, range: string): boolean {
  const [, base = '', prefix] = /^([^/]*)(?:\/(\d+))?$/.exec(range) ?? [];
  const bits = isIP(base) === 6 ? 128 : 32;
  if (!isIP(base) || Number(prefix) > bits) return false;
  const list = new BlockList();
  list.addSubnet(base, Number(prefix ?? bits), bits === 128 ? 'ipv6' : 'ipv4');
  return list.check(address, isIP(address) === 6 ? 'ipv6' : 'ipv4');
}
