import { readFile } from 'node:fs/promises';
import { messageOf } from '@shared/format';
import { parseCommented } from '@shared/json/commented';
import { isObject, type JsonObject } from '@shared/json/values';
import { homePath } from '../home';
import { type Change, withChanges } from './json-changes';
import { replaceFile } from '../replace-file';
import { lock } from './lock';
import { StoredFileError } from './stored-file-error';

/** Longer than the 10 s after which the lock of a killed process counts as stale. */
const LOCK_WAIT_MS = 15_000;

/**
 * A private, versioned JSON file in the home folder that several processes may use at once. Changes are made
 * in its text, so comments and unknown fields stay. A file that cannot be understood is never written to.
 */
export class JsonFile {
  constructor(
    private readonly name: string,
    private readonly version: number,
  ) {}

  get path(): string {
    return homePath(this.name);
  }

  async read(): Promise<JsonObject> {
    return this.parse(await this.readText());
  }

  /** `decide` gets the current content and runs under the lock. Gives the content as it is afterwards. */
  async update(decide: (content: JsonObject) => Change[] | Promise<Change[]>): Promise<JsonObject> {
    const { path } = this;
    const notSaved = (error: unknown): never => {
      throw new StoredFileError(`${path} was not saved: ${messageOf(error)}`, { cause: error });
    };
    let lost: Error | undefined;
    const release = await lock(path, LOCK_WAIT_MS, (error) => (lost = error)).catch(notSaved);
    try {
      let text = await this.readText();
      const before = this.parse(text);
      const changes = await decide(before);
      if (changes.length === 0) return before;
      if (before.version === undefined) changes.push([['version'], this.version]);
      text = withChanges(text, changes);
      const after = this.parse(text);
      if (lost)
        throw new StoredFileError(`${path} was not saved, because another process took its lock. Try again.`);
      await replaceFile(path, text, { mode: 0o600 }).catch(notSaved);
      return after;
    } finally {
      if (!lost) await release();
    }
  }

  private async readText(): Promise<string> {
    let text = '';
    try {
      text = new TextDecoder('utf-8', { fatal: true }).decode(await readFile(this.path));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT')
        throw new StoredFileError(`${this.path} cannot be read: ${messageOf(error)}`, { cause: error });
    }
    return text.trim() ? text : `{\n  "version": ${this.version}\n}\n`;
  }

  private parse(text: string): JsonObject {
    let content: unknown;
    try {
      content = parseCommented(text);
    } catch (error) {
      throw new StoredFileError(`${this.path}, ${messageOf(error)}. Fix or remove the file.`, {
        cause: error,
      });
    }
    if (!isObject(content)) throw new StoredFileError(`${this.path}, line 1: a JSON object is expected.`);
    const { version = this.version } = content;
    if (typeof version === 'number' && version <= this.version) return content;
    const line = text.slice(0, text.indexOf('"version"')).split('\n').length;
    throw new StoredFileError(
      `${this.path}, line ${line}: the file has version ${JSON.stringify(version)}, and this Wirelens reads up to version ${this.version}. Update Wirelens.`,
    );
  }
}
