// A report of what a real host sent. Where that is what its profile predicts, the profile says why.
import {
  type HostIssue,
  type HostReport,
  type ResultReport,
  type SeenTool,
  type ToolReport,
  worstStatus,
} from '@shared/host-report';
import { compareJson, sameJson } from '@shared/json/compare';
import { formatPath, type JsonPath, textAt } from '@shared/json/text';
import { asString } from '@shared/json/values';
import type { HostInput, ListedTool, RecordedResult } from '../../analysis/hosts/input';
import { isAsPredicted, textBlocks } from '../../analysis/hosts/steps/results';
import type { HostRun } from './run-host';
import type { PlannedCall } from './stand-in';

type Unforeseen = (status: HostIssue['status'], rule: string, path: JsonPath, what: string) => HostIssue;

const HARMLESS = new Set<unknown>(['$schema', '$id', '$comment', 'title']);
const letters = (name: string): string => name.replaceAll(/[^a-z\d]/gi, '');

/** For each listed tool, the one that was sent for it. Another version of a host may name it otherwise. */
function paired(tools: ListedTool[], predicted: HostReport, sent: SeenTool[]): (SeenTool | undefined)[] {
  const left = new Map(sent.map((tool) => [tool.name, tool]));
  const take = (tool?: SeenTool): SeenTool | undefined => (tool && left.delete(tool.name) ? tool : undefined);
  const pairs = predicted.tools.map(({ seen }) => take(seen ? left.get(seen.name) : undefined));
  const longestFirst = [...tools.entries()].toSorted(([, a], [, b]) => b.name.length - a.name.length);
  const likenesses: ((listed: ListedTool, seen: SeenTool) => boolean)[] = [
    ({ name }, seen) => letters(name) !== '' && letters(seen.name).endsWith(letters(name)),
    ({ value }, seen) => seen.description === value.description,
  ];
  for (const isAlike of likenesses)
    for (const [position, listed] of longestFirst)
      pairs[position] ??= take([...left.values()].find((seen) => isAlike(listed, seen)));
  return pairs;
}

/** The calls of tools that the model got. */
export function plannedCalls(
  { tools, results }: HostInput,
  predicted: HostReport,
  sent: SeenTool[],
): PlannedCall[] {
  const names = new Map(
    paired(tools, predicted, sent).flatMap((seen, position) =>
      seen ? [[tools[position]?.name, seen.name]] : [],
    ),
  );
  return results.flatMap((result) => {
    const name = names.get(result.tool);
    return name === undefined ? [] : { name, result };
  });
}

export function measuredReport(
  input: HostInput,
  predicted: HostReport,
  run: HostRun,
  command: string,
): HostReport {
  const { version, instructions } = run;
  const unforeseen: Unforeseen = (status, rule, path, what) => ({
    rule,
    status,
    path: formatPath(path),
    message: `${what} The profile, made with ${predicted.version}, does not predict that.`,
    fix: 'Compare what was sent with what the server gave, and simplify the part that differs.',
    basis: 'measured',
    source: command,
    version,
    date: new Date().toISOString().slice(0, 10),
  });

  const pairs = paired(input.tools, predicted, run.tools);
  const tools = input.tools.map((listed, position) =>
    measuredTool(listed, predicted.tools[position] as ToolReport, pairs[position], unforeseen),
  );
  const results = input.results.flatMap((recorded, position) => {
    const seen = run.results.get(recorded.seq);
    return seen === undefined
      ? []
      : measuredResult(recorded, predicted.results[position] as ResultReport, seen, unforeseen);
  });

  const hasInstructions = instructions === predicted.instructions;
  const issues = predicted.issues.filter(({ status }) =>
    status === 'rejected' ? run.tools.length === 0 : hasInstructions,
  );
  const lines = (input.instructions ?? '').split('\n').map((line) => line.trim());
  if (!hasInstructions && !lines.every((line) => (instructions ?? '').includes(line)))
    issues.push(
      unforeseen(
        'altered',
        'instructions-changed',
        ['instructions'],
        'The instructions were not sent whole.',
      ),
    );
  const status = worstStatus([...issues, ...tools, ...results]);
  return { ...predicted, version, basis: 'measured', status, instructions, issues, tools, results };
}

export const isSameTool = (one: SeenTool, other: SeenTool): boolean =>
  one.name === other.name &&
  one.description === other.description &&
  sameJson(one.inputSchema, other.inputSchema);

function measuredTool(
  listed: ListedTool,
  predicted: ToolReport,
  seen: SeenTool | undefined,
  unforeseen: Unforeseen,
): ToolReport {
  if (!seen && !predicted.seen) return predicted;
  if (seen && predicted.seen && isSameTool(seen, predicted.seen)) return { ...predicted, seen };
  const issues: HostIssue[] = [];
  if (seen) {
    if (!seen.description.includes(asString(listed.value.description)?.trim() ?? ''))
      issues.push(
        unforeseen('altered', 'description-changed', ['description'], 'The description was not sent whole.'),
      );
    const loss = compareJson(textAt(listed.text, ['inputSchema']), seen.inputSchema).find(
      ({ path, before }) =>
        before !== undefined && (!HARMLESS.has(path.at(-1)) || path.at(-2) === 'properties'),
    );
    if (loss)
      issues.push(
        unforeseen(
          'altered',
          'schema-changed',
          ['inputSchema', ...loss.path],
          'The schema was not sent whole.',
        ),
      );
  } else issues.push(unforeseen('rejected', 'tool-dropped', [], 'The tool was not sent.'));
  return { ...predicted, status: worstStatus(issues), seen: seen ?? null, issues };
}

function measuredResult(
  recorded: RecordedResult,
  predicted: ResultReport,
  seen: string,
  unforeseen: Unforeseen,
): ResultReport {
  if (isAsPredicted(predicted.seen ?? '', seen)) return { ...predicted, seen };
  const texts = textBlocks(recorded.value);
  const parts = texts.length > 0 ? texts : [JSON.stringify(recorded.value.structuredContent) ?? ''];
  const issues = parts.every((part) => seen.includes(part))
    ? []
    : [unforeseen('altered', 'result-changed', [], 'The result was not sent whole.')];
  return { ...predicted, status: worstStatus(issues), seen, issues };
}
