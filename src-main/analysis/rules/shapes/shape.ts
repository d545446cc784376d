// The SDK's schemas know one protocol version, fill in missing fields and copy each value. These only look.
import type { JsonPath } from '@shared/json/text';
import { isObject } from '@shared/json/values';
import { quote } from '../rule';

export interface Inspection {
  protocolVersion: string;
  /** Where the walk is. It changes, so copy it. */
  path: JsonPath;
  /** `mild` is for what a later protocol version allows, or hosts tolerate. `rule` is set for a fault that has a rule of its own. */
  fault(problem: string, mild?: boolean, rule?: string): void;
  /** Given each string that should be base64. */
  base64?(text: string): void;
}

export type Shape = (value: unknown, inspection: Inspection) => void;

export function at(step: string | number, shape: Shape, value: unknown, inspection: Inspection): void {
  inspection.path.push(step);
  shape(value, inspection);
  inspection.path.pop();
}

export function satisfying(wanted: string, test: (value: unknown) => boolean): Shape {
  return (value, { fault }) => {
    if (!test(value))
      fault(
        value === undefined
          ? `is missing (it has to be ${wanted})`
          : `is ${quote(value)}, but has to be ${wanted}`,
      );
  };
}

export const anything = satisfying('some value', (value) => value !== undefined);
export const string = satisfying('a string', (value) => typeof value === 'string');
export const number = satisfying('a number', (value) => typeof value === 'number');
export const integer = satisfying('an integer', Number.isInteger);
export const boolean = satisfying('true or false', (value) => typeof value === 'boolean');
export const anyObject = satisfying('an object', isObject);
const anyArray = satisfying('an array', Array.isArray);
export const token = satisfying(
  'a string or an integer',
  (value) => typeof value === 'string' || Number.isInteger(value),
);
export const share = satisfying(
  'a number from 0 to 1',
  (value) => typeof value === 'number' && value >= 0 && value <= 1,
);

export const base64: Shape = (value, inspection) =>
  typeof value === 'string' ? inspection.base64?.(value) : string(value, inspection);

export function oneOf(...choices: readonly string[]): Shape {
  const wanted = choices.map((choice) => `"${choice}"`).join(', ');
  return satisfying(choices.length > 1 ? `one of ${wanted}` : wanted, (value) =>
    choices.includes(value as string),
  );
}

export function arrayOf(item: Shape): Shape {
  return (value, inspection) =>
    Array.isArray(value)
      ? value.forEach((member, position) => at(position, item, member, inspection))
      : anyArray(value, inspection);
}

export function mapOf(member: Shape): Shape {
  return (value, inspection) => {
    if (!isObject(value)) return anyObject(value, inspection);
    for (const key of Object.keys(value)) at(key, member, value[key], inspection);
  };
}

/** For an object. What is none is reported once. */
export function allOf(first: Shape, second: Shape): Shape {
  return (value, inspection) => {
    first(value, inspection);
    if (isObject(value)) second(value, inspection);
  };
}

export type Fields = Record<string, Shape>;

/** Fields that are not named may be anything. */
export function object(required: Fields, optional: Fields = {}): Shape {
  const needed = Object.keys(required);
  const shapes = new Map(Object.entries({ ...optional, ...required }));
  return (value, inspection) => {
    if (!isObject(value)) return anyObject(value, inspection);
    // A schema has a few of its dozens of keywords, so the value's keys lead.
    for (const key in value) {
      const shape = shapes.get(key);
      if (shape) at(key, shape, value[key], inspection);
    }
    for (const key of needed) if (!(key in value)) at(key, required[key] as Shape, undefined, inspection);
  };
}

/** Objects that one field tells apart. */
export function tagged(field: string, variants: Fields): Shape {
  const shapes = new Map<unknown, Shape>(Object.entries(variants));
  const unknown = object({ [field]: oneOf(...Object.keys(variants)) });
  return (value, inspection) => ((isObject(value) && shapes.get(value[field])) || unknown)(value, inspection);
}

export function chosen(choose: (value: unknown, protocolVersion: string) => Shape): Shape {
  return (value, inspection) => choose(value, inspection.protocolVersion)(value, inspection);
}

/** Something that came with a protocol version. */
export function since(protocolVersion: string, shape: Shape): Shape {
  return (value, inspection) => {
    if (inspection.protocolVersion < protocolVersion)
      inspection.fault(`is of a kind that came only with ${protocolVersion}`, true);
    shape(value, inspection);
  };
}
