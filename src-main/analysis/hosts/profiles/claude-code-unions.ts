// The Anthropic API takes no union at a schema's root, so Claude Code merges the branches into one object
// and describes the choice in a sentence.
import { asArray, asObject, asString, dig, isObject, type JsonObject, textsIn } from '@shared/json/values';
import { pushTo } from '@shared/push-to';
import type { Losses, ToolDraft } from '../profile';
import { inOrder } from '../steps/results';

/** The sentence is about the first that is there. */
const UNIONS = ['oneOf', 'anyOf', 'allOf'] as const;
type Union = (typeof UNIONS)[number];
const KEPT = ['$defs', 'definitions', '$schema', 'additionalProperties', 'description', 'title'];
const FIX = 'List every argument under "properties", or split the tool into one for each alternative.';

export function flattenRootUnion(tool: ToolDraft, losses: Losses): void {
  const root = asObject(tool.inputSchema);
  const unions = UNIONS.filter((keyword) => keyword in root);
  const [union] = unions;
  if (!union) return;
  const broken = unions.find((keyword) => !Array.isArray(root[keyword]));
  if (broken) {
    const message = `"${broken}" is not an array.`;
    return losses.reject(tool, { rule: 'invalid-schema', path: ['inputSchema', broken], message, fix: FIX });
  }

  const properties = mergedProperties(root);
  const required = new Set([
    ...[root, ...branches(root, 'allOf')].flatMap(requiredIn),
    ...requiredByAll(branches(root, 'anyOf')),
    ...requiredByAll(branches(root, 'oneOf')),
  ]);
  tool.inputSchema = {
    type: 'object',
    properties: Object.fromEntries(properties),
    required: [...required].filter((name) => properties.has(name)),
    additionalProperties: true,
    ...inOrder(root, ...KEPT),
  };
  tool.description = [`Input constraint: ${sentenceFor(root, union)}.`, tool.description]
    .filter(Boolean)
    .join('\n\n');
  losses.alter(tool, {
    rule: 'union-flattened',
    path: ['inputSchema', union],
    message: `The branches of "${union}" are merged into one object, so the schema no longer says which arguments go together.`,
    fix: FIX,
  });
}

/** A reference is followed once, and only to a whole definition. */
function branches(root: JsonObject, union: Union): JsonObject[] {
  return asArray(root[union]).map((branch) => {
    const [, table = '', name = ''] =
      /^#\/(\$defs|definitions)\/([^/]+)$/.exec(asString(dig(branch, '$ref')) ?? '') ?? [];
    const target = dig(root, table, name);
    return asObject(isObject(target) ? target : branch);
  });
}

const requiredIn = ({ required }: JsonObject): string[] => textsIn(required);

const requiredByAll = ([first = {}, ...others]: JsonObject[]): string[] =>
  requiredIn(first).filter((name) => others.every((branch) => requiredIn(branch).includes(name)));

const usableProperties = ({ properties }: JsonObject): [string, unknown][] =>
  Object.entries(asObject(properties)).filter(
    ([name, schema]) => /^[\w.-]{1,64}$/.test(name) && isObject(schema),
  );

const isString = (schema: unknown): boolean => dig(schema, 'type') === 'string';

/** The root's own come first, then the alternatives', then those of `allOf`. Of alternatives, strings lead. */
function mergedProperties(root: JsonObject): Map<string, unknown> {
  const alternatives = new Map<string, unknown[]>();
  for (const [name, schema] of [...branches(root, 'anyOf'), ...branches(root, 'oneOf')].flatMap(
    usableProperties,
  ))
    pushTo(alternatives, name, schema);
  const either = [...alternatives].map(([name, schemas]): [string, unknown] => {
    const distinct = [...new Map(schemas.map((schema) => [JSON.stringify(schema), schema])).values()];
    const anyOf = distinct.toSorted((a, b) => Number(isString(b)) - Number(isString(a)));
    return [name, anyOf.length > 1 ? { anyOf } : anyOf[0]];
  });
  const merged = new Map(usableProperties(root));
  for (const [name, schema] of [...either, ...branches(root, 'allOf').flatMap(usableProperties)])
    if (!merged.has(name)) merged.set(name, schema);
  return merged;
}

function sentenceFor(root: JsonObject, union: Union): string {
  const origin = `(flattened from a JSON Schema ${union})`;
  if (union === 'allOf') return `all listed parameters apply together ${origin}`;
  const groups = branches(root, union)
    .map((branch) =>
      requiredIn(branch).length > 0 ? requiredIn(branch) : Object.keys(asObject(branch.properties)),
    )
    .filter((names) => names.length > 0)
    .map((names) => `(${names.join(', ')})`);
  const choice =
    groups.length > 0
      ? `: ${[...new Set(groups)].join(' or ')}`
      : ` the documented parameter groups ${origin}`;
  return `Provide parameters for ${union === 'oneOf' ? 'exactly' : 'at least'} one of${choice}`;
}
