// generateContent, with each schema in a declaration's `parameters`. It has no field for `$schema` or
// `additionalProperties` either, but those can be taken out with no loss, and are left to the caller.
import type { Profile } from '../profile';
import { limitsToolCount } from '../steps/list';
import { nameLongerThan, nameWith } from '../steps/names';
import { enumOfNonStrings, undefinedRequired } from '../steps/refusals';
import { arrayWithoutItems, inAnySubschema } from '../steps/schemas';
import { dropsAllTools, type ToolCheck } from '../steps/step';
import { read, reported } from './evidence';

const REFERENCE = read('Google’s reference for Tool and FunctionDeclaration');
const SCHEMA = read('googleapis/python-genai, Schema in types.py', '00121d56');

const REPLACEMENTS = {
  $ref: 'Write the definition in place of the reference.',
  oneOf: 'Use "anyOf".',
  const: 'Use an "enum" of one string.',
};

const EXCLUSIVE_BOUNDS = {
  exclusiveMinimum: 'Use "minimum". In Zod, write min(1) in place of positive() for an integer.',
  exclusiveMaximum: 'Use "maximum".',
};

const unknownKeyword = (fixes: Record<string, string>): ToolCheck =>
  inAnySubschema((schema) => {
    const [keyword, fix] = Object.entries(fixes).find(([name]) => name in schema) ?? [];
    if (!keyword || !fix) return undefined;
    return {
      rule: 'unsupported-keyword',
      path: [keyword],
      message: `"parameters" takes no "${keyword}". A caller that uses "parametersJsonSchema" is not affected.`,
      fix,
    };
  });

const refusedFirstCharacter: ToolCheck = ({ name }) =>
  /^[A-Za-z_]/.test(name)
    ? undefined
    : {
        rule: 'name-character',
        path: ['name'],
        message: 'The name does not start with a letter or "_".',
        fix: 'Start it with a letter.',
      };

export const gemini: Profile = {
  id: 'gemini',
  label: 'Gemini API',
  kind: 'api',
  version: null,
  basis: 'source',
  steps: [
    limitsToolCount(REFERENCE, 512, 'all'),
    dropsAllTools(REFERENCE, 'names', nameWith(/[^\w.:-]/u)),
    dropsAllTools(REFERENCE, 'names', refusedFirstCharacter),
    dropsAllTools(REFERENCE, 'names', nameLongerThan(128)),
    dropsAllTools(reported('router-for-me/CLIProxyAPI#1076', '2026-01-17'), 'schemas', enumOfNonStrings),
    dropsAllTools(reported('google/adk-python#3082', '2025-10-03'), 'schemas', arrayWithoutItems),
    dropsAllTools(reported('google-gemini/gemini-cli#1458', '2025-06-25'), 'schemas', undefinedRequired),
    dropsAllTools(SCHEMA, 'schemas', unknownKeyword(REPLACEMENTS)),
    dropsAllTools(
      reported('pizza-bot-app/pizza-bot#62', '2026-09-07'),
      'schemas',
      unknownKeyword(EXCLUSIVE_BOUNDS),
    ),
  ],
};
