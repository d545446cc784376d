// How each server is worked on, by its name. A server that was never saved has these too.
import { type LoopSettings, loopSettingsSchema } from '@shared/api/edit-loop';
import { maskedTarget } from '@shared/describe-server';
import { asObject, dig, type JsonObject } from '@shared/json/values';
import type { ServerConfig } from '@shared/server-config';
import type { Change } from '../../platform/storage/json-changes';
import { JsonFile } from '../../platform/storage/json-file';

const file = new JsonFile('edit-loop.json', 1);

const identityOf = (server: ServerConfig): string =>
  maskedTarget(server) + (server.cwd ? ` in ${server.cwd}` : '');

function settingsIn(content: JsonObject, server: ServerConfig): LoopSettings {
  const stored = asObject(dig(content, 'servers', server.name));
  const { data, error } = loopSettingsSchema.safeParse(stored);
  if (!data)
    throw new Error(
      `${file.path}, "${server.name}": ${error.issues[0]?.path.join('.')} is wrong. Fix or remove it.`,
    );
  // Two servers can have one name, such as "localhost", and trust in one says nothing of the other.
  return stored.trustedAt === identityOf(server) ? data : { ...data, trusted: [] };
}

export async function readLoopSettings(server: ServerConfig): Promise<LoopSettings> {
  return settingsIn(await file.read(), server);
}

export async function changeLoopSettings(server: ServerConfig, change: Partial<LoopSettings>): Promise<void> {
  const fields = Object.entries({ ...change, trustedAt: change.trusted && identityOf(server) });
  await file.update(() =>
    fields.flatMap(([field, value]): Change[] =>
      value === undefined ? [] : [[['servers', server.name, field], value]],
    ),
  );
}

export async function moveLoopSettings(from: string, to: string): Promise<void> {
  await file.update((content) => {
    const stored = dig(content, 'servers', from);
    return stored === undefined
      ? []
      : [
          [['servers', to], stored],
          [['servers', from], undefined],
        ];
  });
}
