// What names a server, wherever it is typed: a URL, a host with a port, or a command.
import { splitCommandLine } from './command-line';
import { maskUrl } from './masking';
import type { ServerConfig } from './server-config';
import { suggestName } from './server-name';
import { transportOfUrl, URL_SCHEMES } from './transport-kind';

/** A single letter is a Windows drive. */
const SCHEME = /^[a-z][\w+.-]+:\/\//i;
/** Any other name needs its port, or it could be a relative path. */
const BARE_HOST = /^(localhost|\d{1,3}(\.\d{1,3}){3}|\[[\da-f:]+\]|\w[\w.-]+(?=:\d))(:\d+)?([/?]\S*)?$/i;

/** Whether the text is meant as a URL, valid or not. */
export function isUrlLike(text: string): boolean {
  return SCHEME.test(text) || BARE_HOST.test(text);
}

/** `localhost:3000/mcp` gets `http://`. Anything else stays as it is. */
export function withScheme(text: string): string {
  return BARE_HOST.test(text) ? `http://${text}` : text;
}

/** Throws an Error that says what to change. */
export function serverAtUrl(text: string): ServerConfig {
  const url = withScheme(text.trim());
  if (!SCHEME.test(url) || !transportOfUrl(url))
    throw new Error(
      `A URL must start with one of ${URL_SCHEMES.map((scheme) => `${scheme}://`).join(', ')}, or with a host and port such as localhost:3000. This is ${maskUrl(url) || 'empty'}.`,
    );
  if (!URL.canParse(url) || /\s/.test(url))
    throw new Error(
      `${maskUrl(url)} is not a valid URL. Check its host and port, and that it has no spaces.`,
    );
  return { name: suggestName({ url }), url };
}

/** From words that a shell has split. Throws an Error that says what to change. */
export function serverOfWords([command = '', ...args]: string[]): ServerConfig {
  if (!isUrlLike(command)) return { name: suggestName({ command, args }), command, args };
  if (args.length > 0) throw new Error(`A URL takes no arguments, and "${args[0]}" follows it.`);
  return serverAtUrl(command);
}

/** From one line as it is typed or pasted. Throws an Error that says what to change. */
export function serverOfLine(line: string): ServerConfig {
  // To a shell, the & of a query would be an operator.
  if (isUrlLike(line.trim())) return serverAtUrl(line);
  const { command, args, env } = splitCommandLine(line);
  const server = serverOfWords([command, ...args]);
  return server.command && Object.keys(env).length > 0 ? { ...server, env } : server;
}
