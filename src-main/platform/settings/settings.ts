import { type Settings, type SettingsChange, settingsSchema } from '@shared/api/settings';
import type { JsonObject } from '@shared/json/values';
import { JsonFile } from '../storage/json-file';

const file = new JsonFile('settings.json', 1);

function checked(content: JsonObject, describe: (problems: string) => string): Settings {
  const { data, error } = settingsSchema.safeParse(content);
  if (data) return data;
  throw new Error(
    describe(error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; ')),
  );
}

const stored = (content: JsonObject): Settings =>
  checked(content, (problems) => `${file.path}, ${problems}. Fix or remove that setting.`);

/** Throws for a file that cannot be understood: a default in place of a mistyped limit could delete recordings. */
export async function readSettings(): Promise<Settings> {
  return stored(await file.read());
}

export async function changeSettings(change: SettingsChange): Promise<Settings> {
  const entries = Object.entries(change)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => [name, value ?? undefined] as const);
  const unknown = entries.find(([name]) => !Object.hasOwn(settingsSchema.shape, name));
  if (unknown) throw new Error(`There is no setting named ${unknown[0]}.`);
  checked(Object.fromEntries(entries), (problems) => problems);
  return stored(await file.update(() => entries.map(([name, value]) => [[name], value])));
}
