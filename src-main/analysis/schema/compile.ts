import { clip } from '@shared/format';
import { dig, isObject } from '@shared/json/values';
import { Ajv, type AnySchema, type ErrorObject, type Options } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { declaredDialect, type Dialect, DIALECTS, isDraft } from './dialects';
import { arithmeticKeywords, type ExactNumbers } from './exact-numbers';
import { eachSubschema } from './subschemas';

/** Checks a value against the whole schema, or against one of the objects inside it. */
export type Checker = (value: unknown, part?: unknown) => ErrorObject[];
/** A compiled schema. It gives the checker for a value whose numbers these are. */
export type Validator = (numbers: ExactNumbers) => Checker;

const ROOT = 'wirelens:schema';

/** Patterns written for other languages often escape characters that Unicode mode refuses to see escaped. */
function lenientRegExp(pattern: string, flags: string): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
  }
}

const OPTIONS: Options = {
  strict: false,
  allErrors: true,
  verbose: true,
  logger: false,
  meta: false,
  validateSchema: false,
  ownProperties: true,
  inlineRefs: false,
  passContext: true,
  allowMatchingProperties: true,
  code: { regExp: Object.assign(lenientRegExp, { code: 'lenientRegExp' }) },
};

export interface CompileOptions {
  assertFormats: boolean;
  /** Refuse unknown keywords and formats. */
  strict: boolean;
}

/** Throws if the schema cannot be used. Nothing is ever fetched. `schema` is changed. */
export function compile(schema: unknown, options: CompileOptions): Validator {
  if (!isObject(schema) && typeof schema !== 'boolean') throw new Error('it is not an object');
  const dialect = declaredDialect(schema);
  if (dialect === 'unknown')
    throw new Error(
      `its $schema, ${clip(JSON.stringify(dig(schema, '$schema')), 120)}, is not a supported dialect (${DIALECTS.join(', ')})`,
    );
  let hasTuple = false;
  eachSubschema(schema, [], (part) => {
    hasTuple ||= Array.isArray(part.items);
    // Ajv reads these even where it is told to forget the keyword, and JSON Schema has neither.
    for (const keyword of ['nullable', '$async']) {
      if (options.strict && keyword in part) throw new Error(`unknown keyword: "${keyword}"`);
      delete part[keyword];
    }
    // Ajv ignores every keyword beside $ref but this one.
    if (isDraft(dialect) && typeof part.$ref === 'string') delete part.type;
  });
  // MCP's default is 2020-12, but many servers write draft-07 tuples without saying so.
  const read = dialect ?? (hasTuple && !options.strict ? '2019-09' : '2020-12');
  return compileWith(ajvFor(read, options), schema);
}

function ajvFor(dialect: Dialect, { assertFormats, strict }: CompileOptions): Ajv {
  const Class = dialect === '2020-12' ? Ajv2020 : dialect === '2019-09' ? Ajv2019 : Ajv;
  const ajv = new Class({
    ...OPTIONS,
    strictSchema: strict,
    validateFormats: assertFormats,
    ignoreKeywordsWithRef: isDraft(dialect),
  });
  addFormats(ajv, { keywords: false });
  ajv.removeKeyword('id');
  if (!ajv.RULES.keywords.$anchor) ajv.addKeyword('$anchor');
  for (const definition of arithmeticKeywords(dialect === 'draft-04'))
    ajv.removeKeyword(definition.keyword).addKeyword(definition);
  return ajv;
}

function compileWith(ajv: Ajv, schema: unknown): Validator {
  const whole = ajv.addSchema(schema as AnySchema, ROOT).getSchema(ROOT);
  const pointers = new Map<unknown, string>();
  notePointers(schema, '', pointers);
  return (numbers) =>
    (value, part = schema) => {
      const run =
        part === schema
          ? whole
          : typeof part === 'boolean'
            ? ajv.compile(part)
            : ajv.getSchema(`${ROOT}#${pointers.get(part)}`);
      if (!run) throw new Error('a part of it could not be found');
      return run.call(numbers, value) ? [] : [...(run.errors ?? [])];
    };
}

function notePointers(node: unknown, pointer: string, pointers: Map<unknown, string>): void {
  if (typeof node !== 'object' || node === null) return;
  pointers.set(node, pointer);
  for (const [key, child] of Object.entries(node)) {
    const step = encodeURIComponent(key.replaceAll('~', '~0').replaceAll('/', '~1'));
    notePointers(child, `${pointer}/${step}`, pointers);
  }
}
