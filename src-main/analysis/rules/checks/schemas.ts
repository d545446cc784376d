// Tool schemas that have the right shape, and still do not work. They are read and never compiled, which would
// take milliseconds for each tool.
import { messageOf } from '@shared/format';
import { formatPath, type JsonPath } from '@shared/json/text';
import { asObject, isObject, type JsonObject } from '@shared/json/values';
import { declaredDialect, isDraft } from '../../schema/dialects';
import { eachSubschema } from '../../schema/subschemas';
import { type Family, quote, type Rule, specPage } from '../rule';
import { contradictionIn } from '../shapes/contradictions';
import { eachTool } from './lists';

const USAGE = specPage('basic#json-schema-usage');

interface Place {
  /** From the tool's result message. */
  path: JsonPath;
  root: JsonObject;
  isOutput: boolean;
}

/** `problemIn` gives the rest of a sentence about one schema object. In an inputSchema it is at most a warning. */
function subschemaWatch(
  problemIn: (schema: JsonObject, place: Place) => string | undefined,
  keyword?: string,
): Rule['watch'] {
  return (report) =>
    eachTool(({ seen, item, tool, path }) => {
      for (const field of ['inputSchema', 'outputSchema']) {
        const root = item[field];
        if (!isObject(root)) continue;
        const place = { path: [...path, field], root, isOutput: field === 'outputSchema' };
        eachSubschema(root, place.path, (schema) => {
          const problem = problemIn(schema, place);
          if (problem)
            report(seen, `In the tool ${quote(tool)}, ${formatPath(place.path)} ${problem}.`, {
              path: place.path,
              tool,
              key: `${tool} ${place.path.slice(3).join('.')}`,
              severity: place.isOutput ? undefined : 'warning',
            });
        });
      }
    }, keyword);
}

/** Making a RegExp only parses it, so this is safe for any pattern. */
function patternProblem(pattern: unknown): string | undefined {
  try {
    if (typeof pattern === 'string') RegExp(pattern, 'u');
    return undefined;
  } catch (error) {
    const reason = messageOf(error).split(': ').at(-1)?.toLowerCase();
    return `has the pattern ${quote(pattern)}, which is not a regular expression in Unicode mode (${reason})`;
  }
}

export function compileProblem(schema: JsonObject, { path, root }: Place): string | undefined {
  const { pattern, patternProperties, nullable, type, $ref } = schema;
  if (Array.isArray(schema.enum) && schema.enum.length === 0) return 'has an empty enum';
  if (nullable !== undefined && type === undefined) return 'has "nullable" without "type"';
  if (nullable === false && [type].flat().includes('null'))
    return 'has "nullable": false beside the type null';
  if (typeof schema.id === 'string' && declaredDialect(root) !== 'draft-04')
    return 'has "id", which is written "$id" since draft-06';
  if (typeof $ref === 'string' && $ref === ['#', ...path.slice(4)].join('/'))
    return 'refers to itself, so validation never ends';
  return (
    patternProblem(pattern) ?? Object.keys(asObject(patternProperties)).map(patternProblem).find(Boolean)
  );
}

export const schemaRules: Family = {
  name: 'Tool schemas',
  rules: [
    {
      id: 'uncompilable-schema',
      severity: 'error',
      title: 'A schema that validators cannot compile',
      why: 'The TypeScript SDK compiles every outputSchema, and one that fails can lose the whole list of tools. In an inputSchema it is a warning, since only some hosts compile those.',
      fix: 'Correct or remove the keyword. A pattern has to be an ECMAScript regular expression under the u flag, where only ^ $ \\ . * + ? ( ) [ ] { } | / may be escaped as themselves.',
      spec: USAGE,
      watch: subschemaWatch(compileProblem),
    },
    {
      id: 'unsatisfiable-schema',
      severity: 'warning',
      title: 'A schema that no value can meet',
      why: 'Whoever validates will refuse every value in that place, so the argument cannot be sent or the result is rejected.',
      fix: 'Remove one of the keywords that contradict each other. To extend an object with allOf, leave "additionalProperties": false out of its parts.',
      spec: USAGE,
      watch: subschemaWatch((schema, { path, root }) => {
        const contradiction = contradictionIn(schema);
        if (!contradiction || (schema.$ref !== undefined && isDraft(declaredDialect(root)))) return undefined;
        // Under these a schema that fails may be the point.
        const isCondition = path.some(
          (step, at) => (step === 'not' || step === 'if') && path[at - 1] !== 'properties',
        );
        return isCondition ? undefined : `cannot be met: ${contradiction}`;
      }),
    },
    {
      id: 'nullable-keyword',
      severity: 'warning',
      title: 'An outputSchema that allows null with OpenAPI’s "nullable"',
      why: 'JSON Schema has no such keyword. The TypeScript SDK happens to read it, but the Python SDK rejects the result as soon as the value is null.',
      fix: 'Add null to the type, as in "type": ["number", "null"].',
      spec: USAGE,
      watch: subschemaWatch(
        ({ nullable, type }, { isOutput }) =>
          isOutput && nullable === true && type !== undefined && ![type].flat().includes('null')
            ? 'has "nullable": true, but its type does not allow null'
            : undefined,
        'nullable',
      ),
    },
  ],
};
