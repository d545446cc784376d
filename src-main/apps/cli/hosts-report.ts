// What hosts make of a server, as text, JSON and JUnit.
import { clip, formatCount, plural } from '@shared/format';
import { HOST_STATUSES, type HostIssue, type HostReport, type HostStatus } from '@shared/host-report';
import {
  BASIS_WORDS,
  evidenceText,
  groupedBy,
  headlineOf,
  hostLabels,
  knowsTools,
  losesAllTools,
  type Occurrence,
  occurrencesIn,
} from '@shared/host-summary';
import { RawJson, stringifyExact } from '@shared/json/exact';
import { TOKENIZER } from '@shared/tokens';
import { visible } from '@shared/visible';
import type { JunitCase } from './junit';
import { printTable } from './table';
import { type Piece, print, type Style } from './terminal';

export type FailOn = HostIssue['status'];

const OTHERS_NAMED = 5;
const WORDS = { rejected: ['lost', 'red'], altered: ['changed', 'yellow'] } satisfies Record<
  FailOn,
  [string, Style]
>;

export const fails = ({ status }: { status: HostStatus }, failOn: FailOn): boolean =>
  HOST_STATUSES.indexOf(status) >= HOST_STATUSES.indexOf(failOn);

export function hostsJson(hosts: HostReport[], serverName: string): string {
  return stringifyExact({
    hosts: hosts.map((host) => ({
      ...host,
      tools: host.tools.map(({ seen, ...tool }) => ({
        ...tool,
        seen: seen && { ...seen, inputSchema: new RawJson(seen.inputSchema) },
      })),
    })),
    serverName,
    tokenizer: TOKENIZER,
  });
}

function subjectOf({ tool, seq }: Occurrence): string {
  if (tool === undefined) return '';
  return `${visible(clip(tool, 80))}${seq === undefined ? '' : ` (result of #${seq})`}`;
}

const placeOf = (each: Occurrence): string =>
  [subjectOf(each), each.issue.path === '$' ? '' : visible(clip(each.issue.path, 120))]
    .filter(Boolean)
    .join('  ');

/** One case for each host. One of which little is known is skipped, and does not pass. */
export function hostCases(hosts: HostReport[], failOn: FailOn): JunitCase[] {
  return hosts.map((host): JunitCase => {
    const all = occurrencesIn(host);
    const details = all
      .map((each) =>
        `${placeOf(each)}\n${each.issue.message}\nFix: ${each.issue.fix}\n${evidenceText(each.issue)}`.trim(),
      )
      .join('\n\n');
    const failure = all.find(({ issue }) => fails(issue, failOn));
    if (failure) {
      const message = `${subjectOf(failure)}: ${failure.issue.message}`.replace(/^: /, '');
      return { name: host.id, problem: { kind: 'failure', message, details } };
    }
    if (all.length > 0 || knowsTools(host)) return { name: host.id, output: details };
    return { name: host.id, problem: { kind: 'skipped', message: 'nothing known' } };
  });
}

/** Explains each host's first case of one cause, and only names the other tools. */
function printCause(cause: [Occurrence, ...Occurrence[]]): void {
  const [{ issue }] = cause;
  print(WORDS[issue.status], ' ', [issue.rule, 'bold']);
  const firsts = groupedBy(cause, ({ host }) => host).map(([first]) => first);
  const fixes = groupedBy(firsts, (each) => each.issue.fix);
  for (const atPlace of groupedBy(firsts, placeOf)) {
    if (placeOf(atPlace[0])) print('  ', placeOf(atPlace[0]));
    for (const alike of groupedBy(atPlace, (each) => `${each.losesAll} ${each.issue.message}`)) {
      const [{ losesAll, issue: said }] = alike;
      const effect = losesAll ? ' (every tool is lost)' : '';
      print(`    ${hostLabels(alike).join(', ')}`, [effect, 'red'], `: ${visible(clip(said.message, 400))}`);
      if (fixes.length > 1) print(['      Fix: ', 'dim'], said.fix);
    }
  }
  const explained = new Set(firsts.map(subjectOf));
  const others = [...new Set(cause.map(subjectOf))].filter((subject) => !explained.has(subject));
  const rest = others.length - OTHERS_NAMED;
  if (others.length > 0)
    print(
      ['  Also: ', 'dim'],
      others.slice(0, OTHERS_NAMED).join(', '),
      rest > 0 ? ` and ${formatCount(rest)} more` : '',
    );
  if (fixes.length === 1) print(['  Fix: ', 'dim'], issue.fix);
  print();
}

function verdictOn(parts: { status: HostStatus }[], unharmed: string): Piece {
  const counts = (['rejected', 'altered'] as const).flatMap((status) => {
    const count = parts.filter((part) => part.status === status).length;
    return count > 0 ? { text: `${formatCount(count)} ${WORDS[status][0]}`, style: WORDS[status][1] } : [];
  });
  return [counts.map(({ text }) => text).join(', ') || unharmed, counts[0]?.style ?? 'dim'];
}

function hostRow(host: HostReport, hasResults: boolean): Piece[] {
  const { id, basis, version, model, tokens, tools, results, unknown } = host;
  const knowsResults = basis !== 'reported' && !unknown.includes('results');
  return [
    id,
    losesAllTools(host) ? ['all lost', 'red'] : verdictOn(tools, knowsTools(host) ? 'same' : 'nothing known'),
    ...(hasResults ? [verdictOn(results, knowsResults ? 'same' : 'nothing known')] : []),
    tokens === null || losesAllTools(host) ? '' : formatCount(tokens),
    [`${BASIS_WORDS[basis]}${version ? ` on ${version}` : ''}${model ? ` with ${model}` : ''}`, 'dim'],
  ];
}

export function printHosts(hosts: HostReport[], serverName: string, resultCount: number): void {
  const { title, details } = headlineOf(hosts);
  print([`${title}.`, 'bold'], ...details.map((detail) => ` ${detail}.`));
  print();
  const all = hosts.flatMap(occurrencesIn);
  for (const status of ['rejected', 'altered'])
    groupedBy(
      all.filter(({ issue }) => issue.status === status),
      ({ issue }) => issue.rule,
    ).forEach(printCause);
  const hasResults = resultCount > 0;
  const heading = ['host', 'tools', ...(hasResults ? ['results'] : []), 'tokens', 'basis'];
  printTable(
    [heading.map((word): Piece => [word, 'bold']), ...hosts.map((host) => hostRow(host, hasResults))],
    {
      right: [heading.indexOf('tokens')],
    },
  );
  print();
  const checked = hasResults
    ? `${plural(resultCount, 'result')} checked.`
    : 'No result was checked: give a recording that has calls.';
  print([
    `The server is named ${JSON.stringify(serverName)} (--as). Tokens are ${TOKENIZER}. ${checked}`,
    'dim',
  ]);
  print(['--json has what each model gets, and the source of each fact.', 'dim']);
}
