// Which folder holds a server's tests, by the server's name.
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { asString, dig } from '@shared/json/values';
import type { ServerConfig } from '@shared/server-config';
import { JsonFile } from '../../platform/storage/json-file';
import { fileNameOf } from '../../recording/store/library';

const file = new JsonFile('test-folders.json', 1);

/** Until one is chosen, `tests` in the server's working directory or, without one, a folder in the user's home. */
export async function testFolderOf(name: string, server?: ServerConfig): Promise<string> {
  const cwd = server?.command && server.cwd && resolve(server.cwd);
  const isProject = cwd && cwd !== homedir() && cwd !== dirname(cwd);
  return (
    asString(dig(await file.read(), 'servers', name)) ??
    (isProject ? join(cwd, 'tests') : join(homedir(), 'wirelens-tests', fileNameOf(name)))
  );
}

export async function rememberTestFolder(name: string, folder: string): Promise<void> {
  await file.update(() => [[['servers', name], folder]]);
}
