// What the official clients refuse in a result. The caller gets an exception in its place.
import type { Evidence } from '@shared/host-report';
import { isObject } from '@shared/json/values';
import { TOOL_RESULT } from '../../rules/shapes/methods';
import { eachSubschema } from '../../schema/subschemas';
import type { Problem, Step } from '../profile';
import { faultsIn, sentence } from './clients';
import { eachResult } from './step';

export const refusesMalformedContent = (evidence: Evidence, { optional }: { optional: boolean }): Step =>
  eachResult(evidence, (result, losses) => {
    const { value } = result.recorded;
    if (optional && value.content === undefined) return;
    const fault = faultsIn(value, TOOL_RESULT).find(({ path }) => path[0] === 'content');
    if (!fault) return;
    result.seen = null;
    losses.reject(result, {
      rule: 'invalid-content',
      path: fault.path,
      message: `The result cannot be parsed: ${sentence(fault)}`,
      fix: 'Return "content" as an array of the specification’s blocks, such as {"type": "text", "text": "…"}.',
    });
  });

export interface OutputValidation {
  /** The profile's id, under which `withOutputChecks` has left what it found. */
  client: string;
  /** It also validates the structuredContent of a result with `isError`. */
  errorsToo?: boolean;
  /** A keyword that it misreads, so that a correct result can fail, and what to write in its place. */
  misreads?: { keyword: string; fix: string };
}

function uses(schema: unknown, keyword: string): boolean {
  let found = false;
  eachSubschema(schema, [], (part) => void (found ||= keyword in part));
  return found;
}

export const SDK_1_OUTPUT: OutputValidation = {
  client: 'typescript-1',
  errorsToo: true,
  misreads: {
    keyword: 'prefixItems',
    fix: 'This client ignores "prefixItems" and holds every element to "items", so write a tuple as an object, or bound it with "maxItems" alone.',
  },
};

export function validatesOutput(evidence: Evidence, { client, errorsToo, misreads }: OutputValidation): Step {
  return eachResult(evidence, (result, losses, { tools }) => {
    const { tool, value, outputChecks } = result.recorded;
    const schema = tools.find(({ listed }) => listed.name === tool)?.listed.value.outputSchema;
    if (!isObject(schema) || result.seen === null) return;
    const refuse = (problem: Problem): void => {
      result.seen = null;
      losses.reject(result, problem);
    };
    const hasNone = value.structuredContent === undefined;
    if (value.isError === true && (hasNone || !errorsToo)) return;
    if (hasNone)
      return refuse({
        rule: 'no-structured-content',
        message: 'The tool has an outputSchema, but the result has no structuredContent.',
        fix: 'Return structuredContent, or remove the outputSchema.',
      });
    const check = outputChecks?.[client];
    const [problem] = [...(check?.problems ?? []), ...(check?.warnings ?? [])];
    if (problem)
      return refuse({
        rule: 'output-mismatch',
        path: ['structuredContent', ...problem.path],
        message: `As this client reads the outputSchema, the value ${problem.message}.`,
        fix:
          misreads && uses(schema, misreads.keyword)
            ? `${misreads.fix} Otherwise make the value and the schema agree.`
            : 'Return structuredContent that fits the outputSchema, or change the schema.',
      });
    if (!check || check.unchecked)
      losses.alter(result, {
        rule: 'not-validated',
        path: ['structuredContent'],
        message:
          `Wirelens could not validate it, so the client may refuse it. ${check?.unchecked ?? ''}`.trim(),
        fix: 'Fix or simplify the outputSchema.',
      });
  });
}
