import { formatDuration, plural } from '@shared/format';
import { X } from 'lucide-react';
import { memo, type PointerEvent, type ReactNode, useState } from 'react';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { changeLog, type TimeRange, useLogSettings } from '../../core/log-settings';

const HEIGHT = 24;
const FEWEST_BARS = 64;

type BarProps = Record<'bar' | 'bucketMs' | 'count' | 'failed' | 'height', number>;

/** Only the newest bar changes as frames come. */
const Bar = memo(({ bar, bucketMs, count, failed, height }: BarProps) => (
  <rect className={failed ? 'failed' : ''} x={bar + 0.1} width={0.8} y={HEIGHT - height} height={height}>
    <title>{`${plural(count, 'record')} and ${plural(failed, 'error')} at ${formatDuration(bar * bucketMs)}`}</title>
  </rect>
));

/** Traffic and errors over time. Dragging across it narrows the log, as `time>` and `time<` do. */
export function TimelineStrip(): ReactNode {
  const { id: session } = useSession();
  const { range } = useLogSettings(session);
  const { data } = useEngine('logTimeline', { session }, { topic: `log:${session}` });
  const [drag, setDrag] = useState<[anchor: number, reached: number]>();
  const { bucketMs = 1, records = [], errors = [] } = data ?? {};
  const bars = Math.max(records.length, FEWEST_BARS);
  const span = bars * bucketMs;
  // On a log scale, a single frame still shows beside a flood.
  const tallest = Math.log1p(Math.max(...records, 4));

  const timeAt = (event: PointerEvent): number => {
    const box = event.currentTarget.getBoundingClientRect();
    return Math.min(Math.max((event.clientX - box.left) / box.width, 0), 0.9999) * span;
  };
  const wholeBars = (times: number[]): TimeRange => ({
    from: Math.floor(Math.min(...times) / bucketMs) * bucketMs,
    to: (Math.floor(Math.max(...times) / bucketMs) + 1) * bucketMs,
  });
  const marked = drag ? wholeBars(drag) : range;

  return (
    <div className="log-strip">
      <svg
        role="img"
        aria-label="Traffic over time"
        viewBox={`0 0 ${bars} ${HEIGHT}`}
        preserveAspectRatio="none"
        onPointerDown={(event) => {
          if (event.button !== 0) return;
          event.currentTarget.setPointerCapture(event.pointerId);
          setDrag([timeAt(event), timeAt(event)]);
        }}
        onPointerMove={(event) => drag && setDrag([drag[0], timeAt(event)])}
        onPointerUp={() => {
          if (drag) changeLog(session, { range: range && drag[0] === drag[1] ? undefined : marked });
        }}
        onLostPointerCapture={() => setDrag(undefined)}
      >
        <title>Drag to narrow the log to a stretch of time</title>
        {marked && (
          <rect
            className="log-range"
            x={marked.from / bucketMs}
            width={(marked.to - marked.from) / bucketMs}
            height={HEIGHT}
          />
        )}
        {records.map(
          (count, bar) =>
            count > 0 && (
              <Bar
                key={bar}
                bar={bar}
                bucketMs={bucketMs}
                count={count}
                failed={errors[bar] ?? 0}
                height={Math.round(Math.max(3, (Math.log1p(count) / tallest) * (HEIGHT - 2)))}
              />
            ),
        )}
      </svg>
      {range && (
        <button
          type="button"
          className="badge"
          title="Show all of the time again"
          onClick={() => changeLog(session, { range: undefined })}
        >
          <span className="visually-hidden">Clear the time range</span>
          {formatDuration(range.from)} to {formatDuration(range.to)}
          <X />
        </button>
      )}
    </div>
  );
}
