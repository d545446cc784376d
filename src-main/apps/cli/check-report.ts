// A check's outcome as text, JSON and JUnit.
import type { CheckReport, Coverage, FindingGroup, MethodLatency, ProbeVerdict } from '@shared/api/findings';
import { bySeverity, type Finding, type Severity } from '@shared/findings';
import { formatBytes, formatCount, formatDuration, plural } from '@shared/format';
import { stringifyExact } from '@shared/json/exact';
import { formatPath } from '@shared/json/text';
import { formatTokens, TOKENIZER, totalTokens } from '@shared/tokens';
import { breaksLock, type LockComparison } from '../../analysis/lock/definitions';
import { RULES } from '../../analysis/rules/rule-list';
import { SEVERITY_STYLES } from './finding-report';
import type { JunitCase } from './junit';
import { lockCase, lockJson, printLock } from './lock-report';
import { printTable } from './table';
import { type Piece, print } from './terminal';

const SHOWN_PER_RULE = 10;
const LARGEST_TOOLS = 5;
const INDENTED = { indent: 2 };
const READINESS_WORDS = { relies: 'change', clear: 'ok', 'not-seen': 'not seen' };

export interface CheckOutcome extends CheckReport {
  probes: ProbeVerdict[];
  coverage: Coverage;
  /** Muted rules included. */
  groups: FindingGroup[];
  tools: { name: string; bytes: number; tokens: number | null }[];
  latency: MethodLatency[];
  failOn: Severity;
  lock?: LockComparison;
}

const heard = ({ groups }: CheckOutcome): FindingGroup[] => groups.filter(({ muted }) => !muted);
const fails = (found: { severity: Severity }, { failOn }: CheckOutcome): boolean =>
  bySeverity(found, { severity: failOn }) <= 0;
const lineOf = ({ seq, message, count }: Finding): string =>
  `#${seq} ${message}${count > 1 ? ` (${formatCount(count)} times)` : ''}`;

export function hasFailed(outcome: CheckOutcome): boolean {
  if (outcome.lock && breaksLock(outcome.lock)) return true;
  return heard(outcome).some((group) => fails(group, outcome));
}

export function checkJson(outcome: CheckOutcome): string {
  const {
    path,
    protocolVersion = null,
    failure,
    probes,
    revisions,
    readiness,
    tools,
    latency,
    groups,
  } = outcome;
  const findings = heard(outcome).flatMap((group) =>
    group.findings.map(({ rule, severity, message, fix, seq, side, count, tool, path: place }) => ({
      rule,
      severity,
      message,
      fix,
      seq,
      side,
      count,
      tool,
      path: place && formatPath(place),
      spec: group.rule.spec,
    })),
  );
  return stringifyExact({
    findings,
    muted: groups.filter(({ muted }) => muted).map(({ rule }) => rule.id),
    protocolVersion,
    failure: failure && {
      stage: failure.stage,
      message: failure.message,
      evidence: failure.evidence,
      advice: failure.advice,
    },
    probes,
    revisions,
    readiness,
    tools: tools.map(({ name, bytes, tokens }) => ({ name, bytes, estimatedTokens: tokens })),
    tokenizer: TOKENIZER,
    latency: latency.map(({ medianMs, p95Ms, ...rest }) => ({
      ...rest,
      medianMs: Number(medianMs.toFixed(2)),
      p95Ms: Number(p95Ms.toFixed(2)),
    })),
    coverage: outcome.coverage,
    lock: outcome.lock && lockJson(outcome.lock),
    recording: path,
  });
}

/** One case for each rule, so that a CI system sees a fault come and go. */
export function checkCases(outcome: CheckOutcome): JunitCase[] {
  const { failure, probes, groups, revisions, readiness } = outcome;
  const rules = RULES.map(({ id, seesProbes }): JunitCase => {
    const group = groups.find(({ rule }) => rule.id === id);
    const probe = probes.find(({ rule }) => rule === id);
    const skipped = group?.muted
      ? 'muted'
      : !group && (probe ? probe.skipped : seesProbes && 'the probe was not made');
    if (skipped) return { name: id, problem: { kind: 'skipped', message: skipped } };
    const [first] = group?.findings ?? [];
    if (!group || !first) return { name: id };
    const details = [...group.findings.map(lineOf), `Fix: ${first.fix}`, group.rule.spec].join('\n');
    return fails(group, outcome)
      ? { name: id, problem: { kind: 'failure', message: first.message, details } }
      : { name: id, output: details };
  });
  const output = [
    ...revisions.map(({ revision, accepted, detail }) => `${revision}: ${acceptance(accepted)}. ${detail}`),
    ...readiness
      .filter(({ state }) => state === 'relies')
      .map(({ feature, replacement }) => `For 2026-07-28, ${feature}: ${replacement}`),
    outcome.coverage.summary,
  ].join('\n');
  const problem =
    failure &&
    ({
      kind: 'error',
      message: failure.message,
      details: [...(failure.evidence ?? []), failure.advice ?? ''].join('\n'),
    } as const);
  return [
    { name: 'connection', problem, output },
    ...rules,
    ...(outcome.lock ? [lockCase(outcome.lock)] : []),
  ];
}

const acceptance = (accepted: boolean | null): string =>
  accepted === null ? 'unknown' : accepted ? 'yes' : 'no';

function heading(title: string): void {
  print();
  print([title, 'bold']);
}

function printGroup({ rule, severity, findings, more }: FindingGroup): void {
  print([severity, SEVERITY_STYLES[severity]], ' ', [rule.id, 'bold'], `  ${rule.title}`);
  const shown = findings.slice(0, SHOWN_PER_RULE);
  for (const finding of shown) print(`  ${lineOf(finding)}`);
  const left = more + findings.length - shown.length;
  if (left > 0) print(`  and ${formatCount(left)} more`);
  print(['  Why: ', 'dim'], rule.why);
  for (const fix of new Set(shown.map((finding) => finding.fix))) print(['  Fix: ', 'dim'], fix);
  print([`  ${rule.spec}`, 'dim']);
  print();
}

export function printCheck(outcome: CheckOutcome): void {
  const { probes, revisions, readiness, tools, latency, groups, failure } = outcome;
  const found = heard(outcome);
  found.forEach(printGroup);
  const count = (severity: Severity): number =>
    found.flatMap(({ findings }) => findings).filter((finding) => finding.severity === severity).length;
  const muted = groups.filter((group) => group.muted).map(({ rule }) => rule.id);
  const summary =
    found.length > 0
      ? `${plural(count('error'), 'error')}, ${plural(count('warning'), 'warning')}, ${count('info')} info`
      : 'No findings';
  print(
    [`${summary}${failure ? ', but the check did not get to its end' : ''}.`, 'bold'],
    muted.length > 0 ? ` Muted: ${muted.join(', ')}.` : '',
  );

  if (probes.length > 0) heading('Probes');
  for (const { title, passed, skipped, detail = skipped } of probes)
    print(
      `  ${title}: `,
      passed === null ? 'not checked' : [acceptance(passed), passed ? 'green' : 'yellow'],
      [detail ? ` (${detail})` : '', 'dim'],
    );
  if (revisions.length > 0) heading('Protocol versions that the server accepts');
  printTable(
    revisions.map(({ revision, accepted, detail }) => [
      revision,
      [acceptance(accepted), accepted ? 'green' : undefined],
      [detail, 'dim'],
    ]),
    INDENTED,
  );
  if (readiness.length > 0) heading('Ready for 2026-07-28');
  printTable(
    readiness.flatMap(({ feature, state, evidence, replacement }): Piece[][] => [
      [[READINESS_WORDS[state], state === 'relies' ? 'yellow' : undefined], `${feature}: ${evidence}`],
      ...(state === 'clear' ? [] : [['', replacement]]),
    ]),
    INDENTED,
  );
  const size = (some: typeof tools): string =>
    `${formatBytes(some.reduce((sum, { bytes }) => sum + bytes, 0))}, ${formatTokens(totalTokens(some.map(({ tokens }) => tokens)))}`;
  if (tools.length > 0) heading(`${plural(tools.length, 'tool')}: ${size(tools)} (${TOKENIZER})`);
  const largest = tools.toSorted((a, b) => b.bytes - a.bytes).slice(0, LARGEST_TOOLS);
  printTable(
    largest.map((tool) => [tool.name, [size([tool]), 'dim']]),
    INDENTED,
  );
  if (latency.length > 0) {
    heading('Latency');
    const rows = latency.map(({ method, count: calls, medianMs, p95Ms }) => [
      method,
      formatCount(calls),
      formatDuration(medianMs),
      formatDuration(p95Ms),
    ]);
    printTable([['method', 'count', 'median', 'p95'], ...rows], { ...INDENTED, right: [1, 2, 3] });
  }
  if (outcome.lock) {
    heading('Lock');
    printLock(outcome.lock);
  }
  print();
  print(outcome.coverage.summary);
}
