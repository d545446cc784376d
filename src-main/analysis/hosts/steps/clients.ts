// What the official clients refuse in a list of tools.
import type { Evidence } from '@shared/host-report';
import type { JsonPath } from '@shared/json/text';
import { asObject, dig, isObject, type JsonObject } from '@shared/json/values';
import { isModern, NEWEST_LEGACY_VERSION } from '@shared/protocol-versions';
import { compileProblem } from '../../rules/checks/schemas';
import { inspectSchema } from '../../rules/shapes/json-schema';
import { anyObject, arrayOf, boolean, object, oneOf, type Shape, string } from '../../rules/shapes/shape';
import { declaredDialect } from '../../schema/dialects';
import { eachSubschema } from '../../schema/subschemas';
import type { Problem, Step } from '../profile';
import { dropsAllTools, type ToolCheck } from './step';

const objectSchema = object({ type: oneOf('object') }, { properties: anyObject, required: arrayOf(string) });
const hints = ['readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint'];
const annotations = object(
  {},
  { title: string, ...Object.fromEntries(hints.map((hint) => [hint, boolean])) },
);

export interface Fault {
  path: JsonPath;
  /** The rest of a sentence about what is at the path. */
  problem: string;
}

/** Leaves out the faults that hosts tolerate. */
export function faultsIn(value: unknown, shape: Shape, path: JsonPath = []): Fault[] {
  const faults: Fault[] = [];
  shape(value, {
    protocolVersion: NEWEST_LEGACY_VERSION,
    path,
    fault: (problem, mild, rule) => void (mild || rule || faults.push({ path: [...path], problem })),
  });
  return faults;
}

export const sentence = ({ path, problem }: Fault): string => `"${path.at(-1)}" ${problem}.`;

function misshapen(definition: JsonObject, shape: Shape): Problem | undefined {
  const [fault] = faultsIn(definition, shape);
  return (
    fault && {
      rule: 'invalid-definition',
      path: fault.path,
      message: `The list cannot be parsed: ${sentence(fault)}`,
      fix: 'Give the field the type that the specification names. Leave out an optional field that has no value.',
    }
  );
}

const essentials = object({ name: string, inputSchema: objectSchema });
const optionals = object({}, { title: string, description: string, annotations, outputSchema: anyObject });
const objectOutput = object({}, { outputSchema: objectSchema });

export const withoutEssentials: ToolCheck = ({ listed }) => misshapen(listed.value, essentials);

/** Zod takes no null for a field that is left out, and converts nothing. */
export const misshapenOptional: ToolCheck = ({ listed }) => misshapen(listed.value, optionals);

export const outputIsNoObject: ToolCheck = ({ listed: { value } }) =>
  isObject(value.outputSchema) ? misshapen(value, objectOutput) : undefined;

/** From 2026-07-28 a tool's output may be any JSON value. */
export function needsObjectOutputInLegacyEra(evidence: Evidence): Step {
  const step = dropsAllTools(evidence, 'schemas', outputIsNoObject);
  return {
    ...step,
    apply: (draft, losses) => void (isModern(draft.protocolVersion) || step.apply(draft, losses)),
  };
}

export const booleanProperty: ToolCheck = ({ listed }) => {
  for (const field of ['inputSchema', 'outputSchema'])
    for (const [name, schema] of Object.entries(asObject(dig(listed.value, field, 'properties'))))
      if (typeof schema !== 'object' || schema === null)
        return {
          rule: 'boolean-property',
          path: [field, 'properties', name],
          message: `The property ${JSON.stringify(name)} is ${JSON.stringify(schema)}, and only an object is taken for a schema.`,
          fix: 'Write {} in place of true, or better, give the property a type.',
        };
  return undefined;
};

const unusable = (fault: Fault | undefined): Problem | undefined =>
  fault && {
    rule: 'unusable-output-schema',
    path: fault.path,
    message: `The outputSchema cannot be compiled, so the tool cannot be called: ${sentence(fault)}`,
    fix: fault.problem.includes('pattern')
      ? 'Make the pattern valid under the u flag, where only ^ $ \\ . * + ? ( ) [ ] { } | / may be escaped as themselves.'
      : 'Correct or remove the keyword.',
  };

/** `dialect` is the `$schema` that it is read with, whatever it declares. */
function outputFaults({ outputSchema }: JsonObject, dialect?: string): Fault[] {
  if (!isObject(outputSchema)) return [];
  return faultsIn(dialect ? { ...outputSchema, $schema: dialect } : outputSchema, inspectSchema, [
    'outputSchema',
  ]);
}

/** Ajv is not asked to hold a schema to its meta-schema, but it stumbles over these. */
const stopsAjv = ({ path, problem }: Fault): boolean =>
  /^points to|prefixItems$|has to be (a number|an array)$/.test(problem) ||
  path.at(-1) === 'type' ||
  path.at(-1) === '$schema';

export const uncompilableOutput =
  (dialect?: string): ToolCheck =>
  ({ listed: { value } }) => {
    const root = value.outputSchema;
    if (!isObject(root)) return undefined;
    let fault = outputFaults(value, dialect).find(stopsAjv);
    // As `compileProblem` has it, from the message that lists the tool.
    const path: JsonPath = ['result', 'tools', 0, 'outputSchema'];
    eachSubschema(root, path, (schema) => {
      const problem = compileProblem(schema, { path, root, isOutput: true });
      if (problem) fault ??= { path: path.slice(3), problem };
    });
    return unusable(fault);
  };

/** Python's jsonschema holds a schema to its meta-schema, and reads one of an unknown dialect as the newest. */
export const invalidOutput: ToolCheck = ({ listed: { value } }) => {
  const isUnknown = declaredDialect(value.outputSchema) === 'unknown';
  return unusable(outputFaults(value, isUnknown ? 'https://json-schema.org/schema' : undefined)[0]);
};
