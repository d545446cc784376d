// Copilot Chat. With a GPT-4 model it also removes constraints, and with Claude or Gemini it rewrites tuples or null.
import { asObject } from '@shared/json/values';
import type { Profile } from '../profile';
import { hidesAppTools, limitsToolCount } from '../steps/list';
import { renames } from '../steps/names';
import { invalidAs } from '../steps/refusals';
import { arrayWithoutItems } from '../steps/schemas';
import { dropsAllTools, dropsTool, eachTool } from '../steps/step';
import { sendsStructuredInPlaceOfText } from '../steps/structured';
import { read, reported } from './evidence';

const SERVER = read('microsoft/vscode, mcpServer.ts', '0052d689');
const RESULTS = read('microsoft/vscode, mcpLanguageModelToolContribution.ts', '027907cb');
const NORMALIZER = read('microsoft/vscode-copilot-chat, toolSchemaNormalizer.ts', '1700547f');

const LONGEST_NAME = 64;
const LONGEST_SERVER_NAME = 13;
const REMOVED_AT_ROOT = ['oneOf', 'anyOf', 'allOf', 'not', 'if', 'then', 'else'];

function prefixed(name: string, serverName: string): string {
  const server = serverName.toLowerCase().replace(/[^\w.-]+/g, '_');
  return `mcp_${server.slice(0, LONGEST_SERVER_NAME)}_${name}`.replace(/[^\w-]/g, '_');
}

const cutsNames = eachTool(SERVER, 'names', (tool, losses) => {
  const excess = tool.name.length - LONGEST_NAME;
  if (excess <= 0) return;
  tool.name = tool.name.slice(0, LONGEST_NAME);
  losses.alter(tool, {
    rule: 'name-cut',
    path: ['name'],
    message: `The name is cut to ${LONGEST_NAME} characters with its prefix.`,
    fix: `Shorten it by ${excess} or more.`,
  });
});

const normalizesRoot = eachTool(NORMALIZER, 'schemas', (tool, losses) => {
  const schema = asObject(tool.inputSchema);
  if (schema.type !== 'object') {
    tool.inputSchema = { type: 'object', properties: {} };
    return losses.alter(tool, {
      rule: 'arguments-removed',
      path: ['inputSchema', 'type'],
      message: 'The schema does not have "type": "object" at its root, so an empty one is sent.',
      fix: 'Add "type": "object", with the arguments under "properties".',
    });
  }
  const [keyword] = REMOVED_AT_ROOT.filter((name) => name in schema);
  if (keyword === undefined && schema.properties) return;
  const kept = Object.entries(schema).filter(([name]) => !REMOVED_AT_ROOT.includes(name));
  tool.inputSchema = { ...Object.fromEntries(kept), properties: schema.properties ?? {} };
  if (keyword !== undefined)
    losses.alter(tool, {
      rule: 'union-removed',
      path: ['inputSchema', keyword],
      message: `"${keyword}" is removed from the root of the schema, with all that it says.`,
      fix: 'List every argument under "properties", and say in the description which go together.',
    });
});

export const vscode: Profile = {
  id: 'vscode',
  label: 'VS Code',
  kind: 'host',
  version: null,
  basis: 'source',
  steps: [
    hidesAppTools(SERVER),
    dropsTool(SERVER, 'schemas', invalidAs('http://json-schema.org/draft-07/schema#')),
    renames(SERVER, prefixed),
    cutsNames,
    eachTool(SERVER, 'descriptions', (tool) => void (tool.description ||= '<empty>')),
    dropsAllTools(NORMALIZER, 'schemas', arrayWithoutItems),
    normalizesRoot,
    limitsToolCount(reported('microsoft/vscode#255585', '2025-07-12', '1.102.0'), 128, 'all'),
    sendsStructuredInPlaceOfText(RESULTS),
  ],
};
