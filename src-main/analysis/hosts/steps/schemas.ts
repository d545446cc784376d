// Checks of an input schema, for `dropsTool` and `dropsAllTools`.
import type { JsonPath } from '@shared/json/text';
import { asObject, type JsonObject } from '@shared/json/values';
import { eachSubschema } from '../../schema/subschemas';
import type { Problem } from '../profile';
import type { ToolCheck } from './step';

/** The first subschema for which `check` has a problem. Its `path` starts at that subschema. */
export const inAnySubschema =
  (check: (schema: JsonObject) => Problem | undefined): ToolCheck =>
  ({ inputSchema }) => {
    const path: JsonPath = ['inputSchema'];
    let found: Problem | undefined;
    eachSubschema(inputSchema, path, (schema) => {
      const problem = found ? undefined : check(schema);
      if (problem) found = { ...problem, path: [...path, ...(problem.path ?? [])] };
    });
    return found;
  };

export const hasType = ({ type }: JsonObject, name: string): boolean => [type].flat().includes(name);

export const arrayWithoutItems: ToolCheck = inAnySubschema((schema) =>
  hasType(schema, 'array') && schema.items === undefined
    ? {
        rule: 'array-without-items',
        message: 'An array has no "items".',
        fix: 'Add "items" with the schema of an element.',
      }
    : undefined,
);

export const itemsAsList: ToolCheck = inAnySubschema(({ items }) =>
  Array.isArray(items)
    ? {
        rule: 'items-as-list',
        path: ['items'],
        message: '"items" is a list of schemas, as draft-07 writes a tuple.',
        fix: 'Give "items" one schema, or use an object with a property for each position.',
      }
    : undefined,
);

export const atRoot =
  (...keywords: string[]): ToolCheck =>
  ({ inputSchema }) => {
    const keyword = keywords.find((name) => name in asObject(inputSchema));
    if (keyword === undefined) return undefined;
    return {
      rule: 'root-union',
      path: ['inputSchema', keyword],
      message: `The schema has "${keyword}" at its root.`,
      fix: 'List every argument under "properties", or split the tool into one for each alternative.',
    };
  };
