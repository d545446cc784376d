// Holds a response against a step's `expect`, and takes the values of its `save`.
import { clip, messageOf, plural } from '@shared/format';
import { compareJson } from '@shared/json/compare';
import { type ExactValue, parseExact, RawJson, stringifyExact } from '@shared/json/exact';
import { parsePath } from '@shared/json/path';
import { compact, textAt } from '@shared/json/text';
import type { TestFailure } from '@shared/test-results';
import { check } from '../../analysis/schema/check';
import { validate } from '../../analysis/schema/validate';
import { JSON_NUMBER } from '../../platform/exact-yaml';
import { fillSchema, tightened } from './assertion-schema';
import type { Assertion, Save } from './test-file';
import { type Found, placesLacking, shortPath, valuesAt } from './values-at';
import { fill, fillPath, fillPattern, type Lookup, textOf } from './variables';

const MOST_SHOWN = 600;
const MOST_PER_ASSERTION = 5;
/** A check with none of these, on a small value, costs less than the trip to the thread that can be killed. */
const MAY_NOT_END = /"(pattern|patternProperties|\$ref)"|"format":(?!"(date|time|date-time|uuid)")/;
const SMALL_VALUE = 10_000;

export const shown = (json: string): string => clip(compact(json.slice(0, 8 * MOST_SHOWN)), MOST_SHOWN);

function locate(response: string, written: string, line: number, lookup: Lookup): Found[] | TestFailure {
  const path = fillPath(written, lookup);
  try {
    const { found, nearest } = valuesAt(response, parsePath(path));
    if (found.length > 0) return found;
    const actual =
      nearest && (nearest.path.length > 0 ? `${shortPath(nearest.path)} is ` : '') + shown(nearest.text);
    return { line, message: `${path} matches nothing`, actual };
  } catch (error) {
    return { line, message: `${path} is not a path: ${messageOf(error)}` };
  }
}

/** It must hold for every value that its path names. */
export async function checkAssertion(
  response: string,
  { line, path, expected }: Assertion,
  lookup: Lookup,
): Promise<TestFailure[]> {
  const schema = expected instanceof Map ? fillSchema(expected, lookup) : undefined;
  const wanted = stringifyExact(schema ?? fill(expected, lookup));
  const found = locate(response, path, line, lookup);
  if (!Array.isArray(found)) return [{ ...found, expected: shown(wanted) }];
  const constant = !schema ? wanted : schema.size === 1 ? textAt(wanted, ['const']) : undefined;
  const schemaText = schema && constant === undefined ? tightened(schema) : '';
  const failures: TestFailure[] = placesLacking(response, parsePath(fillPath(path, lookup)))
    .slice(0, MOST_PER_ASSERTION)
    .map((place) => ({
      line,
      message: `${shortPath(place)} is missing`,
      expected: shown(wanted),
      actual: 'nothing',
    }));
  for (const value of found) {
    const faults =
      constant === undefined ? await violations(value, schemaText, wanted) : differences(value, constant);
    if (
      failures.push(...faults.slice(0, MOST_PER_ASSERTION).map((fault) => ({ ...fault, line }))) >=
      MOST_PER_ASSERTION
    )
      break;
  }
  return failures;
}

type Fault = Omit<TestFailure, 'line'>;

const looksLike = (json: string): string =>
  json
    .normalize()
    .replace(/\p{Zs}/gu, ' ')
    .replace(/\p{Cf}/gu, '');

function differences({ path, text }: Found, wanted: string): Fault[] {
  return compareJson(wanted, text).map(({ path: inner, before, after }) => ({
    message: `${shortPath([...path, ...inner])} ${!before ? 'is not expected' : after ? 'has another value' : 'is missing'}`,
    expected: before ? shown(before) : 'nothing',
    actual: after ? shown(after) : 'nothing',
    advice:
      before && after && looksLike(before) === looksLike(after)
        ? 'They look alike, but differ in how an accent is composed, or in a kind of space or an invisible character.'
        : undefined,
  }));
}

async function violations({ path, text }: Found, schema: string, written: string): Promise<Fault[]> {
  const isQuick = text.length < SMALL_VALUE && !MAY_NOT_END.test(schema);
  const { problems, unchecked } = await (isQuick ? check : validate)(schema, text, { strict: true });
  const expected = shown(written);
  if (unchecked)
    return [{ message: `${shortPath(path)} was not checked. ${unchecked}`, expected, actual: shown(text) }];
  // A failed `contains` also tells why each item is not the one, which is noise.
  const lacking = problems.filter(({ message }) => message.startsWith('must contain'));
  return (lacking.length > 0 ? lacking : problems).map(({ path: inner, message }) => ({
    message: `${shortPath([...path, ...inner])} ${message.replace('at least 1 valid item(s)', 'a matching item')}`,
    expected,
    actual: shown(textAt(text, inner) ?? text),
  }));
}

/** One value, or a failure: a later step may delete what it names, so none is picked from several. */
export function savedValue(
  response: string,
  { line, name, path, pattern, type }: Save,
  lookup: Lookup,
): { value: ExactValue } | { failure: TestFailure } {
  const refuse = (why: string, actual?: string): { failure: TestFailure } => ({
    failure: { line, message: `\${${name}} was not saved: ${why}`, actual },
  });
  const found = locate(response, path, line, lookup);
  if (!Array.isArray(found)) return refuse(found.message, found.actual);
  let values = found.map(({ text }) => parseExact(text));
  if (pattern !== undefined) {
    const expression = new RegExp(fillPattern(pattern, lookup), 'gm');
    const texts = values.flatMap((value) =>
      [...textOf(value).matchAll(expression)].map((match) => match[1] ?? match[0]),
    );
    if (texts.length === 0)
      return refuse(`${path} does not match ${expression.source}`, shown(found[0]?.text ?? ''));
    values = [...new Set(texts)];
  }
  const [value = null] = values;
  if (values.length > 1)
    return refuse(`${path} matches ${plural(values.length, 'value')}`, shown(stringifyExact(values)));
  if (type !== 'number') return { value: type ? textOf(value) : value };
  return JSON_NUMBER.test(textOf(value))
    ? { value: new RawJson(textOf(value)) }
    : refuse('it is not a number', shown(stringifyExact(value)));
}
