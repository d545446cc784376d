import type { LoadView } from '@shared/api/load';
import { formatCount, formatDuration, plural } from '@shared/format';
import { cautionsOf, type LoadFinding, type LoadReport, summaryOf } from '@shared/load';
import type { ReactNode } from 'react';
import { Facts } from '../../ui/Facts';
import { Notice } from '../../ui/Notice';
import { Chart } from './Chart';

const formatRate = (perSecond: number): string => formatCount(Math.round(perSecond));

interface ShowsFrames {
  onShowFrame: (seq: number) => void;
}

function Figures({
  report,
  findings,
  onShowFrame,
}: { report: LoadReport; findings: LoadFinding[] } & ShowsFrames): ReactNode {
  const { latencyMs, slowest, errors } = report;
  const link = (seq: number): ReactNode => (
    <button type="button" className="link" aria-label={`Show frame #${seq}`} onClick={() => onShowFrame(seq)}>
      #{seq}
    </button>
  );
  const cautions = cautionsOf(report);
  const latency = Object.entries(latencyMs ?? {}).map(([name, ms]) => `${name} ${formatDuration(ms)}`);
  const slow = slowest.map(({ seq, ms }) => (
    <span key={seq}>
      {link(seq)} {formatDuration(ms)}
    </span>
  ));
  const counted = (
    rows: { count: number; name: string; tone: string; seq: number; text: string }[],
  ): ReactNode =>
    rows.length > 0 && (
      <div className="load-causes">
        {rows.map(({ count, name, tone, seq, text }) => (
          <p key={`${name} ${seq}`}>
            <span>{formatCount(count)} ×</span>
            <span className={`tone-${tone}`}>{name}</span>
            {link(seq)}
            <bdi>{text}</bdi>
          </p>
        ))}
      </div>
    );
  return (
    <>
      {cautions.length > 0 && <Notice tone="warning">{cautions.join(' ')}</Notice>}
      <Facts
        facts={[
          ['Latency', latency.length > 0 && latency.join(' · ')],
          ['Slowest', slow.length > 0 && <div className="load-slowest">{slow}</div>],
          [
            'Errors',
            counted(errors.map((each) => ({ ...each, name: each.kind, tone: 'error', text: each.message }))),
          ],
          [
            'Findings',
            counted(
              findings.map((each) => ({ ...each, name: each.rule, tone: each.severity, text: each.title })),
            ),
          ],
        ]}
      />
    </>
  );
}

export function LoadResult({ view, onShowFrame }: { view?: LoadView } & ShowsFrames): ReactNode {
  const { samples = [], report, findings = [], calls = 0 } = view ?? {};
  const running = view !== undefined && !report;
  return (
    <>
      {/* There from the start, so that Stop does not move away from under the pointer. */}
      {(!report || samples.length > 1) && (
        <div className="load-charts">
          <Chart
            title="Calls a second"
            samples={samples}
            running={running}
            format={formatRate}
            series={[{ field: 'callsPerSecond', tone: 'accent' }]}
          />
          <Chart
            title="Latency"
            samples={samples}
            running={running}
            format={formatDuration}
            series={[
              { field: 'p50', label: 'p50', tone: 'accent' },
              { field: 'p99', label: 'p99', tone: 'warning' },
            ]}
          />
          <Chart
            title="Errors a second"
            samples={samples}
            running={running}
            format={formatRate}
            series={[{ field: 'errorsPerSecond', tone: 'error' }]}
          />
        </div>
      )}
      <p className="load-summary">
        {running && <span className="muted">{plural(calls, 'call')} so far</span>}
        <span role="status">
          <strong>{report && summaryOf(report)}</strong>
        </span>
      </p>
      {report && <Figures report={report} findings={findings} onShowFrame={onShowFrame} />}
    </>
  );
}
