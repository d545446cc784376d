// The `server` of a test file.
import { dirname, resolve } from 'node:path';
import { type ExactObject, type ExactValue, stringifyExact } from '@shared/json/exact';
import { definedFields } from '@shared/json/values';
import type { ServerConfig } from '@shared/server-config';
import { suggestName } from '@shared/server-name';
import { serverFromEntry } from '../../connect/config/server-entry';
import { textOf } from './variables';

export const namesTarget = (entry: ExactObject): boolean =>
  ['command', 'url', 'transportModule'].some((key) => entry.has(key));

/** Each entry is laid over those before it. Throws an Error that names the field at fault. */
export function serverFromEntries(entries: ExactObject[], file: string): ServerConfig {
  const merged: ExactObject = new Map();
  for (const [key, value] of entries.flatMap((entry) => [...entry])) {
    const earlier = merged.get(key);
    merged.set(key, earlier instanceof Map && value instanceof Map ? new Map([...earlier, ...value]) : value);
  }
  for (const key of ['args', 'env', 'headers']) {
    const value = merged.get(key);
    if (value) merged.set(key, asTexts(value));
  }
  const server = serverFromEntry('server', JSON.parse(stringifyExact(merged)));
  const folder = dirname(resolve(file));
  const placed = (path?: string): string | undefined => path && resolve(folder, path);
  const { tls } = server;
  return {
    ...server,
    ...definedFields({
      name: textOf(merged.get('name') ?? suggestName(server)),
      cwd: server.command && placed(server.cwd ?? '.'),
      envFile: placed(server.envFile),
      transportModule: placed(server.transportModule),
      tls: tls && {
        ...tls,
        ...definedFields({
          caFile: placed(tls.caFile),
          certFile: placed(tls.certFile),
          keyFile: placed(tls.keyFile),
        }),
      },
    }),
  };
}

/** `8080` and `1.10` are text here, digit for digit. */
function asTexts(value: ExactValue): ExactValue {
  if (Array.isArray(value)) return value.map(textOf);
  return value instanceof Map ? new Map([...value].map(([key, item]) => [key, textOf(item)])) : value;
}
