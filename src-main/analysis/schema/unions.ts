// For a value that fits no branch of a union, Ajv lists every fault of every branch. A person wants to hear
// only about the branch that they meant.
import { asArray } from '@shared/json/values';
import type { ErrorObject } from 'ajv';
import type { Checker } from './compile';

/** Errors that only sum up others in the list. */
const SUMMARIES = new Set(['if', 'propertyNames']);

const isChoice = (error: ErrorObject): boolean => error.keyword === 'const' || error.keyword === 'enum';
const isWrongType = (error: ErrorObject): boolean => error.keyword === 'type' && error.instancePath === '';
const isWrongTag = (error: ErrorObject): boolean =>
  isChoice(error) && error.instancePath.lastIndexOf('/') === 0;
export const allowedBy = (error: ErrorObject): unknown[] =>
  error.keyword === 'const' ? [error.params.allowedValue] : asArray(error.params.allowedValues);

export function reduceUnions(errors: ErrorObject[], checker: Checker): ErrorObject[] {
  const reversed: ErrorObject[] = [];
  for (let at = errors.length - 1; at >= 0; at--) {
    const error = errors[at] as ErrorObject;
    if (error.keyword !== 'anyOf' && error.keyword !== 'oneOf') {
      if (!SUMMARIES.has(error.keyword)) reversed.push(error);
      continue;
    }
    // Ajv gives up on a oneOf at the second branch that fits.
    const secondFit = asArray(error.params.passingSchemas)[1] as number | undefined;
    const branches = asArray(error.schema)
      .slice(0, secondFit)
      .map((branch) => checker(error.data, branch));
    // The branches' own errors stand just before the union's.
    at -= branches.flat().length;
    const reduced = branches.map((branch) => reduceUnions(branch, checker));
    const meant = secondFit === undefined ? faultsOfMeantBranch(reduced) : undefined;
    if (!meant) reversed.push(error);
    for (const fault of meant?.toReversed() ?? [])
      reversed.push({ ...fault, instancePath: error.instancePath + fault.instancePath });
  }
  return reversed.toReversed();
}

function faultsOfMeantBranch(branches: ErrorObject[][]): ErrorObject[] | undefined {
  const rightType = branches.filter((faults) => !faults.some(isWrongType));
  if (rightType.length === 0) {
    const wrong = branches.flat().filter(isWrongType);
    return wrong[0] && [{ ...wrong[0], params: { type: wrong.flatMap((error) => error.params.type) } }];
  }
  const refusedChoice = mergeChoices(rightType);
  if (refusedChoice) return [refusedChoice];
  const distance = (faults: ErrorObject[]): number => faults.length + 1000 * faults.filter(isWrongTag).length;
  return rightType.toSorted((a, b) => distance(a) - distance(b))[0];
}

/** One error that lists all the choices, where every branch refuses the same value as none of its own. */
function mergeChoices(branches: ErrorObject[][]): ErrorObject | undefined {
  const first = branches[0]?.find(isChoice);
  if (!first || branches.length < 2) return undefined;
  const alike = branches.flatMap(
    (faults) => faults.find((error) => isChoice(error) && error.instancePath === first.instancePath) ?? [],
  );
  if (alike.length < branches.length) return undefined;
  return { ...first, keyword: 'enum', params: { allowedValues: [...new Set(alike.flatMap(allowedBy))] } };
}
