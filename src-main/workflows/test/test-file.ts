// Reads a test file, and finds every mistake that shows without its variables' values.
import { messageOf } from '@shared/format';
import { type ExactObject, type ExactValue, stringifyExact } from '@shared/json/exact';
import { parsePath } from '@shared/json/path';
import type { JsonPath } from '@shared/json/text';
import { dig } from '@shared/json/values';
import type { TestFileProblem } from '@shared/test-results';
import type { z } from 'zod';
import { readExactYaml } from '../../platform/exact-yaml';
import { schemaProblems } from './assertion-schema';
import {
  DURATION,
  STEP_KINDS,
  type StepDefinition,
  type StepKind,
  TEST_FILE_VERSION,
  testFileDefinition,
} from './definition';
import { inFile, TestFileError } from './test-file-error';
import { fillPath, fillPattern } from './variables';

/** Values still hold their variables. */
export interface Assertion {
  line: number;
  path: string;
  /** A mapping is a schema. */
  expected: ExactValue;
}

export interface Save {
  line: number;
  name: string;
  path: string;
  pattern?: string;
  type?: 'string' | 'number';
}

export interface TestStep {
  line: number;
  kind: StepKind;
  /** The tool, URI, prompt, list, method or frame. */
  target: ExactValue;
  args?: ExactValue;
  answers: ExactValue[];
  error: boolean | 'allowed';
  expect: Assertion[];
  within?: { line: number; text: string; milliseconds: number };
  save: Save[];
  /** Where it is in the file, for `lineOf`. */
  at: JsonPath;
}

export interface Test {
  line: number;
  name: string;
  steps: TestStep[];
  cleanup: TestStep[];
}

export interface TestFile {
  path: string;
  tests: Test[];
  environments: string[];
  valueAt(path: JsonPath): ExactValue | undefined;
  lineOf(path: JsonPath): number;
}

type Report = (path: JsonPath, message: string) => void;

const MILLISECONDS: Record<string, number> = { ms: 1, s: 1000, min: 60_000 };
const KINDS: Record<string, string> = {
  object: 'a mapping',
  record: 'a mapping',
  array: 'a list',
  string: 'text',
};
export const METHOD = /^[A-Za-z][\w/.-]*$/;

/** Throws a `TestFileError`. `path` is only noted. */
export function parseTestFile(text: string, path: string): TestFile {
  if (text.trim() === '') throw new TestFileError([{ file: path, line: 1, message: 'The file is empty.' }]);
  const { value, lineOf } = inFile(path, () => readExactYaml(text.replace(/^\uFEFF/, '')));
  const problems: TestFileProblem[] = [];
  const report: Report = (at, message) => problems.push({ file: path, line: lineOf(at), message });
  const valueAt = (at: JsonPath): ExactValue | undefined =>
    at.reduce<ExactValue | undefined>(
      (holder, key) =>
        holder instanceof Map
          ? holder.get(String(key))
          : Array.isArray(holder)
            ? holder[Number(key)]
            : undefined,
      value,
    );

  const plain: unknown = JSON.parse(stringifyExact(value));
  const version = dig(plain, 'version');
  const { data, error } = testFileDefinition.safeParse(plain, { error: wordsFor });
  if (typeof version === 'number' && version > TEST_FILE_VERSION)
    report(
      ['version'],
      `Version ${version} needs a newer Wirelens. This one reads version ${TEST_FILE_VERSION}.`,
    );
  else for (const issue of error?.issues ?? []) reportIssue(issue, report);

  const file: TestFile = {
    path,
    tests: [],
    environments: Object.keys(data?.environments ?? {}),
    valueAt,
    lineOf,
  };
  file.tests = (data?.tests ?? []).map(({ name, steps, cleanup = [] }, position) => {
    const read = (part: string, written: StepDefinition[]): TestStep[] =>
      written.map((step, index) => readStep(file, step, ['tests', position, part, index], report));
    return {
      line: lineOf(['tests', position]),
      name,
      steps: read('steps', steps),
      cleanup: read('cleanup', cleanup),
    };
  });
  if (problems.length > 0)
    throw new TestFileError(problems.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0)));
  return file;
}

function wordsFor(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is missing';
  if (issue.code === 'invalid_type') return `must be ${KINDS[issue.expected] ?? `a ${issue.expected}`}`;
  if (issue.code === 'invalid_value') {
    const isQuoted = issue.values.map(String).includes(issue.input as string);
    return `must be ${issue.values.join(' or ')}${isQuoted ? ', without quotes' : ''}`;
  }
  if (issue.code === 'invalid_key') return 'is no name for a variable: use letters, digits and _';
  if (issue.code !== 'unrecognized_keys') return undefined;
  return `The keys here: ${Object.keys((issue.inst as z.ZodObject).shape).join(', ')}`;
}

function reportIssue(issue: z.core.$ZodIssue, report: Report): void {
  const path = issue.path as JsonPath;
  const key = path.findLast((each) => typeof each === 'string');
  const subject = key === undefined ? 'The file' : key === path.at(-1) ? `"${key}"` : `An item of "${key}"`;
  if (issue.code !== 'unrecognized_keys') report(path, `${subject} ${issue.message}.`);
  else
    for (const unknown of issue.keys)
      report([...path, unknown], `Unknown key "${unknown}". ${issue.message}.`);
}

function readStep(
  { valueAt, lineOf }: TestFile,
  written: StepDefinition,
  at: JsonPath,
  report: Report,
): TestStep {
  const kinds = STEP_KINDS.filter((each) => written[each] !== undefined);
  const [kind = 'call'] = kinds;
  if (kinds.length !== 1) report(at, `A step has exactly one of ${STEP_KINDS.join(', ')}.`);
  const isFrame = kind === 'send' && !(typeof written.send === 'string' && METHOD.test(written.send));
  if (written.args !== undefined && (kind === 'read' || kind === 'list' || isFrame))
    report([...at, 'args'], `${isFrame ? 'A whole frame' : `"${kind}"`} takes no "args".`);

  const checked = (where: JsonPath, what: string, attempt: () => unknown): void => {
    try {
      attempt();
    } catch (error) {
      report(where, `${what}: ${messageOf(error).replace(/\.$/, '')}.`);
    }
  };
  const checkPath = (where: JsonPath, path: string): void =>
    checked(where, `${path} is not a path`, () => parsePath(fillPath(path, () => '0')));

  const expect = [...((valueAt([...at, 'expect']) ?? []) as ExactObject)].map(([path, expected]) => {
    const where = [...at, 'expect', path];
    checkPath(where, path);
    for (const problem of expected instanceof Map ? schemaProblems(expected) : [])
      report([...where, ...problem.path], problem.message);
    return { line: lineOf(where), path, expected };
  });
  const save = Object.entries(written.save ?? {}).map(([name, source]): Save => {
    const where = [...at, 'save', name];
    const { path, pattern, type }: Omit<Save, 'line' | 'name'> =
      typeof source === 'string' ? { path: source } : source;
    checkPath(where, path);
    if (pattern) checked(where, 'The pattern cannot be used', () => RegExp(fillPattern(pattern, () => '0')));
    return { line: lineOf(where), name, path, pattern, type };
  });
  const [text, amount, unit = ''] = DURATION.exec(written.within ?? '') ?? [];
  const milliseconds = Number(amount) * (MILLISECONDS[unit] ?? 0);
  return {
    line: lineOf(at),
    kind,
    target: valueAt([...at, kind]) ?? '',
    args: valueAt([...at, 'args']),
    answers: [valueAt([...at, 'answer']) ?? []].flat(),
    error: written.error ?? false,
    expect,
    within: text === undefined ? undefined : { line: lineOf([...at, 'within']), text, milliseconds },
    save,
    at,
  };
}
