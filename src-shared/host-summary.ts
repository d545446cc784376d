// Hosts' reports as people read them: by cause, and not host by host.
import { formatCount, plural } from './format';
import type { Aspect, Basis, HostIssue, HostReport } from './host-report';

export const BASIS_WORDS: Record<Basis, string> = {
  measured: 'measured',
  source: 'from its source',
  reported: 'reported',
};

export const evidenceText = ({ basis, source, version, date }: HostIssue): string =>
  `${BASIS_WORDS[basis]}: ${source}${version && !source.includes(version) ? ` ${version}` : ''}, ${date}`;

export const losesAllTools = ({ issues }: Pick<HostReport, 'issues'>): boolean =>
  issues.some(({ status }) => status === 'rejected');

const OF_A_TOOL: Aspect[] = ['names', 'descriptions', 'schemas'];

/** Whether no issue means no change. A list of reported refusals says nothing of what is kept. */
export const knowsTools = ({ basis, unknown }: Pick<HostReport, 'basis' | 'unknown'>): boolean =>
  basis !== 'reported' && !unknown.some((aspect) => OF_A_TOOL.includes(aspect));

/** One issue of one host, with what it is about: a tool, a tool's result, or with neither the list or the instructions. */
export interface Occurrence {
  host: HostReport;
  issue: HostIssue;
  tool?: string;
  /** Of a tool's definition, in the list. */
  position?: number;
  /** Of a result's request. */
  seq?: number;
  /** It takes every other tool with it. */
  losesAll: boolean;
}

/** A host's issue that only repeats one of its tools' is left out. */
export function occurrencesIn(host: HostReport): Occurrence[] {
  const fatal = new Set(host.issues.filter(({ status }) => status === 'rejected').map(({ rule }) => rule));
  const inTools = host.tools.flatMap(({ name: tool, issues }, position) =>
    issues.map((issue) => ({
      host,
      issue,
      tool,
      position,
      losesAll: issue.status === 'rejected' && fatal.has(issue.rule),
    })),
  );
  const repeated = new Set(inTools.filter(({ losesAll }) => losesAll).map(({ issue }) => issue.rule));
  return [
    ...host.issues
      .filter(({ rule, status }) => status !== 'rejected' || !repeated.has(rule))
      .map((issue) => ({ host, issue, losesAll: issue.status === 'rejected' })),
    ...inTools,
    ...host.results.flatMap(({ tool, seq, issues }) =>
      issues.map((issue) => ({ host, issue, tool, seq, losesAll: false })),
    ),
  ];
}

/** In the order of each key's first item. */
export function groupedBy<Item>(items: Item[], keyOf: (item: Item) => unknown): [Item, ...Item[]][] {
  const groups = new Map<unknown, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

export const hostLabels = (occurrences: Occurrence[]): string[] => [
  ...new Set(occurrences.map(({ host }) => host.label)),
];

export interface Headline {
  /** How many tools are the cause of a loss. */
  lost: number;
  /** Something is rejected, though it may be only a result. */
  rejected: boolean;
  title: string;
  details: string[];
}

export function headlineOf(hosts: HostReport[]): Headline {
  const all = hosts.flatMap(occurrencesIn);
  const having = (status: string, key: 'position' | 'seq'): Set<number> =>
    new Set(all.flatMap((each) => (each.issue.status === status ? (each[key] ?? []) : [])));
  const [lostTools, lostResults] = [having('rejected', 'position'), having('rejected', 'seq')];
  const changedTools = [...having('altered', 'position')].filter((each) => !lostTools.has(each)).length;
  const changedResults = [...having('altered', 'seq')].filter((each) => !lostResults.has(each)).length;
  const total = plural(hosts[0]?.tools.length ?? 0, 'tool');
  const emptied = hosts.filter(losesAllTools).length;
  const is = (count: number): string => (count === 1 ? 'is' : 'are');
  const ofTotal = (count: number): string => `${formatCount(count)} of ${total} ${is(count)}`;
  const [title = 'No known loss or change', ...details] = [
    lostTools.size > 0 && `${ofTotal(lostTools.size)} lost in some host`,
    emptied > 0 && `${plural(emptied, 'host')} ${emptied === 1 ? 'loses' : 'lose'} every tool`,
    lostResults.size > 0 && `${plural(lostResults.size, 'result')} ${is(lostResults.size)} refused`,
    changedTools > 0 &&
      `${lostTools.size > 0 ? `${plural(changedTools, 'more tool')} ${is(changedTools)}` : ofTotal(changedTools)} changed`,
    changedResults > 0 && `${plural(changedResults, 'result')} ${is(changedResults)} changed`,
    all.some(({ tool, issue }) => tool === undefined && issue.status === 'altered') &&
      'The instructions are changed',
  ].filter((part) => part !== false);
  return {
    lost: lostTools.size,
    rejected: hosts.some(({ status }) => status === 'rejected'),
    title,
    details,
  };
}
