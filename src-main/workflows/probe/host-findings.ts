// What hosts refuse, as findings: one for each cause and tool, however many hosts share it.
import type { Finding } from '@shared/findings';
import { groupedBy, hostLabels, type Occurrence, occurrencesIn } from '@shared/host-summary';
import { hostInputOf, MOST_RESULTS } from '../../analysis/hosts/input';
import { predict } from '../../analysis/hosts/predict';
import type { Findings } from '../../analysis/rules/findings';
import { quote } from '../../analysis/rules/rule';
import { flowAt } from '../../recording/flows/flows';
import { catalogOf } from '../../recording/flows/list-view';

/** The specification recommends a schema without `properties`, so a check of the protocol does not warn of it. */
const RECOMMENDED = 'no-properties';

/** The field of a tool's definition, or else `result`, that a finding is about. */
function fieldOf({ path = [] }: Finding): string {
  return path[1] === 'tools' ? String(path[3]) : 'result';
}

function fieldIn({ seq, issue }: Occurrence): string | undefined {
  return seq === undefined ? /\w+/.exec(issue.path)?.[0] : 'result';
}

/** Leaves out what another rule has already said of the same part of a tool, even if that rule is muted. */
export async function addHostFindings(findings: Findings): Promise<void> {
  const { recording, tallies } = findings;
  const input = hostInputOf(recording, recording.header.server.name, MOST_RESULTS);
  const listSeq = catalogOf(recording, 'tools').view.seq;
  if (!input || listSeq === undefined) return;
  const known = new Set(
    tallies
      .flatMap((tally) => [...tally.findings.values()])
      .filter(({ severity }) => severity !== 'info')
      .map((finding) => `${fieldOf(finding)} ${finding.tool}`),
  );
  const rejections = (await predict(input))
    .flatMap(occurrencesIn)
    .filter(({ issue }) => issue.status === 'rejected' && issue.rule !== RECOMMENDED)
    .filter((each) => !known.has(`${fieldIn(each)} ${each.tool}`));
  // A limit on the list drops each tool past it, and is one fault.
  const toolOf = ({ issue, tool }: Occurrence): string | undefined => (issue.path === '$' ? undefined : tool);
  for (const group of groupedBy(rejections, (each) => `${each.issue.rule} ${toolOf(each)}`)) {
    const [{ host, issue, seq }] = group;
    const whose = group.every((each) => each.issue.message === issue.message) ? '' : `${host.label}: `;
    const tool = toolOf(group[0]);
    const subject =
      tool === undefined
        ? `${seq === undefined ? 'Tools' : 'Results'} are`
        : `The ${seq === undefined ? 'tool' : 'result of'} ${quote(tool)} is`;
    const response = seq === undefined ? listSeq : (flowAt(recording, seq)?.endSeq ?? seq);
    findings.report(
      'host-rejection',
      { slot: recording.slotOf(response), from: 'server' },
      `${subject} lost in ${hostLabels(group).join(', ')}${issue.path === '$' ? '' : `, at ${issue.path}`}. ${whose}${issue.message}`,
      { tool, fix: `${issue.fix} For each host’s side of it, run wirelens hosts.` },
    );
  }
}
