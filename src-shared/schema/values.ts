// How values and shapes meet: what typing means, which branch a value is of, what a new value starts as.
import { type ExactObject, type ExactValue, RawJson, parseExact, stringifyExact } from '../json/exact';
import { type Shape, branchesOf, childShape, constantOf } from './shape';

const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

/** A number keeps its very digits. Any other text is a string, so that what is shown is what is sent. */
export function numberFromText(text: string): ExactValue {
  return JSON_NUMBER.test(text.trim()) ? new RawJson(text.trim()) : text;
}

/** Undefined for text that is not JSON, or is nested too deeply to read. */
export function tryParseExact(text: string): ExactValue | undefined {
  try {
    return parseExact(text);
  } catch {
    return undefined;
  }
}

export function sameValue(a: ExactValue | undefined, b: ExactValue | undefined): boolean {
  if (typeof a !== 'object' || typeof b !== 'object') return a === b;
  return stringifyExact(a) === stringifyExact(b);
}

/** Text stays text wherever the schema takes it, and where it is nothing else that the schema takes. */
export function typedValue(shape: Shape, text: string): ExactValue {
  const branches = branchesOf(shape);
  if (branches.some((branch) => branch.kind === 'any' || isOfKind(branch, text))) return text;
  const value = tryParseExact(text);
  if (value === null) return shape.nullable ? null : text;
  const fits = (branch: Shape): boolean =>
    value !== undefined &&
    (isOfKind(branch, value) || (branch.kind === 'integer' && value instanceof RawJson));
  return value !== undefined && branches.some(fits) ? value : text;
}

/** Whether the value is of the shape's kind; what is inside it is not looked at. */
export function isOfKind(shape: Shape, value: ExactValue): boolean {
  switch (shape.kind) {
    case 'string':
    case 'boolean':
      return typeof value === shape.kind;
    case 'integer':
    case 'number':
      return value instanceof RawJson;
    case 'choice':
      return shape.choices.some((choice) => sameValue(choice.value, value));
    case 'object':
      return value instanceof Map;
    case 'array':
      return Array.isArray(value);
    default:
      return true;
  }
}

function likeness(branch: Shape, value: ExactValue): number {
  if (!isOfKind(branch, value)) return -Infinity;
  if (branch.kind === 'any') return -1e9;
  if (branch.kind === 'choice') return 1;
  if (!(value instanceof Map)) return 0;
  let score = -[...branch.required].filter((key) => !value.has(key)).length / 1000;
  for (const [key, member] of value) {
    const property = branch.properties.get(key)?.();
    if (property?.kind === 'choice' && member !== null && !isOfKind(property, member)) score -= 1000;
    else if (property) score += 1;
  }
  return score;
}

/** The position of the branch that the value most looks like. */
export function branchFor(union: Shape, value: ExactValue | undefined): number {
  if (value === undefined || value === null) return 0;
  const scores = union.branches.map((branch) => likeness(branch, value));
  return scores.indexOf(Math.max(...scores));
}

/** The properties with only one possible value that an object must have, or that tell it from its siblings. */
export function tagsOf(shape: Shape, optionalToo: boolean): ExactObject {
  const keys = [...(optionalToo ? shape.properties.keys() : shape.required)].slice(0, 50);
  return new Map(
    keys.flatMap((key): [string, ExactValue][] => {
      const constant = constantOf(childShape(shape, key));
      return constant === undefined ? [] : [[key, constant]];
    }),
  );
}

/** What a value starts as when the user adds one. A number starts as no text, not as a zero nobody typed. */
export function blankValue(shape: Shape): ExactValue {
  switch (shape.kind) {
    case 'boolean':
      return false;
    case 'choice':
      return shape.choices[0]?.value ?? null;
    case 'object':
      return tagsOf(shape, false);
    case 'array':
      return [];
    case 'union':
      return valueForBranch(shape.branches[0] as Shape, undefined);
    default:
      return '';
  }
}

/** The value after a switch of branch: that branch's tags, and of the old value only what the branch can hold. */
export function valueForBranch(branch: Shape, previous: ExactValue | undefined): ExactValue {
  if (branch.kind === 'object') {
    const kept = previous instanceof Map ? [...previous].filter(([key]) => branch.properties.has(key)) : [];
    const tags = tagsOf(branch, true);
    return new Map([...tags, ...kept.filter(([key]) => !tags.has(key))]);
  }
  if (branch.kind === 'string' && previous instanceof RawJson) return previous.text;
  if ((branch.kind === 'number' || branch.kind === 'integer') && typeof previous === 'string')
    return numberFromText(previous);
  return previous !== undefined && previous !== null && isOfKind(branch, previous)
    ? previous
    : blankValue(branch);
}

/** A copy with one member set, or taken out. The others keep their order. */
export function withMember(object: ExactObject, key: string, value: ExactValue | undefined): ExactObject {
  const copy = new Map(object);
  if (value === undefined) copy.delete(key);
  else copy.set(key, value);
  return copy;
}
