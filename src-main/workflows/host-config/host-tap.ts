// "Tap this in its host": one change to the host's file, shown first, with a backup.
import { createHash } from 'node:crypto';
import { access, constants, mkdir, readdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { HostTapPlan } from '@shared/api/imports';
import { messageOf } from '@shared/format';
import type { ServerConfig } from '@shared/server-config';
import { structuredPatch } from 'diff';
import { replaceFile } from '../../platform/replace-file';
import { homePath } from '../../platform/home';
import { readConfigText } from './document';
import { serverFromHostEntry } from './host-fields';
import { isTapCommand } from './read-config';
import { entryIn, type EntryPlace, withLauncher, withoutTap, withTap } from './tap-edit';

const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16);

/** Not beside the file, where a copy of its secrets could be committed. */
function backupFolder({ file, path }: EntryPlace): string {
  return homePath('backups', digest(JSON.stringify([file, path])));
}

async function untapped(text: string, place: EntryPlace): Promise<string> {
  const folder = backupFolder(place);
  const names = await readdir(folder).catch(() => []);
  const newest = names
    .filter((name) => name.includes('-before-tap-'))
    .toSorted()
    .at(-1);
  if (!newest) throw new Error(`the entry is tapped, but ${folder} has no backup to take its old form from`);
  const backup = await readConfigText(join(folder, newest));
  // A backup's name has the digest of what replaced it. If that is still there, nothing else has changed.
  return newest.includes(digest(text)) ? backup : withoutTap(text, place, backup);
}

function diffOf(before: string, after: string): string[] {
  return structuredPatch('', '', before, after, '', '', { context: 2 }).hunks.flatMap(
    ({ oldStart, lines }) => [
      `@@ line ${oldStart}`,
      ...lines.filter((line) => !line.startsWith('\\')).map((line) => line.replace(/\r$|\uFEFF/g, '')),
    ],
  );
}

async function replaceWithBackup(
  place: EntryPlace,
  before: string,
  after: string,
  reason: string,
): Promise<string> {
  const { file } = place;
  await access(file, constants.W_OK).catch(() => Promise.reject(new Error(`${file} is read-only.`)));
  const time = new Date().toISOString().replace(/\W/g, '');
  const backup = join(backupFolder(place), `${time}-before-${reason}-${digest(after)}-${basename(file)}`);
  await mkdir(backupFolder(place), { recursive: true, mode: 0o700 });
  await writeFile(backup, before, { mode: 0o600, flush: true });
  if ((await readConfigText(file)) !== before)
    throw new Error(`${file} has changed since it was read, so nothing was written. Try again.`);
  await replaceFile(file, after);
  return backup;
}

/** Plans the change that makes a tap or a mock start through the launcher. */
export async function planRepair(place: EntryPlace): Promise<{ diff: string[]; apply(): Promise<string> }> {
  const before = await readConfigText(place.file);
  const after = withLauncher(before, place);
  if (after === before) throw new Error('Its launcher was written anew, and still does not start.');
  return { diff: diffOf(before, after), apply: () => replaceWithBackup(place, before, after, 'repair') };
}

/** Plans the tap or, where there is one, its removal. `apply` makes the change and gives the backup's path. */
export async function planHostTap(
  { name, source }: ServerConfig,
  { login = false } = {},
): Promise<{ plan: HostTapPlan; apply(): Promise<string> }> {
  if (!source?.file || !source.path) throw new Error(`"${name}" was not imported from a host’s file.`);
  const { host, file, path } = source;
  const place = { host, file, path };
  const before = await readConfigText(file);
  try {
    const { args, url } = serverFromHostEntry(name, entryIn(before, place), host);
    const undoes = isTapCommand(args);
    const after = undoes ? await untapped(before, place) : withTap(before, place, name, login);
    const diff = diffOf(before, after);
    const token = digest(diff.filter((line) => /^[+-]/.test(line)).join('\n'));
    return {
      plan: { host, file, undoes, bridges: Boolean(url), diff, token },
      apply: () => replaceWithBackup(place, before, after, undoes ? 'undo' : 'tap'),
    };
  } catch (error) {
    throw new Error(`${file}: ${messageOf(error).replace(/\.$/, '')}.`, { cause: error });
  }
}
