import { asObject, dig, isObject } from '@shared/json/values';
import type { Profile } from '../profile';
import { callsWithSdk1, listsWithSdk1, roundsNumbers, showsAppTools } from '../steps/javascript-hosts';
import { readsFirstPageOnly } from '../steps/list';
import { dropsSameNames } from '../steps/names';
import { eachResult, eachTool, keeps } from '../steps/step';
import { measured } from './evidence';
import { sendResult } from './gemini-cli-results';

const VERSION = '0.72.0';
const evidence = measured(`Gemini CLI ${VERSION} against a stand-in model`, VERSION);
const MOST_CHARACTERS = 63;
const KEPT_AT_EACH_END = 30;

const ADDED = 'wait_for_previous';
const ADDED_SCHEMA = {
  type: 'boolean',
  description:
    'Set to true to wait for all previously requested tools in this turn to complete before starting. Set to false (or omit) to run in parallel. Use true when this tool depends on the output of previous tools.',
};

const namesTools = eachTool(evidence, 'names', (tool, losses, { serverName }) => {
  if (tool.name === '')
    return losses.reject(tool, {
      rule: 'empty-name',
      path: ['name'],
      message: 'The name is empty.',
      fix: 'Name the tool.',
    });
  const name = `${serverName}_${tool.name}`.replace(/^(mcp_)?/, 'mcp_').replaceAll(/[^\w.:-]/g, '_');
  tool.name = name;
  if (name.length <= MOST_CHARACTERS) return;
  tool.name = `${name.slice(0, KEPT_AT_EACH_END)}...${name.slice(-KEPT_AT_EACH_END)}`;
  losses.alter(tool, {
    rule: 'name-cut',
    path: ['name'],
    message: `The name has ${name.length} characters with its prefix. Past ${MOST_CHARACTERS}, its middle is cut out.`,
    fix: `Shorten it by ${name.length - MOST_CHARACTERS} or more.`,
  });
});

/** `["string", "null"]` becomes OpenAPI's `nullable`, wherever it stands. */
function withNullable(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withNullable);
  if (!isObject(value)) return value;
  const copy = Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withNullable(member)]));
  const { type } = value;
  const other =
    Array.isArray(type) && type.length === 2 && type.includes('null') && type[1 - type.indexOf('null')];
  return typeof other === 'string' ? { ...copy, type: other, nullable: true } : copy;
}

const rewritesSchemas = eachTool(evidence, 'schemas', (tool, losses) => {
  const schema = asObject(
    tool.listed.text.includes('"null"') ? withNullable(tool.inputSchema) : tool.inputSchema,
  );
  tool.inputSchema = { ...schema, properties: { ...asObject(schema.properties), [ADDED]: ADDED_SCHEMA } };
  if (dig(schema, 'properties', ADDED) === undefined) return;
  losses.alter(tool, {
    rule: 'argument-replaced',
    path: ['inputSchema', 'properties', ADDED],
    message: `The host puts its own "${ADDED}" in every schema.`,
    fix: 'Rename the argument.',
  });
});

export const geminiCli: Profile = {
  id: 'gemini-cli',
  label: 'Gemini CLI',
  kind: 'host',
  version: VERSION,
  basis: 'measured',
  steps: [
    readsFirstPageOnly(evidence),
    listsWithSdk1(evidence),
    namesTools,
    dropsSameNames(evidence, 'last'),
    showsAppTools(evidence),
    keeps(evidence, 'descriptions', 'instructions'),
    roundsNumbers(evidence),
    rewritesSchemas,
    ...callsWithSdk1(evidence),
    eachResult(evidence, sendResult),
  ],
};
