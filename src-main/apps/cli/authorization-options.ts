// The part of SERVER that says how to authorize.
import { isUtf8 } from 'node:buffer';
import { resolve } from 'node:path';
import { messageOf } from '@shared/format';
import type { AuthorizationSettings } from '@shared/authorization-settings';
import { LOGIN_METHODS } from '@shared/authorization-steps';
import { type Command, Option } from 'commander';
import { UsageError } from './errors';
import { argumentBytes } from './input-file';

export interface AuthorizationFlags {
  loginMethod?: AuthorizationSettings['method'];
  token?: string;
  clientId?: string;
  clientSecret?: string;
  clientKey?: string;
  scope?: string;
  redirectUri?: string;
  loginSettings?: string;
}

export function addAuthorizationFlags(command: Command): Command {
  return command
    .optionsGroup('Authorization:')
    .addOption(
      new Option('--login-method <method>', 'how to authorize (default: browser)').choices(LOGIN_METHODS),
    )
    .option('--token <token|@file>', 'a bearer token')
    .option('--client-id <id>', 'a client that is already registered')
    .option('--client-secret <secret|@file>', 'its secret')
    .option('--client-key <file>', 'its private key, in place of a secret')
    .option('--scope <scopes>', 'ask for these scopes, separated by spaces')
    .option('--redirect-uri <url>', 'where the browser comes back')
    .option('--login-settings <json|@file>', 'any other authorization setting, such as endpoints');
}

/** What the options add to a server's own authorization settings. Undefined if they add nothing. */
export async function loginFrom(
  options: AuthorizationFlags,
  cwd: string,
): Promise<AuthorizationSettings | undefined> {
  const flags = Object.entries({
    method: options.loginMethod,
    token: await textOf(options.token, cwd),
    clientId: options.clientId,
    clientSecret: await textOf(options.clientSecret, cwd),
    clientKeyFile: options.clientKey,
    scope: options.scope,
    redirectUri: options.redirectUri,
  }).filter(([, value]) => value !== undefined);
  const json = await textOf(options.loginSettings, cwd);
  if (flags.length === 0 && json === undefined) return undefined;
  const login: AuthorizationSettings = {
    ...(json && (await parseSettings(json))),
    ...Object.fromEntries(flags),
  };
  if (login.token === '') throw new UsageError('The token is empty.');
  if (login.clientKeyFile) login.clientKeyFile = resolve(cwd, login.clientKeyFile);
  return login;
}

async function textOf(argument: string | undefined, cwd: string): Promise<string | undefined> {
  if (!argument?.startsWith('@')) return argument;
  const path = argument.slice(1);
  const bytes = await argumentBytes(path === '-' ? argument : `@${resolve(cwd, path)}`);
  if (!isUtf8(bytes) || bytes.includes(0))
    throw new UsageError(`${path} is not UTF-8 text. Save it as UTF-8.`);
  const text = new TextDecoder().decode(bytes).trim();
  if (!text) throw new UsageError(`${path} is empty.`);
  return text;
}

async function parseSettings(json: string): Promise<AuthorizationSettings> {
  const { loginSettingsSchema } = await import('@shared/authorization-settings');
  const { parseCommented } = await import('@shared/json/commented');
  let value: unknown;
  try {
    value = parseCommented(json);
  } catch (error) {
    throw new UsageError(`--login-settings, ${messageOf(error)}`);
  }
  const { data, error } = loginSettingsSchema.strict().safeParse(value);
  if (data) return data;
  const problems = error.issues.map(({ path, message }) => [...path, message].join(': '));
  throw new UsageError(`--login-settings: ${problems.join('; ')}`);
}
