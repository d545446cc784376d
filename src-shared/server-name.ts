import { clip } from './format';
import { asString, dig } from './json/values';
import { isLoopbackHost } from './links';
import { maskArguments, maskCommand } from './masking';
import { visible } from './visible';

/** Programs, and their subcommands, that only start the real server. */
const LAUNCHER =
  /^(node|npx|npm|pnpm|pnpx|yarn|bunx?|deno|tsx|ts-node|python[\d.]*|py|uvx?|pipx|poetry|docker|podman|go|cargo|dotnet|java|ruby|php|sh|bash|cmd|env|wsl|run|exec|dlx|tool|start|c)$/i;
/** Launchers' flags whose value is not the server. */
const TAKES_VALUE =
  /^(-e|-v|-p|-r|--(env|env-file|volume|mount|name|network|with|from|python|import|require))$/;
/** Says nothing about which server it is. */
const GENERIC = /^(\.{0,2}|index|main|server|app|cli|mcp|stdio|src|dist|build|out|bin|lib|[a-z]:)$/i;

function stem(segment: string): string {
  return segment
    .replace(/(.)[@:].*$/, '$1')
    .replace(/\.([cm]?[jt]s|py|exe|cmd|bat|jar|dll|sh|rb|php|sock)$/i, '');
}

function nameInPath(path: string): string | undefined {
  const stems = path.split(/[\\/]/).map(stem);
  return stems.findLast((part) => !GENERIC.test(part)) ?? stems.findLast((part) => /\w/.test(part));
}

function nameInUrl(url: string): string | undefined {
  if (!URL.canParse(url)) return undefined;
  const { host, hostname, pathname } = new URL(url);
  if (!hostname) return nameInPath(pathname);
  return isLoopbackHost(hostname) ? host : hostname.replace(/^(www|mcp|api)\.(?=.+\.)/, '');
}

/** A short name for a server that was given none. It never holds a secret. */
export function suggestName({
  command,
  args = [],
  url,
}: {
  command?: string;
  args?: string[];
  url?: string;
}): string {
  if (url) return nameInUrl(url) ?? 'server';
  const program = maskCommand(command ?? '');
  const words = [program, ...maskArguments(args)];
  const subject = words.find(
    (word, position) =>
      /^[^-\s][^=*\n(]*$/.test(word) &&
      !TAKES_VALUE.test(words[position - 1] ?? '') &&
      !LAUNCHER.test(stem(word.split(/[\\/]/).at(-1) ?? '')),
  );
  const name = subject?.includes('://') ? nameInUrl(subject) : nameInPath(subject ?? program);
  return name?.replace(/^(mcp-)?server-(?=.)|^mcp[-_](server_)?(?=.)/, '').slice(0, 60) || 'server';
}

/** Whether its name is only what `suggestName` made of its command or URL, perhaps with a number. */
export function hasSuggestedName(server: Parameters<typeof suggestName>[0] & { name: string }): boolean {
  return [server.name, server.name.replace(/ \d+$/, '')].includes(suggestName(server));
}

/** What a server calls itself, fit to be shown and saved. */
export function nameInServerInfo(serverInfo: unknown): string | undefined {
  const name = asString(dig(serverInfo, 'name'))?.trim();
  return name ? visible(clip(name, 60)) : undefined;
}

/** `name`, or `name 2`, `name 3` and so on if it is taken. */
export function freeName(name: string, taken: ReadonlySet<string>): string {
  let candidate = name;
  for (let count = 2; taken.has(candidate); count++) candidate = `${name} ${count}`;
  return candidate;
}
