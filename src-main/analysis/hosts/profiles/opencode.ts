// With a model of Anthropic's. For OpenAI's and Google's, opencode rewrites schemas further.
import { formatCount } from '@shared/format';
import { asObject, asString, type JsonObject } from '@shared/json/values';
import type { Losses, Profile, ResultDraft, Step } from '../profile';
import { uncompilableOutput } from '../steps/clients';
import { callsWithSdk1, listsWithSdk1, roundsNumbers, showsAppTools } from '../steps/javascript-hosts';
import { dropsSameNames, renames } from '../steps/names';
import { blockNotSent, numberRounded, resultCut, structuredNotSent } from '../steps/result-losses';
import { blocksOf, GAPS, textBlocks, wellFormed } from '../steps/results';
import { dropsAllTools, eachResult, eachTool, keeps, type ToolCheck } from '../steps/step';
import { measured } from './evidence';

const VERSION = '1.19.5';
const evidence = measured(`opencode ${VERSION} against a stand-in for an Anthropic model`, VERSION);
const MOST_LINES = 2000;
const MOST_BYTES = 51_200;
const ATTACHED = /^(application\/pdf|image\/(gif|jpeg|png|webp))$/;

const plain = (name: string): string => name.replaceAll(/[^\w-]/g, '_');

const uncompilable = uncompilableOutput('http://json-schema.org/draft-07/schema#');
/** After a reference that leads nowhere, it lists again without the output schemas. */
const failsToCompile: ToolCheck = (tool) => {
  const problem = uncompilable(tool);
  return problem?.path?.at(-1) === '$ref' ? undefined : problem;
};

const closesSchemas = eachTool(evidence, 'schemas', (tool, losses) => {
  const schema = asObject(tool.inputSchema);
  const { properties = {}, additionalProperties = false } = schema;
  tool.inputSchema = { ...schema, properties, additionalProperties: false };
  const isEmpty = (value: unknown): boolean => Object.keys(asObject(value)).length === 0;
  const takesOthers =
    !isEmpty(additionalProperties) || (isEmpty(properties) && additionalProperties !== false);
  const elsewhere = ['anyOf', 'oneOf', 'allOf', '$ref'].find(
    (keyword) => keyword in schema && /"(properties|\$ref)"|^"#/.test(JSON.stringify(schema[keyword])),
  );
  if (schema.additionalProperties === false || (!takesOthers && !elsewhere)) return;
  losses.alter(tool, {
    rule: 'arguments-forbidden',
    path: ['inputSchema', elsewhere ?? 'additionalProperties'],
    message:
      'The root gets "additionalProperties": false, which forbids each argument that is not in its own "properties".',
    fix: 'List every argument under "properties", and put free-form keys in an object one level down.',
  });
});

const indentsInstructions: Step = {
  aspects: ['instructions'],
  evidence,
  apply(draft) {
    const lines =
      draft.issues.length === 0 && draft.instructions?.trim() ? draft.instructions.trim().split('\n') : [];
    draft.instructions = wellFormed(lines.map((line) => `    ${line}`).join('\n')) || null;
  },
};

function sendResult(result: ResultDraft, losses: Losses): void {
  const { recorded } = result;
  const { value } = recorded;
  if (result.seen === null) {
    result.seen = GAPS.error;
    return;
  }
  if (value.isError === true) {
    const texts = textBlocks(value).filter((text) => text.trim());
    result.seen = wellFormed(texts.join('\n\n')) || 'MCP tool returned an error';
    return;
  }
  const blocks = blocksOf(value);
  const texts = blocks.flatMap((block, position) => {
    const omission = omissionOf(block);
    if (omission || block.type === 'audio' || block.type === 'resource_link')
      losses.alter(result, blockNotSent(position, block.type));
    if (block.type === 'text') return String(block.text);
    return omission ?? (asString(asObject(block.resource).text) || []);
  });
  const isStructuredOnly = blocks.length === 0 && value.structuredContent !== undefined;
  losses.alter(result, isStructuredOnly ? numberRounded(recorded) : structuredNotSent(recorded));
  const text = isStructuredOnly ? JSON.stringify(value.structuredContent) : texts.join('\n\n');
  result.seen = wellFormed(withinLimits(text, result, losses));
}

function omissionOf({ type, resource }: JsonObject): string | undefined {
  const { uri, blob, mimeType = 'application/octet-stream' } = asObject(resource);
  if (type !== 'resource' || !blob || ATTACHED.test(String(mimeType))) return undefined;
  const bytes = Buffer.byteLength(String(blob), 'base64');
  const size =
    bytes < 1024
      ? `${bytes} B`
      : bytes < 1024 ** 2
        ? `${Math.ceil(bytes / 1024)} KB`
        : `${Math.ceil(bytes / 1024 ** 2)} MB`;
  return `[Binary MCP resource omitted: ${uri} (${mimeType}, ${size}) is not a supported attachment type]`;
}

/** Only whole lines are kept. */
function withinLimits(text: string, result: ResultDraft, losses: Losses): string {
  const lines = text.split('\n');
  let [count, bytes] = [0, -1];
  for (const line of lines.slice(0, MOST_LINES)) {
    bytes += Buffer.byteLength(line) + 1;
    if (bytes <= MOST_BYTES) count++;
  }
  if (count === lines.length) return text;
  const kept = lines.slice(0, count).join('\n');
  const cut =
    bytes > MOST_BYTES
      ? `${Buffer.byteLength(text) - Buffer.byteLength(kept)} bytes`
      : `${lines.length - count} lines`;
  const limit = `Only whole lines are sent, up to ${formatCount(MOST_LINES)} and ${formatCount(MOST_BYTES)} bytes`;
  if (count > 0)
    losses.alter(result, resultCut(`${limit}: ${formatCount(count)} of ${formatCount(lines.length)}.`));
  else
    losses.reject(result, {
      ...resultCut(`${limit}. The first is longer, so the model gets only the path of a file.`),
      rule: 'result-too-large',
    });
  return `${kept}\n\n...${cut} truncated...\n\n${GAPS.advice}`;
}

export const opencode: Profile = {
  id: 'opencode',
  label: 'opencode',
  kind: 'host',
  version: VERSION,
  model: 'an Anthropic model',
  basis: 'measured',
  steps: [
    listsWithSdk1(evidence),
    dropsAllTools(evidence, 'list', failsToCompile),
    renames(evidence, (name, server) => `${plain(server)}_${plain(name)}`),
    dropsSameNames(evidence, 'last'),
    showsAppTools(evidence),
    keeps(evidence, 'descriptions'),
    roundsNumbers(evidence),
    closesSchemas,
    indentsInstructions,
    ...callsWithSdk1(evidence),
    eachResult(evidence, sendResult),
  ],
};
