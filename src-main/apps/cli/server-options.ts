// SERVER, as every command takes it.
import { isObject, tryParse } from '@shared/json/values';
import { LOG_LEVELS, PROTOCOL_VERSIONS } from '@shared/protocol-versions';
import type { ServerConfig } from '@shared/server-config';
import { URL_SCHEMES } from '@shared/transport-kind';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { UsageError } from './errors';
import { addAuthorizationFlags, type AuthorizationFlags } from './authorization-options';

export interface ServerOptions extends AuthorizationFlags {
  url?: string;
  server?: string;
  config?: string;
  input?: string[];
  env?: string[];
  cwd?: string;
  header?: string[];
  transportModule?: string;
  protocol?: ServerConfig['protocol'];
  transport?: ServerConfig['transport'];
  timeout?: number;
  record?: string;
  minimalEnv?: boolean;
  ca?: string;
  cert?: string;
  key?: string;
  insecure?: boolean;
  clientName?: string;
  capabilities?: Record<string, unknown>;
  extensions?: Record<string, unknown>;
  apps?: boolean;
  meta?: Record<string, unknown>;
  root?: string[];
  logLevel?: ServerConfig['logLevel'];
}

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function seconds(text: string): number {
  const value = Number(text);
  if (!(value > 0 && value <= 2_000_000))
    throw new InvalidArgumentError('It takes a number of seconds above 0, such as 30 or 0.5.');
  return value;
}

function jsonObject(text: string): Record<string, unknown> {
  const value = tryParse(text);
  if (!isObject(value)) throw new InvalidArgumentError('It takes a JSON object.');
  return value;
}

/** The options that say how to reach a server, without those of Wirelens's own client. */
export function addTransportOptions(command: Command): Command {
  return command
    .optionsGroup('Server (or -- COMMAND [ARG]... last on the line):')
    .option('--url <url>', `host:port/path, or a URL: ${URL_SCHEMES.join(', ')}`)
    .option('--server <name>', 'a saved server, or one in --config')
    .option('--config <file>', 'any host’s configuration file, or a server.json')
    .option('--input <NAME=VALUE>', 'the value for a variable of that server', collect)
    .option('--transport-module <file>', 'your own transport')
    .option('-e, --env <KEY=VALUE>', 'set a variable for the command', collect)
    .option('--cwd <dir>', 'the command’s working directory')
    .option('--minimal-env', 'give the command only the few variables that hosts give')
    .option('-H, --header <"Name: value">', 'add an HTTP header', collect)
    .option('--ca <file>', 'trust this CA beside the system’s')
    .option('--cert <file>', 'a client certificate')
    .option('--key <file>', 'its private key')
    .option('--insecure', 'skip the verification of the server’s certificate');
}

export function addServerOptions(command: Command): Command {
  return addAuthorizationFlags(addTransportOptions(command))
    .optionsGroup('Connection:')
    .addOption(
      new Option('--protocol <version>', 'pin a protocol version').choices(['auto', ...PROTOCOL_VERSIONS]),
    )
    .addOption(new Option('--transport <kind>', 'pin an HTTP transport').choices(['auto', 'http', 'sse']))
    .option('--timeout <seconds>', 'how long to wait for a response or progress (default: 60)', seconds)
    .option('--record <file>', 'record here, not in the library')
    .option('--client-name <name>', 'the name that the client gives')
    .option('--capabilities <json>', 'declare these client capabilities', jsonObject)
    .option('--extensions <json>', 'declare these extensions too', jsonObject)
    .option('--apps', 'declare MCP Apps, as check and the window do by default')
    .option('--no-apps', 'do not declare MCP Apps')
    .option('--meta <json>', 'add this to every request’s _meta', jsonObject)
    .option('--root <uri>', 'offer a root, by URI or path', collect)
    .addOption(new Option('--log-level <level>', 'ask for the server’s log messages').choices(LOG_LEVELS))
    .optionsGroup('Options:');
}

/** Splits a command line at `--`, after which everything is the server's. */
export function splitAtDashes(args: string[]): { own: string[]; serverCommand: string[] } {
  const dashes = args.indexOf('--');
  return dashes === -1
    ? { own: args, serverCommand: [] }
    : { own: args.slice(0, dashes), serverCommand: args.slice(dashes + 1) };
}

export const inputValues = (inputs: string[] = []): Record<string, string> =>
  pairs(inputs, '=', '--input takes NAME=VALUE');

export function pairs(items: string[], separator: string, rule: string): Record<string, string> {
  return Object.fromEntries(
    items.map((item) => {
      const at = item.indexOf(separator);
      if (at < 1) throw new UsageError(`${rule}, and one has no name before a "${separator}".`);
      const value = item.slice(at + 1);
      return [item.slice(0, at).trim(), separator === ':' ? value.trim() : value];
    }),
  );
}
