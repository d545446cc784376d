// `--server` and `--config`, and the values that an imported server needs before it starts.
import { messageOf } from '@shared/format';
import type { Variable } from '@shared/import-source';
import type { ServerConfig } from '@shared/server-config';
import { expandVariables, fillIn, missingVariables, type Values } from '../../connect/config/variables';
import { askLine } from './ask-line';
import { UsageError } from './errors';
import { hasTerminal } from './terminal';

export function asUsageError(error: unknown): never {
  throw new UsageError(messageOf(error), { cause: error });
}

/** From the configuration file if there is one, else from the saved servers. */
export async function namedServer(
  name: string | undefined,
  file: string | undefined,
  values: Values,
): Promise<ServerConfig> {
  try {
    if (!file)
      return fillIn(
        await (await import('../../connect/config/saved-servers')).loadServer(name ?? ''),
        values,
      );
    const { pickServer, readConfigFile } = await import('../../workflows/host-config/read-config');
    return pickServer(await readConfigFile(file, values), name);
  } catch (error) {
    return asUsageError(error);
  }
}

async function ask({
  name,
  description,
  secret,
  choices,
  default: fallback,
}: Variable): Promise<string | undefined> {
  const hints = [description, choices?.join(' | '), fallback && !secret && `default: ${fallback}`];
  const hint = hints.filter(Boolean).join('; ');
  const typed = await askLine(`${name}${hint && ` (${hint})`}:`, { secret });
  return typed === '' ? (fallback ?? '') : typed;
}

/** A terminal asks for what is missing. A pipe takes the defaults and names the rest. */
export async function withEveryValue(server: ServerConfig): Promise<ServerConfig> {
  const values = new Map<string, string>();
  const unset: string[] = [];
  for (const variable of missingVariables(server)) {
    const { name, description } = variable;
    const value = hasTerminal() ? await ask(variable) : variable.default;
    if (value === undefined) unset.push(`  --input ${name}=VALUE  ${description ?? ''}`.trimEnd());
    else values.set(name, value);
  }
  if (unset.length > 0) throw new UsageError(`"${server.name}" needs a value for:\n${unset.join('\n')}`);
  return expandVariables(server, Object.fromEntries(values));
}
