// Writes tests into a file's text. An edit adds lines and leaves every other byte as it was.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { type ExactObject, type ExactValue, RawJson, stringifyExact } from '@shared/json/exact';
import type { JsonPath } from '@shared/json/text';
import { visible } from '@shared/visible';
import { isCollection, isMap, isScalar, type ParsedNode } from 'yaml';
import { replaceFile } from '../../../platform/replace-file';
import { parseYaml, readExactYaml } from '../../../platform/exact-yaml';
import { TEST_FILE_VERSION } from '../definition';
import { readTestText } from '../files';
import { parseTestFile, type Test } from '../test-file';
import { inFile, TestFileError } from '../test-file-error';
import type { MadeAssertion } from './expectations';
import type { MadeTest } from './make-test';
import { serverEntry } from './secret-names';
import { mapping } from './volatile';
import { blockLines, flowText, itemLines, memberLines, scalarText } from './yaml-text';

/** Positions from 0. */
export interface StepPlace {
  test: number;
  step: number;
  cleanup?: boolean;
}

const UNNAMED = 'The test file';

function commentsOn({ notes, secrets: { names } }: MadeTest): string[] {
  const needs = names.length > 0 ? [`Takes ${names.join(', ')} from the environment.`] : [];
  return [...notes, ...needs].map((note) => `# ${visible(note)}`);
}

export const testLines = (made: MadeTest): string[] => [
  ...commentsOn(made),
  ...itemLines(mapping({ name: made.name, steps: made.steps })),
];

/** A new file with one test. `file` is where it will be, since its server's paths start there. */
export function testFileText(made: MadeTest, file?: string): string {
  const server = serverEntry(made.server, made.secrets, file);
  const head = blockLines(mapping({ version: new RawJson(String(TEST_FILE_VERSION)), server }));
  return [...head, 'tests:', ...testLines(made).map((line) => `  ${line}`), ''].join('\n');
}

/** Throws a `TestFileError`. */
export function appendTest(text: string, made: MadeTest, file = UNNAMED): string {
  return insert(
    text,
    file,
    ['tests'],
    undefined,
    mapping({ name: made.name, steps: made.steps }),
    commentsOn(made),
  );
}

/** An assertion for the same path is replaced. Throws a `TestFileError`. */
export function addAssertion(
  text: string,
  place: StepPlace,
  { path, expected }: MadeAssertion,
  file = UNNAMED,
): string {
  const step = ['tests', place.test, place.cleanup ? 'cleanup' : 'steps', place.step];
  return inFile(file, () => parseYaml(text)).hasIn([...step, 'expect'])
    ? insert(text, file, [...step, 'expect'], path, expected)
    : insert(text, file, step, 'expect', new Map([[path, expected]]));
}

/** Makes the file, or adds to it. Gives the test as it was written. Throws a `TestFileError`. */
export async function saveTest(file: string, made: MadeTest): Promise<Test> {
  const before = existsSync(file) ? await readTestText(file) : '';
  const text = before.trim() === '' ? testFileText(made, file) : appendTest(before, made, file);
  const { tests } = parseTestFile(text, file);
  await mkdir(dirname(file), { recursive: true });
  await replaceFile(file, text);
  return tests.at(-1) as Test;
}

/** Sets a member of the mapping at `path` or, with no key, adds an item to the list there. */
function insert(
  text: string,
  file: string,
  path: JsonPath,
  key: string | undefined,
  value: ExactValue,
  comments: string[] = [],
): string {
  const { value: wanted, lineOf } = inFile(file, () => readExactYaml(text));
  const refuse = (): never => {
    throw new TestFileError([
      { file, line: lineOf(path), message: `Nothing can be added to "${path.join('.')}" as it is written.` },
    ]);
  };
  const node = parseYaml(text).getIn(path, true) as ParsedNode | undefined;
  if (!isCollection(node) || isMap(node) === (key === undefined)) return refuse();
  const edited = spliced(text, node, key, value, comments);

  // An anchor, say, would carry the edit to other steps.
  const holder = path.reduce(
    (each, step) =>
      (each instanceof Map ? each.get(String(step)) : (each as ExactValue[])[Number(step)]) ?? null,
    wanted,
  );
  if (key === undefined) (holder as ExactValue[]).push(value);
  else (holder as ExactObject).set(key, value);
  const { value: got } = inFile(file, () => readExactYaml(edited));
  return stringifyExact(got) === stringifyExact(wanted) ? edited : refuse();
}

/** Where a node's own text ends, before any comment or blank line. */
function endOf(text: string, node: ParsedNode): number {
  const last = isCollection(node) && !node.flow ? node.items.at(-1) : undefined;
  if (last) return endOf(text, ('key' in last ? (last.value ?? last.key) : last) as ParsedNode);
  return text.slice(0, node.range[1]).trimEnd().length;
}

function spliced(
  text: string,
  node: Extract<ParsedNode, { items: unknown }>,
  key: string | undefined,
  value: ExactValue,
  comments: string[],
): string {
  const splice = (start: number, end: number, piece: string): string =>
    text.slice(0, start) + piece + text.slice(end);
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const [start] = node.range;
  const lineStart = text.lastIndexOf('\n', start) + 1;
  const lines = key === undefined ? [...comments, ...itemLines(value)] : memberLines(key, value);
  const below = (from: number, column: number): [number, string] => [
    from + text.slice(from).search(/\r?\n|$/),
    lines.map((line) => newline + ' '.repeat(column) + line).join(''),
  ];

  const same = isMap(node)
    ? node.items.find((pair) => isScalar(pair.key) && pair.key.source === key)
    : undefined;
  if (same?.value)
    return splice(same.key.range[1], endOf(text, same.value), `: ${flowText(value, node.flow === true)}`);
  if (!node.flow) {
    const [at, piece] = below(endOf(text, node), start - lineStart);
    return splice(at, at, key === undefined ? newline + piece : piece);
  }
  const last = node.items.at(-1);
  const [, indent] = /^( *)\w+: *$/.exec(text.slice(lineStart, start)) ?? [];
  if (!last && indent !== undefined && /^[ \t]*(#.*)?(\r?\n|$)/.test(text.slice(node.range[1]))) {
    const [at, piece] = below(node.range[1], indent.length + 2);
    return text.slice(0, start).trimEnd() + text.slice(node.range[1], at) + piece + text.slice(at);
  }
  const member = (key === undefined ? '' : `${scalarText(key, true)}: `) + flowText(value);
  const at = last ? endOf(text, ('key' in last ? (last.value ?? last.key) : last) as ParsedNode) : start + 1;
  return splice(at, at, last ? `, ${member}` : member);
}
