// One entry of an `mcpServers` object, to and from a server's settings.
import { formatPath, type JsonPath } from '@shared/json/text';
import { isObject, type JsonObject } from '@shared/json/values';
import { type ServerConfig, serverConfigSchema } from '@shared/server-config';
import { withScheme } from '@shared/server-target';

function textValues(map: unknown): unknown {
  if (!isObject(map)) return map;
  const asText = (value: unknown): unknown =>
    ['number', 'boolean'].includes(typeof value) ? String(value) : value;
  return Object.fromEntries(Object.entries(map).map(([name, value]) => [name, asText(value)]));
}

/** Throws an Error that names the field at fault. Fields that Wirelens does not know are ignored. */
export function serverFromEntry(name: string, entry: unknown): ServerConfig {
  if (!isObject(entry)) throw new Error(`"${name}" is not an object.`);
  const url = entry.url ?? entry.serverUrl ?? undefined;
  const pinned = [entry.transport, entry.type === 'sse' ? 'sse' : undefined];
  const parsed = serverConfigSchema.safeParse({
    ...Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== null)),
    name,
    url: typeof url === 'string' && !entry.transportModule ? withScheme(url) : url,
    env: textValues(entry.env ?? undefined),
    headers: textValues(entry.headers ?? undefined),
    source: isObject(entry.source) ? entry.source : undefined,
    transport: pinned.find((kind) => kind === 'http' || kind === 'sse'),
  });
  if (!parsed.success) {
    const faults = parsed.error.issues.map(
      (issue) => `${formatPath(issue.path as JsonPath).slice(2)}: ${issue.message}`,
    );
    throw new Error(`"${name}" has a wrong setting. ${faults.join('; ')}.`);
  }
  const { command, transportModule } = parsed.data;
  if (!command && !url && !transportModule) throw new Error(`"${name}" has neither a command nor a url.`);
  return JSON.parse(JSON.stringify(parsed.data)) as ServerConfig;
}

/** Every field that Wirelens owns; those that are undefined are to be removed from the stored entry. */
export function entryFields(server: ServerConfig): JsonObject {
  const fields = serverConfigSchema.keyof().options.filter((field) => field !== 'name');
  return Object.fromEntries(fields.map((field) => [field, server[field]]));
}
