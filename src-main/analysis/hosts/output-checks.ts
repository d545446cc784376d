// Validation runs on a worker and a profile is a pure function, so results are validated before the profiles run.
import type { Validation } from '@shared/api/schemas';
import { textAt } from '@shared/json/text';
import { isObject, type JsonObject } from '@shared/json/values';
import { declaredDialect } from '../schema/dialects';
import { eachSubschema } from '../schema/subschemas';
import { validateOutput } from '../schema/validate';
import type { HostInput } from './input';

function readNullable(schema: JsonObject): void {
  if (schema.nullable === true && schema.type !== undefined)
    schema.type = [...new Set([schema.type, 'null'].flat())];
}

/** By profile: rewrites an outputSchema so that Wirelens's validator reads it as that client's does. */
const READINGS: Record<string, (root: JsonObject) => void> = {
  'typescript-1'(root) {
    root.$schema = 'http://json-schema.org/draft-07/schema#';
    eachSubschema(root, [], readNullable);
  },
  'typescript-2': (root) => eachSubschema(root, [], readNullable),
  python(root) {
    if (declaredDialect(root) === 'unknown') delete root.$schema;
    eachSubschema(root, [], (schema) => {
      delete schema.format;
      // Ajv compiles no empty enum.
      if (Array.isArray(schema.enum) && schema.enum.length === 0) {
        delete schema.enum;
        schema.not = {};
      }
    });
  },
};

/** The hosts that validate with one of those clients. */
const CLIENTS: Record<string, string> = { 'gemini-cli': 'typescript-1', opencode: 'typescript-1' };

export async function withOutputChecks(input: HostInput, profileIds: string[]): Promise<HostInput> {
  const schemas = new Map(input.tools.map(({ name, value }) => [name, value.outputSchema]));
  const readings = Object.entries(READINGS).filter(([id]) =>
    profileIds.some((profile) => (CLIENTS[profile] ?? profile) === id),
  );
  const results = [];
  for (const result of input.results) {
    const schema = schemas.get(result.tool);
    const outputChecks: Record<string, Validation> = {};
    const structured = isObject(schema) ? textAt(result.text, ['structuredContent']) : undefined;
    if (structured !== undefined)
      for (const [id, rewrite] of readings) {
        const copy = structuredClone(schema) as JsonObject;
        rewrite(copy);
        outputChecks[id] = await validateOutput(JSON.stringify(copy), structured);
      }
    results.push({ ...result, outputChecks });
  }
  return { ...input, results };
}
