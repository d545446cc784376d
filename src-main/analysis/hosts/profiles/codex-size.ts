// Codex takes more and more out of a large schema, until it fits.
import { formatCount } from '@shared/format';
import { stringifyExact } from '@shared/json/exact';
import { asArray, asObject, isObject, type JsonObject } from '@shared/json/values';
import type { Losses, ToolDraft } from '../profile';
import { definitionOf, TABLES, UNIONS } from './codex-schema';

const MOST_BYTES = 5000;
const DEEPEST = 3;
const NESTING = ['items', 'properties', 'additionalProperties', '$ref', ...UNIONS];

type Rewrite = (schema: JsonObject, depth: number) => JsonObject;

/** From the root down, over what `rewrite` leaves of each schema. */
function rewritten(value: unknown, rewrite: Rewrite, depth = 0): unknown {
  if (!isObject(value)) return value;
  const inner = (child: unknown): unknown => rewritten(child, rewrite, depth + 1);
  const members = Object.entries(rewrite(value, depth)).map(([keyword, member]) => {
    if (keyword === 'items' || keyword === 'additionalProperties') return [keyword, inner(member)];
    if (UNIONS.includes(keyword)) return [keyword, asArray(member).map(inner)];
    if (keyword !== 'properties' && !TABLES.includes(keyword)) return [keyword, member];
    return [
      keyword,
      Object.fromEntries(Object.entries(asObject(member)).map(([name, child]) => [name, inner(child)])),
    ];
  });
  return Object.fromEntries(members.filter(([, member]) => member !== undefined));
}

const hasAny = (schema: JsonObject, keywords: string[]): boolean =>
  keywords.some((keyword) => keyword in schema);

const PASSES: { rule: string; loss: string; rewrite: Rewrite }[] = [
  {
    rule: 'descriptions-removed',
    loss: 'every description in it is removed',
    rewrite: (schema) => ({ ...schema, description: undefined }),
  },
  {
    rule: 'definitions-removed',
    loss: 'each reference to a definition becomes {}',
    rewrite(schema, depth) {
      if (definitionOf(schema.$ref)) return {};
      return depth > 0
        ? schema
        : Object.fromEntries(Object.entries(schema).filter(([key]) => !TABLES.includes(key)));
    },
  },
  {
    rule: 'deep-levels-removed',
    loss: `each object, array and union from level ${DEEPEST} down becomes {}`,
    rewrite: (schema, depth) => (depth >= DEEPEST && hasAny(schema, NESTING) ? {} : schema),
  },
  {
    rule: 'unions-removed',
    loss: 'each union becomes {}',
    rewrite: (schema) => (hasAny(schema, UNIONS) ? {} : schema),
  },
];

export function shrinkSchema(tool: ToolDraft, losses: Losses): void {
  let text = stringifyExact(tool.inputSchema);
  for (const { rule, loss, rewrite } of PASSES) {
    const bytes = Buffer.byteLength(text);
    if (bytes <= MOST_BYTES) return;
    const before = text;
    tool.inputSchema = rewritten(tool.inputSchema, rewrite);
    text = stringifyExact(tool.inputSchema);
    if (text === before) continue;
    losses.alter(tool, {
      rule,
      path: ['inputSchema'],
      message: `The schema takes ${formatCount(bytes)} bytes, and past ${formatCount(MOST_BYTES)} ${loss}.`,
      fix: 'Split the tool, or move text from the schema to the tool’s description, which is sent whole.',
    });
  }
}
