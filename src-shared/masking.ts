// Keeps credentials out of recordings. A name says little about whether its value is secret, so
// what the user supplies is masked unless it is known to be harmless.
import type { AuthorizationSettings } from './authorization-settings';
import type { HeaderList, RecordedServer } from './records';
import { assignmentsIn, type TextKind } from './secrets/assignments';
import { looksSecret } from './secrets/names';
import { type Hit, hitAt, looksRandom, MASK, SCHEME, secretsInPath, shapesIn } from './secrets/shapes';
import { maskHits, TextMasker } from './secrets/text-masker';
import type { ServerConfig } from './server-config';
import { transportKindOf } from './transport-kind';

export { looksSecret, MASK };

const HARMLESS_HEADER =
  /^(accept(-\w+)?|content-(type|length|encoding)|transfer-encoding|host|origin|connection|user-agent|cache-control|pragma|sec-fetch-\w+|last-event-id|traceparent|mcp-(protocol-version|session-id|method|name|param-.+))$/i;
const HARMLESS_VARIABLE =
  /^(path|pathext|home|user(name|profile)?|logname|shell|term|lang|lc_\w+|tz|pwd|te?mp(dir)?|comspec|system(root|drive)|(local)?appdata|program(data|files)|node_env|debug|log_level|port|no_color|pythonunbuffered|virtual_env|electron_run_as_node)$/i;

function isHarmlessHeader(name: string): boolean {
  return HARMLESS_HEADER.test(name);
}

function isHarmlessVariable(name: string): boolean {
  return HARMLESS_VARIABLE.test(name);
}

function maskHeaderValue(value: string): string {
  return (SCHEME.exec(value)?.[0] ?? '') + MASK;
}

export function maskRequestHeaders(headers: HeaderList): HeaderList {
  return headers.map(([name, value]) => [name, isHarmlessHeader(name) ? value : maskHeaderValue(value)]);
}

export function maskResponseHeaders(headers: HeaderList): HeaderList {
  return headers.map(([name, value]) => {
    if (/^set-cookie$/i.test(name))
      return [name, (/^[\w.-]{1,100}=(?![=;]|$)/.exec(value)?.[0] ?? '') + MASK];
    if (looksSecret(name)) return [name, MASK];
    return [name, name.toLowerCase() === 'location' ? maskUrl(value) : value];
  });
}

export function maskEnvironment(env: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).map(([name, value]) => [name, isHarmlessVariable(name) ? value : MASK]),
  );
}

/** Works on the text, so that the rest of the URL stays as it was written. */
export function maskUrl(url: string): string {
  const masked = maskHits(url, shapesIn(url))
    .replace(/^([a-z][\w+.-]*:\/\/)[^/?#]*@/i, `$1${MASK}@`)
    .replace(
      /([?&#])([^=&#?]+)=[^&#]*(?:&[^=&#]+(?=[&#]|$))*/g,
      (pair: string, mark: string, name: string) => (looksSecret(name) ? `${mark}${name}=${MASK}` : pair),
    );
  // The path of a socket or a file is no key.
  const [, origin = '', path] = /^((?:http|ws)s?:\/\/[^/?#]*|(?=\/))(.*)$/is.exec(masked) ?? [];
  return path ? origin + maskHits(path, secretsInPath(path)) : masked;
}

/** A token of any vendor, as a word of its own. A path, a file's name, a hash and a UUID are not taken for one. */
function randomWordsIn(text: string): Hit[] {
  return [...text.matchAll(/(?<=^|[\s"'=])\w[\w.+-]{19,}={0,2}(?=$|[\s"',;])/g)].flatMap(
    ({ 0: word, index }) =>
      looksRandom(word) && !/^[\da-f-]+$|\.[a-z]{1,5}$/i.test(word)
        ? hitAt(text, index, index + word.length, { reason: 'shape', label: 'token' })
        : [],
  );
}

/** Masks inside JSON, a connection string or a shell's script, and leaves the rest readable. */
function maskSetting(text: string, kind: TextKind): string {
  const find = (part: string): Hit[] => [
    ...shapesIn(part),
    ...assignmentsIn(part, kind),
    ...randomWordsIn(part),
  ];
  return new TextMasker(find).mask(text.replace(/[a-z][\w+.-]{0,30}:\/\/[^\s"'\\;]+/gi, maskUrl));
}

function maskArgument(argument: string, previous = ''): string {
  if (
    /^(-[a-z]{0,2}c|\/[ck]|-command)$/i.test(previous) &&
    /\s/.test(argument) &&
    !/^\s*\{\s*"/.test(argument)
  )
    return maskSetting(argument, 'script');
  if (/^--?[\w.-]+$/.test(previous) && looksSecret(previous) && !argument.startsWith('-')) return MASK;
  if (/^(-u|--user)$/.test(previous) && /^[^:]+:\d*\D/.test(argument))
    return argument.replace(/:.*/s, `:${MASK}`);
  const [, flag = '', value = argument] = /^(--?[\w.-]+=)(.+)$/s.exec(argument) ?? [];
  if (looksSecret(flag)) return flag + MASK;
  // The argument's end is the value's end, whatever characters it holds.
  const [, prefix, name = ''] = /^(([\w.-]+)(?:=|:(?!\/\/) ?))./s.exec(value) ?? [];
  return flag + (looksSecret(name) ? prefix + MASK : maskSetting(value, 'setting'));
}

/** Masks `--api-key=x`, `--api-key x`, `API_KEY=x`, `Authorization: x`, tokens, and secrets inside an argument. */
export function maskArguments(args: string[]): string[] {
  return args.map((argument, position) => maskArgument(argument, args[position - 1]));
}

/** A whole command line is often typed where the program alone belongs. */
export function maskCommand(command: string): string {
  return /\s/.test(command) ? maskSetting(command, 'script') : command;
}

/** The parts of `value` that stand where `masked` has its masks. Undefined if the rest differs. */
export function hiddenParts(value: string, masked: string): string[] | undefined {
  const [head = '', ...around] = masked.split(MASK);
  if (!value.startsWith(head)) return undefined;
  let at = head.length;
  const parts: string[] = [];
  for (const [position, text] of around.entries()) {
    const next = position === around.length - 1 ? value.length - text.length : value.indexOf(text, at);
    if (next < at || !value.startsWith(text, next)) return undefined;
    parts.push(value.slice(at, next));
    at = next + text.length;
  }
  return at === value.length ? parts : undefined;
}

const OAUTH_SECRET = String.raw`\w{0,60}(?:token|secret|verifier|assertion|password)`;
const SECRET_MEMBER = new RegExp(String.raw`("${OAUTH_SECRET}"\s*:\s*")(?:[^"\\]|\\.)+`, 'gi');

/** Masks the credentials in the JSON or form of an OAuth exchange. The rest stays as it was written. */
export function maskOAuthBody(body: string): string {
  if (/^\s*[{[<]/.test(body)) return body.replace(SECRET_MEMBER, `$1${MASK}`);
  return body.replace(/(^|&)([^=&\s]+)=[^&]+/g, (pair: string, mark: string, name: string) =>
    looksSecret(name) ? `${mark}${name}=${MASK}` : pair,
  );
}

export const LOGIN_SECRETS = ['token', 'clientSecret', 'idpClientSecret'] as const;

function maskLogin(login: AuthorizationSettings): AuthorizationSettings {
  const masked = { ...login };
  for (const field of LOGIN_SECRETS) if (login[field]) masked[field] = MASK;
  if (login.params)
    masked.params = Object.fromEntries(
      Object.entries(login.params).map(([name, value]) => [name, looksSecret(name) ? MASK : value]),
    );
  return masked;
}

/** The part of a server's settings that a recording may hold. */
export function maskServer(server: ServerConfig): RecordedServer {
  const { name, command, args, env, cwd, minimalEnv, url, headers, tls, transportModule, protocol } = server;
  return {
    name,
    transport: transportKindOf(server),
    command: command && maskCommand(command),
    args: args && maskArguments(args),
    env: env && maskEnvironment(env),
    cwd,
    minimalEnv,
    url: url && maskUrl(url),
    headers: headers && Object.fromEntries(maskRequestHeaders(Object.entries(headers))),
    tls,
    login: server.login && maskLogin(server.login),
    transportModule,
    protocol,
  };
}
