// The file that a writer appends to. One that the user names may be another writer's, or hold a recording.
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { format, parse } from 'node:path';
import { messageOf } from '@shared/format';
import { FORMAT_NAME } from '@shared/records';
import { lockFile } from './file-lock';
import { hold, quietly } from './holds';

const { O_APPEND, O_CREAT, O_EXCL, O_RDWR, W_OK } = constants;

function holdsOtherData(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size === 0) return false;
  const start = Buffer.alloc(64);
  const descriptor = openSync(path, 'r');
  try {
    readSync(descriptor, start);
  } finally {
    closeSync(descriptor);
  }
  return !new RegExp(`^\\s*\\{\\s*"format":\\s*"${FORMAT_NAME}"`).test(start.toString());
}

export class RecordFile {
  /** Where the records are. It changes when they take the place of an earlier recording. */
  path: string;
  readonly descriptor: number;
  /** Why they are not where the user asked. */
  notice?: string;
  /** The earlier recording that they are to replace. Until then they have a name of their own. */
  private earlier?: string;
  private isNew = true;
  private readonly releases: (() => void)[] = [];

  /** `isNamed`: the user chose the path. Otherwise it must not exist yet. */
  constructor(
    private readonly asked: string,
    isNamed: boolean,
  ) {
    this.path = asked;
    try {
      const mode = isNamed ? this.choose() : undefined;
      this.descriptor = openSync(
        this.path,
        O_RDWR | O_CREAT | O_APPEND | (isNamed ? 0 : O_EXCL),
        mode ?? 0o600,
      );
    } catch (error) {
      this.release();
      throw error;
    }
    this.releases.push(hold(this.path, 'writing'));
  }

  get waitsToReplace(): boolean {
    return this.earlier !== undefined;
  }

  replaceEarlier(): void {
    const { earlier } = this;
    if (earlier === undefined) return;
    this.earlier = undefined;
    try {
      renameSync(this.path, earlier);
      this.path = this.asked;
      this.releases.push(hold(this.path, 'writing'));
    } catch (error) {
      this.notice = `${this.asked} cannot be replaced (${messageOf(error)}). This run is in ${this.path}.`;
    }
  }

  /** Tells other processes that the file is complete, though it stays open for reading. */
  finish(): void {
    this.release();
    this.releases.push(hold(this.path, 'reading'));
  }

  /** With `discard`, a file that this made is removed. */
  close(discard = false): void {
    closeSync(this.descriptor);
    if (discard && this.isNew) rmSync(this.path, { force: true });
    else if (this.waitsToReplace)
      this.notice = `This run did not succeed, so ${this.asked} keeps its earlier recording. The run is in ${this.path}.`;
    this.release();
  }

  /** Locks the file, or another name beside it. Gives the permissions of a recording that is to be replaced. */
  private choose(): number | undefined {
    const { asked } = this;
    const target = quietly(() => realpathSync(asked)) ?? asked;
    // A device or a pipe has nothing to lose.
    this.isNew = statSync(asked, { throwIfNoEntry: false })?.isFile() ?? true;
    if (!this.isNew) return undefined;
    if (!this.lock(target)) {
      this.path = this.lockFreeName(asked);
      this.notice = `Another process is recording to ${asked}, so this one records to ${this.path}.`;
      return undefined;
    }
    const stats = statSync(asked, { throwIfNoEntry: false });
    this.isNew = stats?.size !== 0;
    if (!stats?.size) return undefined;
    if (holdsOtherData(asked))
      throw new Error(`${asked} exists and is not a recording. Name another file, or delete it.`);
    accessSync(asked, W_OK);
    this.earlier = target;
    this.path = this.lockFreeName(target);
    return stats.mode & 0o777;
  }

  private lockFreeName(beside: string): string {
    const { dir, name, ext } = parse(beside);
    for (let number = 2; ; number++) {
      const path = format({ dir, name: `${name}-${number}`, ext });
      // Another process may have come and gone before the lock was taken.
      if (!existsSync(path) && this.lock(path) && !existsSync(path)) return path;
    }
  }

  private lock(path: string): boolean {
    const unlock = lockFile(path);
    if (unlock) this.releases.push(unlock);
    return unlock !== undefined;
  }

  private release(): void {
    for (const release of this.releases.splice(0)) release();
  }
}
