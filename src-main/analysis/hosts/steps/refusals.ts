// What model APIs refuse in a tool or a result.
import type { Evidence } from '@shared/host-report';
import type { JsonPath } from '@shared/json/text';
import { asArray, asObject, dig, textsIn } from '@shared/json/values';
import { NEWEST_LEGACY_VERSION } from '@shared/protocol-versions';
import { unicodeEscape } from '@shared/visible';
import { inspectSchema } from '../../rules/shapes/json-schema';
import { eachString } from '../../rules/strings';
import type { Problem, Step } from '../profile';
import { inAnySubschema } from './schemas';
import { eachResult, type ToolCheck } from './step';

export const rootIsNoObject: ToolCheck = ({ inputSchema }) =>
  dig(inputSchema, 'type') === 'object'
    ? undefined
    : {
        rule: 'root-type',
        path: ['inputSchema', 'type'],
        message: 'The schema does not have "type": "object" at its root.',
        fix: 'Add "type": "object", with the arguments under "properties".',
      };

export const rootWithoutProperties: ToolCheck = ({ inputSchema }) =>
  dig(inputSchema, 'type') !== 'object' || dig(inputSchema, 'properties') !== undefined
    ? undefined
    : {
        rule: 'no-properties',
        path: ['inputSchema'],
        message: 'The schema has no "properties".',
        fix: 'Add "properties": {} to a tool without arguments.',
      };

/** Only the arguments themselves are held to it, and not what is nested in them. */
export const refusedArgumentName: ToolCheck = ({ inputSchema }) => {
  const key = Object.keys(asObject(dig(inputSchema, 'properties'))).find(
    (name) => !/^[\w.-]{1,64}$/.test(name),
  );
  if (key === undefined) return undefined;
  return {
    rule: 'property-key',
    path: ['inputSchema', 'properties', key],
    message: `The argument name ${JSON.stringify(key)} is not 1 to 64 letters, digits, "_", "." and "-".`,
    fix: 'Rename the argument, and map it back inside the server.',
  };
};

/** Against one dialect, whatever the schema declares. A reference that leads nowhere breaks no meta-schema. */
export const invalidAs =
  ($schema: string): ToolCheck =>
  ({ inputSchema }) => {
    const path: JsonPath = ['inputSchema'];
    let found: Problem | undefined;
    const fault = (problem: string): void => {
      if (problem.startsWith('points to')) return;
      found ??= {
        rule: 'invalid-schema',
        path: [...path],
        message: `The schema is not valid: "${path.at(-1)}" ${problem}.`,
        fix: 'Make it valid JSON Schema.',
      };
    };
    inspectSchema(
      { ...asObject(inputSchema), $schema },
      { protocolVersion: NEWEST_LEGACY_VERSION, path, fault },
    );
    return found;
  };

export const enumOfNonStrings: ToolCheck = inAnySubschema((schema) =>
  asArray(schema.enum).some((value) => typeof value === 'number' || typeof value === 'boolean')
    ? {
        rule: 'enum-of-non-strings',
        path: ['enum'],
        message: 'An enum has values that are not strings.',
        fix: 'Make the values strings, or remove "enum" and list them in the description.',
      }
    : undefined,
);

export const undefinedRequired: ToolCheck = inAnySubschema(({ type, required, properties }) => {
  const name = textsIn(required).find((each) => dig(properties, each) === undefined);
  if (type !== 'object' || name === undefined) return undefined;
  return {
    rule: 'undefined-required',
    path: ['required'],
    message: `${JSON.stringify(name)} is required, but is not in "properties".`,
    fix: 'Describe it under "properties", or take it out of "required".',
  };
});

export const emptyDescription: ToolCheck = ({ listed }) =>
  listed.value.description === ''
    ? {
        rule: 'empty-description',
        path: ['description'],
        message: 'The description is an empty string.',
        fix: 'Say what the tool does, and when to use it.',
      }
    : undefined;

/** `text` is the JSON that `value` was read from. In UTF-8 a surrogate can only be an escape there. */
export function loneSurrogateIn({ value, text }: { value: unknown; text: string }): Problem | undefined {
  if (!/\\u[dD][89a-fA-F]/.test(text)) return undefined;
  const path: JsonPath = [];
  let found: Problem | undefined;
  eachString(value, path, (string) => {
    const [half] = /\p{Surrogate}/u.exec(string) ?? [];
    if (half === undefined) return false;
    found = {
      rule: 'lone-surrogate',
      path: [...path],
      message: `A string has half of a character, ${unicodeEscape(half)}, so the whole message cannot be parsed.`,
      fix: 'Cut text between characters, not between UTF-16 code units. In JavaScript, toWellFormed() repairs it.',
    };
    return true;
  });
  return found;
}

export const refusesLoneSurrogates = (evidence: Evidence): Step =>
  eachResult(evidence, (result, losses) => {
    const problem = loneSurrogateIn(result.recorded);
    if (!problem) return;
    losses.reject(result, problem);
    result.seen = null;
  });
