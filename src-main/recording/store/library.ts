// The folder that every connection records into.
import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { messageOf } from '@shared/format';
import { homePath } from '../../platform/home';
import { filesInUse, isInLibrary } from './holds';
import { RecordingError } from './record-line';

export const RECORDING_EXTENSION = '.wirelens';

export interface LibraryFile {
  path: string;
  size: number;
  modified: number;
}

/** The files that this process has added. */
export const recordedHere: string[] = [];

/** Makes the folder if it is not there. */
export function libraryFolder(): string {
  const folder = homePath('recordings');
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new RecordingError(`Cannot make the folder for recordings: ${messageOf(error)}`);
  }
  return folder;
}

export function fileNameOf(name: string): string {
  return name.replace(/[^\p{L}\p{N}]+/gu, '-').slice(0, 40);
}

/** Names sort by time, and the process id keeps them apart between writers. */
export function newRecordingPath(serverName: string): string {
  const time = new Date().toISOString().replace(/[-:.Z]/g, '');
  const file = `${time}-${fileNameOf(serverName)}-${process.pid}-${recordedHere.length + 1}${RECORDING_EXTENSION}`;
  const path = join(libraryFolder(), file);
  recordedHere.push(path);
  return path;
}

/** False for a file that the user put into the folder, or renamed there. */
export function hasAutomaticName(path: string): boolean {
  return /^\d{8}T\d{9}-.*-\d+-\d+\.wirelens$/.test(basename(path));
}

export function libraryFiles(): LibraryFile[] {
  const folder = libraryFolder();
  return readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = name.endsWith(RECORDING_EXTENSION) ? statSync(path, { throwIfNoEntry: false }) : undefined;
    return stats?.isFile() ? { path, size: stats.size, modified: stats.mtimeMs } : [];
  });
}

/** Throws a `RecordingError`. */
export function deleteRecording(path: string): void {
  if (!isInLibrary(path) || !path.endsWith(RECORDING_EXTENSION))
    throw new RecordingError(`${path} is not in the library, and Wirelens deletes no other file.`);
  if (filesInUse().get(resolve(path)) === 'writing')
    throw new RecordingError(`${path} is still being written. Close its connection first.`);
  try {
    rmSync(path);
  } catch (error) {
    throw new RecordingError(`Cannot delete the recording: ${messageOf(error)}`);
  }
}
