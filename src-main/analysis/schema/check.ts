import type { Validation } from '@shared/api/schemas';
import { messageOf } from '@shared/format';
import { MissingRefError } from 'ajv';
import { type Checker, compile } from './compile';
import { problemOf } from './messages';
import { reduceUnions } from './unions';

const MAX_PROBLEMS = 100;
const MAX_CACHED = 32;
const checkers = new Map<string, Checker>();

function checkerFor(schemaText: string): Checker {
  const checker = checkers.get(schemaText) ?? compile(JSON.parse(schemaText));
  if (checkers.size >= MAX_CACHED) checkers.clear();
  checkers.set(schemaText, checker);
  return checker;
}

function whyUnusable(error: unknown): string {
  if (error instanceof MissingRefError)
    return `The schema refers to ${error.missingRef.replace(/^wirelens:schema/, '')}, which is not in it. References are never fetched.`;
  if (error instanceof RangeError)
    return 'The schema refers to itself without end, or the nesting is too deep.';
  return `The schema cannot be used: ${messageOf(error)}`;
}

/** May never return for a hostile schema: outside the worker, use `validate`. */
export function check(schemaText: string, valueText: string): Validation {
  let value: unknown;
  try {
    value = JSON.parse(valueText);
  } catch (error) {
    return { problems: [{ path: [], message: `is not JSON: ${messageOf(error)}` }] };
  }
  try {
    const checker = checkerFor(schemaText);
    const problems = reduceUnions(checker(value), checker)
      .slice(0, MAX_PROBLEMS)
      .map((error) => problemOf(error, value));
    return { problems: [...new Map(problems.map((problem) => [JSON.stringify(problem), problem])).values()] };
  } catch (error) {
    return { problems: [], unchecked: whyUnusable(error) };
  }
}
