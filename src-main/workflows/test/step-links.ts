// Leads from a recorded call to its step in a test file, so that an assertion can be added there.
import { stringifyExact } from '@shared/json/exact';
import { editableText, replaceText } from './folder';
import type { MadeAssertion } from './making/expectations';
import { addAssertion } from './making/write';
import { parseTestFile, type Test, type TestFile, type TestStep } from './test-file';

export interface StepLink {
  file: string;
  /** Both as they were when the link was made. */
  test: Test;
  step: TestStep;
  /** The file's texts around each assertion that was added, newest last. */
  edits?: [before: string, after: string][];
}

const requestOf = ({ kind, target, args, at }: TestStep): string =>
  stringifyExact([String(at[2]), kind, target, args ?? null]);

const stepsOf = ({ steps, cleanup }: Test): TestStep[] => [...steps, ...cleanup];

/** The file may have been edited. Steps that send the same are told apart only while no step has come or gone. */
function findStep({ tests }: TestFile, { file, test, step }: StepLink): TestStep {
  const named = tests.filter(({ name }) => name === test.name);
  const now = named.length === 1 ? named[0] : named.find((each) => each === tests[Number(step.at[1])]);
  const [before, after] = [stepsOf(test), now ? stepsOf(now) : []];
  const alike = (steps: TestStep[]): TestStep[] =>
    steps.filter((each) => requestOf(each) === requestOf(step));
  const isUnchanged = before.map(requestOf).join() === after.map(requestOf).join();
  const isUnique = alike(before).length === 1 && alike(after).length === 1;
  const found = isUnchanged ? after[before.indexOf(step)] : isUnique && alike(after)[0];
  if (found) return found;
  throw new Error(`"${test.name}" in ${file} has changed. Run it again, and open this step’s frame.`);
}

/** Gives the assertion's line. Throws an Error that says why it cannot be added. */
export async function addToStep(link: StepLink, assertion: MadeAssertion): Promise<number> {
  const { file } = link;
  const before = await editableText(file);
  const { at, expect } = findStep(parseTestFile(before, file), link);
  const earlier = expect.find(({ path }) => path === assertion.path);
  if (earlier && stringifyExact(earlier.expected).includes('${'))
    throw new Error(`Line ${earlier.line} already asserts this value, with a variable.`);
  const place = { test: Number(at[1]), cleanup: at[2] === 'cleanup', step: Number(at[3]) };
  const after = addAssertion(before, place, assertion, file);
  const line = parseTestFile(after, file).lineOf([...at, 'expect', assertion.path]);
  await replaceText(file, before, after);
  (link.edits ??= []).push([before, after]);
  return line;
}

export async function undoInStep({ file, edits = [] }: StepLink): Promise<void> {
  const edit = edits.at(-1);
  if (!edit) throw new Error('There is no assertion to take back.');
  await replaceText(file, edit[1], edit[0]);
  edits.pop();
}
