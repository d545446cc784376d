import type { OutputCheck } from '@shared/api/results';
import type { Problem } from '@shared/api/schemas';
import { clip, formatCount } from '@shared/format';
import { formatPath, type JsonPath, textAt } from '@shared/json/text';
import { validateOutput } from '../schema/validate';

const PROBLEMS_SHOWN = 10;

/** Holds the result of the response at `path` in a frame's JSON text to a tool's `outputSchema`. */
export async function checkOutput(frame: string, path: JsonPath, schema: string): Promise<OutputCheck> {
  const structured = textAt(frame, [...path, 'result', 'structuredContent']);
  if (structured === undefined) return { problems: ['The result has no structuredContent.'] };
  const { problems, warnings, unchecked } = await validateOutput(schema, structured);
  return { problems: linesOf(problems), warnings: warnings && linesOf(warnings), unchecked };
}

function linesOf(problems: Problem[]): string[] {
  const lines = problems
    .slice(0, PROBLEMS_SHOWN)
    .map((problem) => clip(`${formatPath(problem.path)} ${problem.message}`, 500));
  if (problems.length > lines.length) lines.push(`and ${formatCount(problems.length - lines.length)} more`);
  return lines;
}
