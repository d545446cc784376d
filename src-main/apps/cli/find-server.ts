// From the options that name a server to its settings.
import { basename, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf } from '@shared/format';
import { definedFields } from '@shared/json/values';
import type { ServerConfig } from '@shared/server-config';
import { suggestName } from '@shared/server-name';
import { serverAtUrl, serverOfWords } from '@shared/server-target';
import { isHttpUrl } from '@shared/transport-kind';
import { UsageError } from './errors';
import { loginFrom } from './authorization-options';
import { inputValues, pairs, type ServerOptions } from './server-options';

/** Undefined if the options name no server and there is no `fallback`. Paths are taken from the folder `cwd`. */
export async function writtenServer(
  options: ServerOptions,
  serverCommand: string[],
  cwd = process.cwd(),
  fallback?: ServerConfig,
): Promise<ServerConfig | undefined> {
  const base = (await baseServer(options, serverCommand, cwd)) ?? fallback;
  if (!base) return undefined;
  if (options.header && !base.url) throw new UsageError('--header is for a server with a URL.');
  if ((options.transport ?? 'auto') !== 'auto' && !isHttpUrl(base.url))
    throw new UsageError('--transport is for a server with an http or https URL.');
  if ((options.env ?? options.cwd) && base.url)
    throw new UsageError('--env and --cwd are for a server that is a command.');
  const login = await loginFrom(options, cwd);
  if (login && !isHttpUrl(base.url))
    throw new UsageError('The authorization options are for a server with an http or https URL.');
  const path = (file?: string): string | undefined => file && resolve(cwd, file);
  const tls = definedFields({
    caFile: path(options.ca),
    certFile: path(options.cert),
    keyFile: path(options.key),
    skipVerification: options.insecure,
  });
  const { protocol, transport, minimalEnv, clientName, capabilities, extensions, meta, logLevel } = options;
  return {
    ...base,
    ...definedFields({
      env: options.env && { ...base.env, ...pairs(options.env, '=', '--env takes KEY=VALUE') },
      headers: options.header && {
        ...base.headers,
        ...pairs(options.header, ':', '--header takes "Name: value"'),
      },
      cwd: path(options.cwd),
      tls: Object.keys(tls).length > 0 ? { ...base.tls, ...tls } : undefined,
      login: login && { ...base.login, ...login },
      timeoutSeconds: options.timeout,
      connectTimeoutSeconds: options.timeout,
      roots: options.root?.map((root) => ({
        uri: /^[a-z][\w+.-]+:/i.test(root) ? root : pathToFileURL(resolve(cwd, root)).href,
      })),
      protocol,
      transport,
      minimalEnv,
      clientName,
      capabilities,
      extensions,
      apps: options.apps,
      meta,
      logLevel,
    }),
  };
}

/** The same, with the variables of an imported server replaced. */
export async function findServer(
  ...args: Parameters<typeof writtenServer>
): Promise<ServerConfig | undefined> {
  const server = await writtenServer(...args);
  return server?.source ? (await import('./imported-server')).withEveryValue(server) : server;
}

export async function requireServer(options: ServerOptions, serverCommand: string[]): Promise<ServerConfig> {
  const server = await findServer(options, serverCommand);
  if (!server)
    throw new UsageError('Name a server: -- COMMAND [ARG]... last on the line, --url URL or --server NAME.');
  return server;
}

async function baseServer(
  options: ServerOptions,
  [command, ...args]: string[],
  cwd: string,
): Promise<ServerConfig | undefined> {
  const { url, server, config } = options;
  if ([command, url, server ?? config].filter((way) => way !== undefined).length > 1)
    throw new UsageError('Name one server only: a command after --, --url or --server.');
  if (server !== undefined || config !== undefined) {
    const { namedServer } = await import('./imported-server');
    return namedServer(server, config && resolve(cwd, config), inputValues(options.input));
  }
  const transportModule = options.transportModule && resolve(cwd, options.transportModule);
  // A transport module gives its URL a meaning of its own.
  if (transportModule && !command)
    return {
      name: url ? suggestName({ url }) : basename(transportModule),
      ...definedFields({ url }),
      transportModule,
    };
  try {
    if (url !== undefined) return serverAtUrl(url);
    if (!command) return undefined;
    const named = serverOfWords([command, ...args]);
    return { ...named, ...definedFields({ cwd: named.command && cwd, transportModule }) };
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}
