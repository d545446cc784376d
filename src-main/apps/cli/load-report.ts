// What `wirelens load` prints.
import { quoteCommandLine } from '@shared/command-line';
import { formatCount, formatDuration } from '@shared/format';
import { type CallPlace, cautionsOf, type LoadFinding, type LoadReport, summaryOf } from '@shared/load';
import { visible } from '@shared/visible';
import { SEVERITY_STYLES } from './finding-report';
import { printTable } from './table';
import { print } from './terminal';

export function printLoad(report: LoadReport, findings: LoadFinding[], recordings: string[]): void {
  const { tool, latencyMs, errors, slowest } = report;
  const frame = ({ connection, seq }: CallPlace): string =>
    recordings.length > 1 ? `#${seq} of connection ${connection}` : `#${seq}`;
  print([visible(tool), 'bold'], `: ${summaryOf(report)}`);
  if (latencyMs) {
    print('\n', ['Latency', 'bold']);
    printTable([Object.keys(latencyMs), Object.values(latencyMs).map(formatDuration)], { indent: 2 });
    print([
      `  Slowest: ${slowest.map((call) => `${frame(call)} ${formatDuration(call.ms)}`).join(', ')}`,
      'dim',
    ]);
  }
  if (errors.length > 0) print('\n', ['Errors', 'bold']);
  printTable(
    errors.map((error) => [
      formatCount(error.count),
      [error.kind, 'red'],
      [frame(error), 'dim'],
      error.message,
    ]),
    { indent: 2, right: [0] },
  );
  if (findings.length > 0) print('\n', ['Findings', 'bold']);
  printTable(
    findings.map((finding) => [
      formatCount(finding.count),
      [finding.rule, SEVERITY_STYLES[finding.severity]],
      [frame(finding), 'dim'],
      finding.title,
    ]),
    { indent: 2, right: [0] },
  );
  print();
  for (const caution of cautionsOf(report)) print([caution, 'yellow']);
  const first = errors[0] ?? findings[0] ?? slowest[0];
  if (first)
    print([
      `To see a frame: ${quoteCommandLine(['wirelens', 'open', '--frame', String(first.seq), recordings[first.connection - 1] ?? ''])}`,
      'dim',
    ]);
  if (recordings.length > 1)
    recordings.forEach((path, at) => print([`Connection ${at + 1}: ${path}`, 'dim']));
}
