// A view's `_meta.ui.csp`: what it declares, the policy that follows from it, and what that lets through.
import { dig, textsIn } from '../json/values';

export const CSP_LISTS = ['connectDomains', 'resourceDomains', 'frameDomains', 'baseUriDomains'] as const;
export type CspList = (typeof CSP_LISTS)[number];
export type ViewCsp = Record<CspList, string[]>;

/** Nothing here can end a source or a directive, so an entry cannot add to the policy. */
const HOST_SOURCE =
  /^(?:(https?|wss?):\/\/)?((?:\*\.(?=[^.:/]+\.))?[a-z\d-]+(?:\.[a-z\d-]+)*)(?::(\d{1,5}|\*))?(\/[\w.~%@+/-]*)?$/i;
/** These reach no network. */
const LOCAL_SOURCES = new Set(['blob:', 'data:']);
const MOST_SOURCES = 200;
const LONGEST_SOURCE = 500;
const DEFAULT_PORTS: Record<string, string> = { http: '80', ws: '80', https: '443', wss: '443' };
/** As in CSP, a source also stands for its secure twin. */
const SECURE_TWINS: Record<string, string> = { http: 'https', ws: 'wss' };

export interface HostSource {
  scheme: string;
  /** It may start with `*.`. */
  host: string;
  /** Digits or `*`. */
  port: string;
  path: string;
}

export function parseSource(entry: string): HostSource | undefined {
  const [, written = 'https', host, port, path = ''] =
    (entry.length <= LONGEST_SOURCE && HOST_SOURCE.exec(entry)) || [];
  const scheme = written.toLowerCase();
  return host
    ? { scheme, host: host.toLowerCase(), port: port ?? DEFAULT_PORTS[scheme] ?? '', path }
    : undefined;
}

export const isSource = (entry: string): boolean =>
  LOCAL_SOURCES.has(entry) || parseSource(entry) !== undefined;

/** Leaves out every entry that is no source. A bare host gets the scheme that it has in a web host. */
export function readCsp(declared: unknown): ViewCsp {
  const read = (list: CspList): string[] =>
    textsIn(dig(declared, list))
      .filter(isSource)
      .slice(0, MOST_SOURCES)
      .map((entry) => (LOCAL_SOURCES.has(entry) || entry.includes('://') ? entry : `https://${entry}`));
  return Object.fromEntries(CSP_LISTS.map((list) => [list, read(list)])) as ViewCsp;
}

/** The specification's policy, with `form-action`, which `default-src` does not cover. */
export function policyOf({ connectDomains, resourceDomains, frameDomains, baseUriDomains }: ViewCsp): string {
  const or = (sources: string[], otherwise: string): string[] => (sources.length > 0 ? sources : [otherwise]);
  return [
    ['default-src', "'none'"],
    ['script-src', "'self'", "'unsafe-inline'", ...resourceDomains],
    ['style-src', "'self'", "'unsafe-inline'", ...resourceDomains],
    ['img-src', "'self'", 'data:', ...resourceDomains],
    ['font-src', "'self'", ...resourceDomains],
    ['media-src', "'self'", 'data:', ...resourceDomains],
    ['connect-src', ...or(connectDomains, "'none'")],
    ['frame-src', ...or(frameDomains, "'none'")],
    ['base-uri', ...or(baseUriDomains, "'self'")],
    ['object-src', "'none'"],
    ['form-action', "'none'"],
  ]
    .map((words) => words.join(' '))
    .join('; ');
}

export function allows(sources: string[], address: string): boolean {
  if (!URL.canParse(address)) return false;
  const url = new URL(address);
  const scheme = url.protocol.slice(0, -1);
  const port = url.port || DEFAULT_PORTS[scheme];
  return sources.some((entry) => {
    const source = parseSource(entry);
    if (!source) return entry === url.protocol;
    const isUpgrade = SECURE_TWINS[source.scheme] === scheme;
    const { host, path } = source;
    return (
      (source.scheme === scheme || isUpgrade) &&
      (host.startsWith('*.') ? url.hostname.endsWith(host.slice(1)) : url.hostname === host) &&
      (source.port === '*' ||
        source.port === port ||
        (isUpgrade && source.port === '80' && port === '443')) &&
      (path === '' || (path.endsWith('/') ? url.pathname.startsWith(path) : url.pathname === path))
    );
  });
}

/** The entry that would allow an address. Undefined where none can. */
export function sourceFor(address: string): string | undefined {
  if (!URL.canParse(address)) return undefined;
  const { protocol, origin } = new URL(address);
  if (LOCAL_SOURCES.has(protocol)) return protocol;
  return origin.includes('://') && isSource(origin) ? origin : undefined;
}

/** The list that feeds a directive. */
export function listFor(directive: string): CspList | undefined {
  if (/^(script|style|img|font|media|worker)-src/.test(directive)) return 'resourceDomains';
  const lists: Record<string, CspList> = {
    'connect-src': 'connectDomains',
    'frame-src': 'frameDomains',
    'base-uri': 'baseUriDomains',
  };
  return Object.hasOwn(lists, directive) ? lists[directive] : undefined;
}

export function withoutNetwork(csp: ViewCsp): ViewCsp {
  const local = CSP_LISTS.map((list) => [list, csp[list].filter((entry) => LOCAL_SOURCES.has(entry))]);
  return Object.fromEntries(local) as ViewCsp;
}
