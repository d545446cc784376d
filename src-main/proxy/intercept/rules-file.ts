// The file of `--rules`. docs/intercept.md describes the format.
import { isUtf8 } from 'node:buffer';
import { watchFile } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { messageOf, plural } from '@shared/format';
import { type InterceptRule, interceptRules } from '@shared/intercept/rule';
import { FILE_OWNER } from '@shared/intercept/state';
import { type ExactValue, RawJson, stringifyExact } from '@shared/json/exact';
import type { JsonPath } from '@shared/json/text';
import { readExactYaml, YamlError } from '../../platform/exact-yaml';
import { StoredFileError } from '../../platform/storage/stored-file-error';
import type { Interceptor } from './interceptor';

const VERSION = 1;
const LARGEST_BYTES = 16 * 2 ** 20;
/** Polling follows a file that an editor replaces, a link, and a folder that is shared with a container. */
const POLL_MS = 200;
const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, min: 60_000, h: 3_600_000 };

const plain = (value: ExactValue): unknown => JSON.parse(stringifyExact(value));
const eachValue = (value: ExactValue, convert: (member: ExactValue) => unknown): unknown =>
  value instanceof Map
    ? Object.fromEntries([...value].map(([key, member]) => [key, convert(member)]))
    : plain(value);

/** From how a field is written in the file to what a rule holds. Whatever does not fit is left for the schema to refuse. */
function fieldOf(name: string, value: ExactValue): unknown {
  if (name === 'error' || name === 'result') return stringifyExact(value);
  if (name === 'patch') return eachValue(value, stringifyExact);
  if (name === 'headers')
    return eachValue(value, (text) => (text instanceof RawJson ? text.text : plain(text)));
  if (name === 'drop' && value === true) return 'request';
  if (name !== 'delay') return plain(value);
  // A number alone could mean seconds or milliseconds.
  const [, amount, unit = ''] =
    /^(\d+(?:\.\d+)?) ?(ms|s|min|m|h)$/.exec(typeof value === 'string' ? value : '') ?? [];
  return Math.round(Number(amount) * (UNITS[unit] ?? NaN));
}

/** Throws a `YamlError`. */
export function parseRules(text: string): InterceptRule[] {
  const { value: file, lineOf } = readExactYaml(text, { emptyLists: ['rules'] });
  const refuse = (path: JsonPath, message: string): never => {
    throw new YamlError(lineOf(path), message);
  };
  if (!(file instanceof Map) || !file.has('version'))
    return refuse([], `A rules file has "version: ${VERSION}" and a list of "rules".`);
  const version = stringifyExact(file.get('version'));
  if (Number(file.get('version') instanceof RawJson ? version : file.get('version')) !== VERSION)
    refuse(['version'], `The file has version ${version}, and this Wirelens reads version ${VERSION}.`);
  for (const key of file.keys())
    if (key !== 'version' && key !== 'rules')
      refuse([key], `"${key}" is unknown. The file has version and rules.`);

  const written = file.get('rules');
  const fieldsOf = (rule: ExactValue): unknown =>
    rule instanceof Map
      ? Object.fromEntries([...rule].map(([name, value]) => [name, fieldOf(name, value)]))
      : rule;
  const { data, error } = interceptRules.safeParse(Array.isArray(written) ? written.map(fieldsOf) : written);
  if (data) return data;
  const issue = error.issues.find(({ code }) => code === 'unrecognized_keys') ?? error.issues[0];
  const path = (issue?.path ?? []) as JsonPath;
  const [position, ...fields] = path;
  const place = position === undefined ? 'rules' : [`Rule ${Number(position) + 1}`, ...fields].join(', ');
  if (issue?.code !== 'unrecognized_keys') return refuse(['rules', ...path], `${place}: ${issue?.message}`);
  const known = Object.keys(interceptRules.element.shape).join(', ');
  return refuse(
    ['rules', ...path, ...issue.keys.slice(0, 1)],
    `${place}: "${issue.keys[0]}" is unknown. A rule has ${known}.`,
  );
}

async function readRules(path: string): Promise<InterceptRule[]> {
  try {
    if ((await stat(path)).size > LARGEST_BYTES) throw new Error('it is larger than 16 MiB');
    const bytes = await readFile(path);
    if (!isUtf8(bytes) || bytes.includes(0)) throw new Error('it is not UTF-8. Save it as UTF-8');
    return parseRules(new TextDecoder().decode(bytes));
  } catch (error) {
    const message =
      error instanceof YamlError
        ? `${path}, line ${error.line}: ${error.message}`
        : `${path} cannot be read as a rules file: ${messageOf(error)}.`;
    throw new StoredFileError(message, { cause: error });
  }
}

export class RulesFile {
  private constructor(
    private readonly path: string,
    private readonly rules: InterceptRule[],
  ) {}

  /** Throws a `StoredFileError`. */
  static async read(path: string): Promise<RulesFile> {
    return new RulesFile(path, await readRules(path));
  }

  /** Sets the rules now and after each change, for as long as the process runs. A bad edit changes nothing. */
  applyTo(interceptor: Interceptor, tell: (message: string, isProblem?: boolean) => void): void {
    const apply = (rules: InterceptRule[]): void => {
      interceptor.setRules(FILE_OWNER, rules);
      tell(`Read ${plural(rules.length, 'rule')} from ${this.path}.`);
    };
    const keep = (error: unknown): void =>
      tell(`${messageOf(error)} The last good rules stay in force.`, true);
    apply(this.rules);
    let reading = Promise.resolve();
    watchFile(this.path, { persistent: false, interval: POLL_MS }, () => {
      reading = reading.then(() => readRules(this.path).then(apply, keep));
    });
  }
}
