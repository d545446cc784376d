import type { LoadSample } from '@shared/load';
import type { ReactNode } from 'react';

const BOX = { width: 200, height: 60 };

export interface Series {
  field: Exclude<keyof LoadSample, 'seconds'>;
  label?: string;
  tone: 'accent' | 'warning' | 'error';
}

interface ChartProps {
  title: string;
  samples: LoadSample[];
  /** While the run goes on, the latest values stand under the chart. */
  running: boolean;
  series: Series[];
  format: (value: number) => string;
}

/** From 0 to the highest value, over the time of the samples. */
export function Chart({ title, samples, running, series, format }: ChartProps): ReactNode {
  const highest = Math.max(0, ...series.flatMap(({ field }) => samples.map((sample) => sample[field] ?? 0)));
  const [start, end] = [samples[0]?.seconds ?? 0, samples.at(-1)?.seconds ?? 0];
  const pointsOf = ({ field }: Series): string =>
    samples
      .flatMap(({ seconds, [field]: value }) =>
        value === null
          ? []
          : `${(BOX.width * (seconds - start)) / (end - start || 1)},${BOX.height * (1 - value / (highest || 1))}`,
      )
      .join(' ');
  return (
    <figure className="load-chart">
      <figcaption className="row">
        <strong className="grow truncate">{title}</strong>
        {highest > 0 && <span className="muted">up to {format(highest)}</span>}
      </figcaption>
      <svg viewBox={`0 0 ${BOX.width} ${BOX.height}`} preserveAspectRatio="none" aria-hidden>
        {series.map((each) => (
          <polyline key={each.field} className={`tone-${each.tone}`} points={pointsOf(each)} />
        ))}
      </svg>
      <p className="row">
        {series.map(({ field, label, tone }) => (
          <span key={field} className={`tone-${tone}`}>
            {label} {running && format(samples.findLast((sample) => sample[field] !== null)?.[field] ?? 0)}
          </span>
        ))}
        <span className="grow" />
        {samples.length > 0 && (
          <span className="muted">
            {Math.floor(start)} to {Math.ceil(end)} s
          </span>
        )}
      </p>
    </figure>
  );
}
