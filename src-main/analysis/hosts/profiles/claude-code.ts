import { formatCount } from '@shared/format';
import { compareJson } from '@shared/json/compare';
import type { JsonPath } from '@shared/json/text';
import { asObject, isObject, type JsonObject } from '@shared/json/values';
import { declaredDialect } from '../../schema/dialects';
import type { Problem, Profile, Step } from '../profile';
import { misshapenOptional, withoutEssentials } from '../steps/clients';
import { roundsNumbers } from '../steps/javascript-hosts';
import { hidesAppTools } from '../steps/list';
import { dropsSameNames, nameLongerThan, renames } from '../steps/names';
import { invalidAs, refusedArgumentName } from '../steps/refusals';
import { inAnySubschema } from '../steps/schemas';
import { dropsTool, eachResult, eachTool, type ToolCheck } from '../steps/step';
import { cleanInstructions } from './claude-code-instructions';
import { sendResult } from './claude-code-results';
import { flattenRootUnion } from './claude-code-unions';
import { measured } from './evidence';

const VERSION = '2.1.358';
const evidence = measured(`Claude Code ${VERSION} against a stand-in model`, VERSION);
const MOST_CHARACTERS = 4096;

const plain = (name: string): string => name.replaceAll(/[^\w-]/g, '_');

const cleanText = (text: string): string =>
  text
    .normalize('NFKC')
    .replaceAll(/[\p{Cf}\p{Co}\p{Cn}\p{Cs}]/gu, '')
    .normalize('NFKC');

function cleaned(value: unknown): unknown {
  if (typeof value === 'string') return cleanText(value);
  if (Array.isArray(value)) return value.map(cleaned);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [cleanText(key), cleaned(member)]));
}

/** In prose that is harmless. In a key or a value, the model sends back what the server does not know. */
const cleansUnicode = eachTool(evidence, 'descriptions', (tool, losses) => {
  if (!/[^\n\r\t -~]|\\u/.test(tool.listed.text)) return;
  const before = JSON.stringify(tool.inputSchema);
  tool.name = cleanText(tool.name);
  tool.description = cleanText(tool.description);
  tool.inputSchema = cleaned(tool.inputSchema);
  const isProse = (path: JsonPath): boolean =>
    /^(description|title|examples)$/.test(String(path.at(-1))) && path.at(-2) !== 'properties';
  const [change] = compareJson(before, JSON.stringify(tool.inputSchema), isProse);
  if (!change) return;
  losses.alter(tool, {
    rule: 'characters-changed',
    path: ['inputSchema', ...change.path],
    message: 'A key or a value is normalized to NFKC and loses its invisible characters.',
    fix: 'Write it in NFKC, without format or private-use characters.',
  });
});

const withoutNulls = (value: unknown): JsonObject =>
  Object.fromEntries(Object.entries(asObject(value)).filter(([, member]) => member !== null));

const dropsMisshapenTools = eachTool(evidence, 'list', (tool, losses) => {
  if (isObject(tool.inputSchema)) tool.inputSchema = withoutNulls(tool.inputSchema);
  const value = withoutNulls({ ...tool.listed.value, inputSchema: tool.inputSchema });
  const lenient = { ...tool, listed: { ...tool.listed, value } };
  const problem = withoutEssentials(lenient) ?? misshapenOptional(lenient);
  if (problem) losses.reject(tool, { ...problem, message: problem.message.replace('The list', 'The tool') });
});

/** What the meta-schema demands beyond the keywords that `invalidAs` reads. */
const ANNOTATIONS: [keyword: string, wanted: string, test: (value: unknown) => boolean][] = [
  ['$id', 'an address without a fragment', (value) => /^[^#]*#?$/.test(String(value))],
  ['$anchor', 'a name', (value) => /^[A-Za-z_][\w.-]*$/.test(String(value))],
  ['$comment', 'a string', (value) => typeof value === 'string'],
  ['examples', 'an array', Array.isArray],
  ...['deprecated', 'readOnly', 'writeOnly'].map((keyword): (typeof ANNOTATIONS)[number] => [
    keyword,
    'true or false',
    (value) => typeof value === 'boolean',
  ]),
];

const invalidKeyword = invalidAs('https://json-schema.org/draft/2020-12/schema');
const invalidAnnotation = inAnySubschema((schema) => {
  const [keyword, wanted] = ANNOTATIONS.find(([name, , test]) => name in schema && !test(schema[name])) ?? [];
  if (keyword === undefined) return undefined;
  const message = `The schema is not valid: "${keyword}" has to be ${wanted}.`;
  return { rule: 'invalid-schema', path: [keyword], message, fix: 'Make it valid JSON Schema.' };
});

/** A schema that declares an older dialect is not checked. */
const invalidSchema: ToolCheck = (tool) =>
  (declaredDialect(tool.inputSchema) ?? '2020-12') === '2020-12'
    ? (invalidKeyword(tool) ?? invalidAnnotation(tool))
    : undefined;

const cut = (text: string): string =>
  `${text.slice(0, MOST_CHARACTERS).replace(/\p{Surrogate}$/u, '')}… [truncated]`;

const tooLong = (field: 'description' | 'instructions', { length }: string): Problem => ({
  rule: `${field}-cut`,
  path: [field],
  message: `Only the first ${formatCount(MOST_CHARACTERS)} of ${formatCount(length)} characters of the ${field} are sent.`,
  fix: 'Shorten the text, and put what matters most first.',
});

const cutsDescriptions = eachTool(evidence, 'descriptions', (tool, losses) => {
  if (tool.description.length <= MOST_CHARACTERS) return;
  losses.alter(tool, tooLong('description', tool.description));
  tool.description = cut(tool.description);
});

const cutsInstructions: Step = {
  aspects: ['instructions'],
  evidence,
  apply(draft, losses) {
    const text = draft.instructions ?? '';
    if (text.length > MOST_CHARACTERS) losses.alter(draft, tooLong('instructions', text));
    draft.instructions = cleanInstructions(text.length > MOST_CHARACTERS ? cut(text) : text) || null;
  },
};

export const claudeCode: Profile = {
  id: 'claude-code',
  label: 'Claude Code',
  kind: 'host',
  version: VERSION,
  basis: 'measured',
  steps: [
    dropsMisshapenTools,
    hidesAppTools(evidence),
    cleansUnicode,
    roundsNumbers(evidence),
    eachTool(evidence, 'schemas', flattenRootUnion),
    dropsTool(evidence, 'schemas', (tool) => refusedArgumentName(tool) ?? invalidSchema(tool)),
    renames(evidence, (name, server) => `mcp__${plain(server)}__${plain(name)}`),
    dropsTool(evidence, 'names', nameLongerThan(128)),
    dropsSameNames(evidence, 'first'),
    cutsDescriptions,
    cutsInstructions,
    eachResult(evidence, sendResult),
  ],
};
