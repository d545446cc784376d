import { dig } from '@shared/json/values';

export const DIALECTS = ['draft-04', 'draft-06', 'draft-07', '2019-09', '2020-12'] as const;
export type Dialect = (typeof DIALECTS)[number];

/** What a schema's `$schema` names. Undefined if it has none. */
export function declaredDialect(schema: unknown): Dialect | 'unknown' | undefined {
  const uri = dig(schema, '$schema');
  if (uri === undefined) return undefined;
  const match =
    typeof uri === 'string' && /^https?:\/\/json-schema\.org\/(?:(?:draft\/)?([\w-]+)\/)?schema#?$/.exec(uri);
  // Without a version, the address stands for the newest dialect.
  return (match && DIALECTS.find((dialect) => dialect === (match[1] ?? '2020-12'))) || 'unknown';
}

/** Up to draft-07, keywords beside `$ref` are ignored and `format` may be asserted. */
export const isDraft = (dialect: string | undefined): boolean => dialect?.startsWith('draft') ?? false;
