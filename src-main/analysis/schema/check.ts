import type { Problem, Validation } from '@shared/api/schemas';
import { messageOf } from '@shared/format';
import { MissingRefError } from 'ajv';
import { compile, type CompileOptions, type Validator } from './compile';
import { declaredDialect, isDraft } from './dialects';
import { ExactNumbers } from './exact-numbers';
import { problemOf } from './messages';
import { reduceUnions } from './unions';

export interface ValidationOptions {
  /** By default a `format` mismatch is a problem. By dialect, it is only a warning from 2019-09 on. */
  formats?: 'assert' | 'by-dialect';
  /** A schema with an unknown keyword or format cannot be used, so a typo in it cannot pass. */
  strict?: boolean;
}

interface Compiled {
  validator: Validator;
  numbers: ExactNumbers;
  draft: boolean;
}

const MAX_PROBLEMS = 100;
const MAX_CACHED = 32;
const cache = new Map<string, Compiled>();

function compiled(schemaText: string, options: CompileOptions): Compiled {
  const key = `${options.assertFormats} ${options.strict} ${schemaText}`;
  const known = cache.get(key);
  if (known) return known;
  const numbers = new ExactNumbers();
  const schema = numbers.parse(schemaText);
  const fresh = { validator: compile(schema, options), numbers, draft: isDraft(declaredDialect(schema)) };
  if (cache.size >= MAX_CACHED) cache.clear();
  cache.set(key, fresh);
  return fresh;
}

function whyUnusable(error: unknown): string {
  if (error instanceof MissingRefError)
    return `The schema refers to ${error.missingRef.replace(/^wirelens:schema/, '')}, which is not in it. References are never fetched.`;
  if (error instanceof RangeError)
    return 'The schema refers to itself without end, or the nesting is too deep.';
  return `The schema cannot be used: ${messageOf(error).replace(/^strict mode: /, '')}`;
}

class NotJson extends Error {}

/** Each problem once, by its text. */
function problemsOf(schema: Compiled, valueText: string): Map<string, Problem> {
  const numbers = new ExactNumbers(schema.numbers);
  let value: unknown;
  try {
    value = numbers.parse(valueText);
  } catch (error) {
    throw new NotJson(`is not JSON: ${messageOf(error)}`);
  }
  const checker = schema.validator(numbers);
  const problems = reduceUnions(checker(value), checker)
    .slice(0, MAX_PROBLEMS)
    .map((error) => problemOf(error, value, numbers));
  return new Map(problems.map((problem) => [JSON.stringify(problem), problem]));
}

/**
 * Validates JSON text, with numbers exact to the digit. A value is valid only if there is no problem and
 * `unchecked` is not set. May never return for a hostile schema: outside the worker, use `validate`.
 */
export function check(
  schemaText: string,
  valueText: string,
  { formats = 'assert', strict = false }: ValidationOptions = {},
): Validation {
  try {
    const asserting = compiled(schemaText, { assertFormats: true, strict });
    const asserted = problemsOf(asserting, valueText);
    if (formats === 'assert' || asserting.draft || !schemaText.includes('"format"'))
      return { problems: [...asserted.values()] };
    // A second run, since a format may decide which branch of a union fits.
    const problems = problemsOf(compiled(schemaText, { assertFormats: false, strict }), valueText);
    const warnings = [...asserted].flatMap(([key, problem]) => (problems.has(key) ? [] : problem));
    return { problems: [...problems.values()], ...(warnings.length > 0 && { warnings }) };
  } catch (error) {
    if (error instanceof NotJson) return { problems: [{ path: [], message: error.message }] };
    return { problems: [], unchecked: whyUnusable(error) };
  }
}
