// Reports as the Hosts view shows them: a tool to a row and a host to a column.
import type { HostCell, HostCellDetail, HostRow } from '@shared/api/hosts';
import { clip } from '@shared/format';
import { type HostIssue, type HostReport, worstStatus } from '@shared/host-report';
import { groupedBy, knowsTools, losesAllTools } from '@shared/host-summary';
import { type ExactValue, parseExact, stringifyExact } from '@shared/json/exact';
import { indent, textAt } from '@shared/json/text';
import { revealed, unpaddedJson, visible } from '@shared/visible';
import type { HostInput } from './input';
import { textBlocks } from './steps/results';

export const LONGEST_SHOWN = 200_000;

const words = ({ rule }: HostIssue): string => rule.replaceAll('-', ' ');
const aboutInstructions = ({ issues }: HostReport): HostIssue[] =>
  issues.filter(({ status }) => status === 'altered');

/** A tool's results that have an issue, newest first. */
const troubledResults = ({ results }: HostReport, tool: string): HostReport['results'] =>
  results.filter((result) => result.tool === tool && result.issues.length > 0).toReversed();

function toolCell(host: HostReport, position: number): HostCell {
  const tool = host.tools[position];
  if (!tool) return { status: 'ok', label: 'nothing known' };
  const loss = tool.issues.find(({ status }) => status === 'rejected');
  if (loss) {
    const losesAll = host.issues.some(({ rule }) => rule === loss.rule);
    return { status: 'rejected', label: losesAll ? 'loses all tools' : 'dropped' };
  }
  if (losesAllTools(host)) return { status: 'rejected', label: 'lost with the rest', bystander: true };
  const ofResults = troubledResults(host, tool.name).flatMap(({ issues }) => issues);
  if (worstStatus(ofResults) === 'rejected') return { status: 'rejected', label: 'result refused' };
  const [first, ...others] = new Set([
    ...tool.issues.map(words),
    ...ofResults.map((issue) => `result: ${words(issue).replace(/^result /, '')}`),
  ]);
  if (first) return { status: 'altered', label: others.length > 0 ? `${first} +${others.length}` : first };
  if (!tool.seen) return { status: 'ok', label: 'for Apps only' };
  return { status: 'ok', label: knowsTools(host) ? 'same' : 'nothing known' };
}

function instructionsCell(host: HostReport): HostCell {
  const [issue] = aboutInstructions(host);
  if (issue) return { status: 'altered', label: words(issue).replace(/^instructions /, '') };
  return { status: 'ok', label: host.unknown.includes('instructions') ? 'nothing known' : 'same' };
}

function severityOf({ cells }: HostRow): number {
  const own = cells.filter(({ bystander }) => !bystander);
  const count = (status: string): number => own.filter((cell) => cell.status === status).length;
  return count('rejected') * (cells.length + 1) + count('altered');
}

/** The worst first. The instructions have a row only if a host changes them. */
export function hostRows({ tools }: HostInput, hosts: HostReport[]): HostRow[] {
  const rows: HostRow[] = tools.map(({ name }, position) => ({
    name: visible(clip(name, 300)) || '(no name)',
    position,
    cells: hosts.map((host) => toolCell(host, position)),
  }));
  if (hosts.some((host) => aboutInstructions(host).length > 0))
    rows.push({ name: '(instructions)', cells: hosts.map(instructionsCell) });
  return rows
    .map((row) => ({ row, severity: severityOf(row) }))
    .toSorted((a, b) => b.severity - a.severity)
    .map(({ row }) => row);
}

/** Some hosts sort keys, which would mark every line as changed. */
function orderedLike(value: ExactValue, model: ExactValue | undefined): ExactValue {
  if (Array.isArray(value) && Array.isArray(model))
    return value.map((item, at) => orderedLike(item, model[at]));
  if (!(value instanceof Map && model instanceof Map)) return value;
  const keys = new Set([...model.keys(), ...value.keys()].filter((key) => value.has(key)));
  return new Map([...keys].map((key) => [key, orderedLike(value.get(key) ?? null, model.get(key))]));
}

const shownText = (text: string): string => clip(revealed(text), LONGEST_SHOWN);
const shownJson = (json: string): string => visible(indent(unpaddedJson(json), LONGEST_SHOWN), '\n');

function definition(name: string, description: unknown, inputSchema: ExactValue, more = {}): string {
  return shownJson(stringifyExact({ name, description: description || undefined, inputSchema, ...more }));
}

export function cellDetail(
  input: HostInput,
  host: HostReport,
  position?: number,
): HostCellDetail | undefined {
  if (position === undefined) {
    const seen = host.instructions && shownText(host.instructions);
    const sent = shownText(input.instructions ?? '');
    return { issues: aboutInstructions(host), subject: 'instructions', sent, seen, tokens: null };
  }
  const [listed, tool] = [input.tools[position], host.tools[position]];
  if (!listed || !tool) return undefined;
  const results = troubledResults(host, tool.name);
  const ofResults = groupedBy(
    results.flatMap(({ issues }) => issues),
    ({ rule }) => rule,
  ).map(([first]) => first);
  const isBystander = losesAllTools(host) && worstStatus(tool.issues) !== 'rejected';
  const own = isBystander ? host.issues.filter(({ status }) => status === 'rejected') : tool.issues;
  const issues = [...own, ...ofResults].toSorted((a, b) => b.status.localeCompare(a.status));

  const [result] = results;
  const recorded = input.results.find(({ seq }) => seq === result?.seq);
  if (result && recorded && !own.includes(issues[0] as HostIssue)) {
    const structured = textAt(recorded.text, ['structuredContent']);
    const sent = shownText([...textBlocks(recorded.value), ...(structured ? [structured] : [])].join('\n'));
    return {
      issues,
      subject: 'result',
      sent,
      seen: result.seen && shownText(result.seen),
      tokens: result.tokens,
    };
  }
  const schema = parseExact(textAt(listed.text, ['inputSchema']) ?? 'null');
  const output =
    issues.some(({ path }) => path.startsWith('$.outputSchema')) && textAt(listed.text, ['outputSchema']);
  const { seen, tokens } = tool;
  return {
    issues,
    subject: 'definition',
    sent: definition(
      listed.name,
      listed.value.description,
      schema,
      output ? { outputSchema: parseExact(output) } : {},
    ),
    seen: seen && definition(seen.name, seen.description, orderedLike(parseExact(seen.inputSchema), schema)),
    tokens,
  };
}
