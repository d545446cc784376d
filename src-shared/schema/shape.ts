// What a form needs to know of a JSON Schema: references followed, `allOf` merged and unions laid flat.
import type { ExactObject, ExactValue } from '../json/exact';

export type Kind =
  | 'string'
  | 'number'
  | 'integer'
  | 'boolean'
  | 'choice'
  | 'object'
  | 'array'
  | 'union'
  /** Anything that only a JSON editor can fill. */
  | 'any';

/** A child's shape is worked out on first use, so a recursive schema costs only as much as is looked at. */
export type Slot = () => Shape;

export interface Choice {
  value: ExactValue;
  title?: string;
}

export interface Shape {
  kind: Kind;
  nullable: boolean;
  /** The schema's plain keywords (`description`, `default`, `minimum`...); the outermost of each counts. */
  keywords: ExactObject;
  /** A branch's own title, as against the union's. */
  branchTitle?: string;
  choices: Choice[];
  branches: Shape[];
  properties: Map<string, Slot>;
  required: Set<string>;
  /** The positions of a tuple. */
  prefix: Slot[];
  /** The further keys of an object or items of an array, if the schema invites any. */
  rest?: Slot;
}

export const ANY: Shape = {
  kind: 'any',
  nullable: false,
  keywords: new Map(),
  choices: [],
  branches: [],
  properties: new Map(),
  required: new Set(),
  prefix: [],
};

export function childShape(shape: Shape, key: string | number): Shape {
  const slot = typeof key === 'number' ? shape.prefix[key] : shape.properties.get(key);
  return (slot ?? shape.rest)?.() ?? ANY;
}

/** As `childShape`, from the first branch of a union that says anything of it. */
export function memberShape(shape: Shape, key: string | number): Shape {
  const shapes = branchesOf(shape).map((branch) => childShape(branch, key));
  return shapes.find(({ kind }) => kind !== 'any') ?? ANY;
}

export function branchesOf(shape: Shape): Shape[] {
  return shape.kind === 'union' ? shape.branches : [shape];
}

export function textKeyword(shape: Pick<Shape, 'keywords'>, keyword: string): string | undefined {
  const value = shape.keywords.get(keyword);
  return typeof value === 'string' ? value : undefined;
}

/** The one value that a `const` allows. */
export function constantOf(shape: Shape): ExactValue | undefined {
  return shape.kind === 'choice' && shape.choices.length === 1 ? shape.choices[0]?.value : undefined;
}
