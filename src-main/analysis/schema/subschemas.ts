import type { ExactObject, ExactValue } from '@shared/json/exact';
import { LIMITS } from '@shared/limits';
import type { JsonPath } from '@shared/json/text';
import { isObject, type JsonObject } from '@shared/json/values';

/** Their keys are names, not keywords. */
const BY_NAME = new Set([
  'properties',
  'patternProperties',
  '$defs',
  'definitions',
  'dependentSchemas',
  'dependencies',
]);
const IN_PLACE = new Set(
  'items prefixItems additionalItems unevaluatedItems contains additionalProperties unevaluatedProperties propertyNames allOf anyOf oneOf not if then else'.split(
    ' ',
  ),
);

/** Visits a schema and each schema object in it. `path` leads to it only during the visit. */
export function eachSubschema(schema: unknown, path: JsonPath, visit: (schema: JsonObject) => void): void {
  if (!isObject(schema) || path.length > LIMITS.jsonDepth) return;
  visit(schema);
  for (const keyword in schema) {
    const named = BY_NAME.has(keyword);
    if (!named && !IN_PLACE.has(keyword)) continue;
    const value = schema[keyword];
    path.push(keyword);
    if (Array.isArray(value) || (named && isObject(value)))
      for (const key in value) {
        path.push(Array.isArray(value) ? Number(key) : key);
        eachSubschema((value as JsonObject)[key], path, visit);
        path.pop();
      }
    else eachSubschema(value, path, visit);
    path.pop();
  }
}

/** What stands where a schema belongs, one level inside an exact schema, each with the keys that lead to it. */
export function childSchemas(schema: ExactObject): [JsonPath, ExactValue][] {
  return [...schema].flatMap(([keyword, value]): [JsonPath, ExactValue][] => {
    const named = BY_NAME.has(keyword);
    if (!named && !IN_PLACE.has(keyword)) return [];
    const several = named ? value instanceof Map : Array.isArray(value) && /Of$|^prefix/.test(keyword);
    if (!several) return [[[keyword], value]];
    return [...(value as ExactObject | ExactValue[]).entries()].map(([key, item]) => [[keyword, key], item]);
  });
}
