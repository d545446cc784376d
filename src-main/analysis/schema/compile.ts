import { asString, dig, isObject } from '@shared/json/values';
import { Ajv, type AnySchema, type ErrorObject, type Options } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';

/** Checks a value against the whole schema, or against one of the objects inside it. */
export type Checker = (value: unknown, part?: unknown) => ErrorObject[];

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
  multipleOfPrecision: 9,
  code: { regExp: Object.assign(lenientRegExp, { code: 'lenientRegExp' }) },
};

/** Throws if the schema cannot be used. Nothing is ever fetched. */
export function compile(schema: unknown): Checker {
  const dialect = asString(dig(schema, '$schema'));
  if (dialect?.includes('draft-0')) return compileWith(new Ajv(OPTIONS), schema);
  if (dialect?.includes('2019-09')) return compileWith(new Ajv2019(OPTIONS), schema);
  try {
    return compileWith(new Ajv2020(OPTIONS), schema);
  } catch (error) {
    if (dialect) throw error;
    // MCP's default is 2020-12, but many servers write draft-07 tuples without saying so.
    return compileWith(new Ajv(OPTIONS), schema);
  }
}

function compileWith(ajv: Ajv, schema: unknown): Checker {
  if (!isObject(schema) && typeof schema !== 'boolean') throw new Error('it is not an object');
  addFormats(ajv);
  ajv.removeKeyword('id');
  // To Ajv, `$async` asks for a promise in place of an answer.
  if (isObject(schema)) delete schema.$async;
  const whole = ajv.addSchema(schema as AnySchema, ROOT).getSchema(ROOT);
  const pointers = new Map<unknown, string>();
  notePointers(schema, '', pointers);
  return (value, part = schema) => {
    const run =
      part === schema
        ? whole
        : typeof part === 'boolean'
          ? ajv.compile(part)
          : ajv.getSchema(`${ROOT}#${pointers.get(part)}`);
    if (!run) throw new Error('a part of it could not be found');
    return run(value) ? [] : [...(run.errors ?? [])];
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
