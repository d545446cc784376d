import type { LoadView } from '@shared/api/load';
import { formatCount, formatDuration, plural } from '@shared/format';
import { cautionsOf, type LoadReport, summaryOf } from '@shared/load';
import type { ReactNode } from 'react';
import { Facts } from '../../ui/Facts';
import { Notice } from '../../ui/Notice';
import { Chart } from './Chart';

const formatRate = (perSecond: number): string => formatCount(Math.round(perSecond));

interface ShowsFrames {
  onShowFrame: (seq: number) => void;
}

function Figures({ report, onShowFrame }: { report: LoadReport } & ShowsFrames): ReactNode {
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
  const causes = errors.map(({ seq, count, kind, message }) => (
    <p key={seq}>
      {link(seq)}{' '}
      <span className="tone-error">
        {formatCount(count)} × {kind}
      </span>{' '}
      <bdi>{message}</bdi>
    </p>
  ));
  return (
    <>
      {cautions.length > 0 && <Notice tone="warning">{cautions.join(' ')}</Notice>}
      <Facts
        facts={[
          ['Latency', latency.length > 0 && latency.join(' · ')],
          ['Slowest', slow.length > 0 && <div className="load-slowest">{slow}</div>],
          ['Errors', causes.length > 0 && causes],
        ]}
      />
    </>
  );
}

export function LoadResult({ view, onShowFrame }: { view: LoadView } & ShowsFrames): ReactNode {
  const { samples, report, calls } = view;
  return (
    <>
      {samples.length > 1 && (
        <div className="load-charts">
          <Chart
            title="Calls a second"
            samples={samples}
            format={formatRate}
            series={[{ field: 'callsPerSecond', label: 'last', tone: 'accent' }]}
          />
          <Chart
            title="Latency"
            samples={samples}
            format={formatDuration}
            series={[
              { field: 'p50', label: 'p50', tone: 'accent' },
              { field: 'p99', label: 'p99', tone: 'warning' },
            ]}
          />
          <Chart
            title="Errors a second"
            samples={samples}
            format={formatRate}
            series={[{ field: 'errorsPerSecond', label: 'last', tone: 'error' }]}
          />
        </div>
      )}
      {!report && <p className="muted">{plural(calls, 'call')} so far</p>}
      <p role="status">
        <strong>{report && summaryOf(report)}</strong>
      </p>
      {report && <Figures report={report} onShowFrame={onShowFrame} />}
    </>
  );
}
