// From files to the tests that will run, each with its server and variables. Nothing is started.
import { messageOf } from '@shared/format';
import type { ExactObject, ExactValue } from '@shared/json/exact';
import type { JsonPath } from '@shared/json/text';
import type { ServerConfig } from '@shared/server-config';
import { TEST_FILE_EXTENSION, type TestFileProblem } from '@shared/test-results';
import { valueIn } from '../../connect/config/variables';
import { findTestFiles, readTestText } from './files';
import { namesTarget, serverFromEntries } from './server';
import { parseTestFile, type Test, type TestFile, type TestStep } from './test-file';
import { TestFileError } from './test-file-error';
import { fill, type Lookup, VariableError } from './variables';

export interface PlanOptions {
  /** In place of each file's own. */
  server?: ServerConfig;
  environment?: string;
  /** Only tests whose name holds this, in any case. */
  grep?: string;
  /** Only tests that this keeps. */
  only?(file: string, test: Test): boolean;
  env?: Record<string, string | undefined>;
}

export interface PlannedTest extends Test {
  file: string;
  server: ServerConfig;
  /** Those of `vars` and of the environment that the file uses. */
  variables: Map<string, ExactValue>;
}

/** `targets` are files and folders. Throws a `TestFileError` with the problems of all of them, or if no test is left. */
export async function planTests(targets: string[], options: PlanOptions = {}): Promise<PlannedTest[]> {
  const problems: TestFileProblem[] = [];
  const tests: PlannedTest[] = [];
  for (const target of targets)
    if ((await findTestFiles([target])).length === 0)
      problems.push({
        file: target,
        message: `There is no test: no file in it is named *${TEST_FILE_EXTENSION}.`,
      });
  for (const path of await findTestFiles(targets)) {
    try {
      tests.push(...planFile(parseTestFile(await readTestText(path), path), options));
    } catch (error) {
      if (!(error instanceof TestFileError)) throw error;
      problems.push(...error.problems);
    }
  }
  if (problems.length === 0 && tests.length === 0)
    problems.push({
      message: options.grep
        ? `There is no test with "${options.grep}" in its name.`
        : 'There is no test to run.',
    });
  if (problems.length > 0) throw new TestFileError(problems);
  return tests;
}

export function planFile(file: TestFile, options: PlanOptions = {}): PlannedTest[] {
  const { grep = '', only } = options;
  const chosen = file.tests.filter(
    (test) => test.name.toLowerCase().includes(grep.toLowerCase()) && (only?.(file.path, test) ?? true),
  );
  if (chosen.length === 0) return [];
  const planner = new Planner(file, options);
  const server = options.server ?? planner.server();
  for (const test of chosen) planner.checkVariables([...test.steps, ...test.cleanup]);
  if (!server || planner.problems.length > 0) throw new TestFileError(planner.problems);
  return chosen.map((test) => ({ ...test, file: file.path, server, variables: planner.variables }));
}

class Planner {
  readonly problems: TestFileProblem[] = [];
  readonly variables = new Map<string, ExactValue>();
  /** The file's top, then the chosen environment. */
  private readonly layers: JsonPath[] = [[]];
  private readonly resolving = new Set<string>();

  constructor(
    private readonly file: TestFile,
    private readonly options: PlanOptions,
  ) {
    const { environment } = options;
    if (environment === undefined) return;
    if (file.environments.includes(environment)) this.layers.push(['environments', environment]);
    else
      this.report(
        ['environments'],
        `There is no environment "${environment}". This file has: ${file.environments.join(', ') || 'none'}.`,
      );
  }

  /** An environment's server that has a command or URL replaces the file's, so no credential goes to another host. */
  server(): ServerConfig | undefined {
    const { file } = this;
    const written = this.layers.map((layer) => [...layer, 'server']).filter((at) => file.valueAt(at));
    const first = written.findLastIndex((at) => namesTarget(file.valueAt(at) as ExactObject));
    if (first === -1)
      return this.report(
        ['server'],
        'There is no server: give "server" a command or a url, or name one on the command line.',
      );
    const used = written.slice(first);
    for (const at of used) this.check(at, this.lookup);
    if (this.problems.length > 0) return undefined;
    try {
      return serverFromEntries(
        used.map((at) => fill(file.valueAt(at) ?? null, this.lookup) as ExactObject),
        file.path,
      );
    } catch (error) {
      return this.report(used.at(-1) ?? [], messageOf(error));
    }
  }

  checkVariables(steps: TestStep[]): void {
    const saved = new Set<string>();
    for (const step of steps) {
      this.check(step.at, (name) => (saved.has(name) ? null : this.lookup(name)));
      for (const { name } of step.save) saved.add(name);
    }
  }

  /** In its own value a name is the environment's, so `TOKEN: ${TOKEN:-none}` works. */
  private readonly lookup: Lookup = (name) => {
    const { file, variables, resolving } = this;
    if (variables.has(name)) return variables.get(name);
    const at = this.layers
      .map((layer) => [...layer, 'vars', name])
      .findLast((each) => file.valueAt(each) !== undefined);
    let value: ExactValue | undefined = valueIn(this.options.env ?? process.env, name);
    if (at && !resolving.has(name)) {
      resolving.add(name);
      value = this.check(at, this.lookup) ? fill(file.valueAt(at) ?? null, this.lookup) : null;
      resolving.delete(name);
    }
    if (value !== undefined && !resolving.has(name)) variables.set(name, value);
    return value;
  };

  /** Reports each text in and below a place, keys included, that cannot be filled. */
  private check(at: JsonPath, lookup: Lookup, value = this.file.valueAt(at)): boolean {
    const before = this.problems.length;
    for (const text of [at.at(-1), value]) {
      try {
        if (typeof text === 'string') fill(text, lookup);
      } catch (error) {
        if (!(error instanceof VariableError)) throw error;
        this.report(at, error.message);
      }
    }
    if (Array.isArray(value) || value instanceof Map)
      for (const [key, item] of value.entries()) this.check([...at, key], lookup, item);
    return this.problems.length === before;
  }

  private report(at: JsonPath, message: string): undefined {
    this.problems.push({ file: this.file.path, line: this.file.lineOf(at), message });
  }
}
