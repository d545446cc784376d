// Secrets as `${NAMES}`, in a test's arguments and in its server.
import { dirname, relative, resolve, sep } from 'node:path';
import { type ExactObject, type ExactValue, parseExact } from '@shared/json/exact';
import { MASK } from '@shared/masking';
import type { RecordedServer } from '@shared/records';
import { secrecyOf } from '@shared/secrets/names';
import { escapeVariables } from '../variables';
import { reference } from './known-values';

/** Gives each secret a name of its own. */
export class SecretNames {
  private readonly bySecret = new Map<string, string>();
  private readonly free = new FreeNames('_');

  get names(): string[] {
    return [...this.bySecret.values()];
  }

  /** `secret` is the value, or whatever else tells it from the others. */
  referenceFor(secret: string, label: string): string {
    const words = label.replace(/^(env|headers|login)\./, '').replace(/(?<=[a-z\d])(?=[A-Z])/g, '_');
    const base =
      words
        .replace(/\W+/g, '_')
        .replace(/^[_\d]+|_+$/g, '')
        .toUpperCase() || 'SECRET';
    // A server's variable and an argument with its value are one secret.
    const key = label.startsWith('env.') && secrecyOf(label.slice(4)) === 'always' ? label : secret;
    if (!this.bySecret.has(key)) this.bySecret.set(key, this.free.take(base));
    return reference(this.bySecret.get(key) as string);
  }
}

/** Gives out each name once: `id`, then `id2`, `id3` and so on. */
export class FreeNames {
  private readonly taken = new Set<string>();
  private readonly lastCounts = new Map<string, number>();

  constructor(private readonly separator = '') {}

  take(base: string): string {
    let [name, count] = [base, this.lastCounts.get(base) ?? 1];
    while (this.taken.has(name)) name = `${base}${this.separator}${++count}`;
    this.lastCounts.set(base, count);
    this.taken.add(name);
    return name;
  }
}

/** The `server` for a test file at `file`. Without a file, its working directory stays absolute. */
export function serverEntry(recorded: RecordedServer, names: SecretNames, file?: string): ExactObject {
  const { name: _name, transport, cwd, protocol, ...rest } = recorded;
  const from =
    file &&
    cwd &&
    (relative(dirname(resolve(file)), cwd)
      .split(sep)
      .join('/') ||
      '.');
  const settings = {
    ...rest,
    cwd: from === '.' ? undefined : (from ?? cwd),
    transport: transport === 'sse' ? transport : undefined,
    protocol: protocol === 'auto' ? undefined : protocol,
  };
  const unmask = (value: ExactValue, label: string, place: string): ExactValue => {
    if (value instanceof Map)
      return new Map(
        [...value].map(([key, item]) => [
          key,
          unmask(item, label === 'env' ? `env.${key}` : key, `${place}.${key}`),
        ]),
      );
    if (Array.isArray(value))
      return value.map((item, at) =>
        unmask(
          item,
          /^--?\w/.test(String(value[at - 1])) ? String(value[at - 1]) : 'secret',
          `${place}.${at}`,
        ),
      );
    if (typeof value !== 'string') return value;
    const parts = value.split(MASK).map(escapeVariables);
    return parts.reduce((text, part, at) => {
      const named = /([\w-]+)(?:=|: ?)$/.exec(text)?.[1] ?? (label === 'url' ? 'url secret' : label);
      return text + names.referenceFor(`${place} ${at}`, named) + part;
    });
  };
  const entry = unmask(parseExact(JSON.stringify(settings)), '', '') as ExactObject;
  return new Map(
    [...entry].filter(
      ([, value]) => !(value instanceof Map ? value.size === 0 : Array.isArray(value) && value.length === 0),
    ),
  );
}
