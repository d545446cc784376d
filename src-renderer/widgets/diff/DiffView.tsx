import './diff.css';
import type { Difference, SideBySide } from '@shared/api/compare';
import { clip, formatCount } from '@shared/format';
import { visible } from '@shared/visible';
import type { ReactNode } from 'react';
import { JsonDiff } from '../editor/JsonDiff';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useSession } from '../../core/session-context';
import { Badge } from '../../ui/Badge';
import { Button } from '../../ui/Button';

interface DiffViewProps {
  diff: SideBySide;
  /** What stands over each side. */
  headings: [ReactNode, ReactNode];
  canIgnore?: boolean;
}

const VOLATILE = { time: 'a time', id: 'a random id' };

function IgnoreButton({ difference: { path, rule, excused } }: { difference: Difference }): ReactNode {
  const { id: session } = useSession();
  if (excused === 'follows') return null;
  const label = excused ? 'Stop ignoring' : 'Ignore';
  const change = excused ? { remove: rule } : { add: [rule] };
  return (
    <Button
      aria-label={`${label} ${path}`}
      title={excused ? `Remove the rule ${rule}` : `Save the rule ${rule} with the recording`}
      onClick={() => attempt(engine.changeIgnored({ session, ...change }))}
    >
      {label}
    </Button>
  );
}

function DifferenceRow({
  difference,
  canIgnore,
}: {
  difference: Difference;
  canIgnore?: boolean;
}): ReactNode {
  const { path, before, after, excused, volatile } = difference;
  const values = visible(`${before ?? 'nothing'} → ${after ?? 'nothing'}`);
  return (
    <li className={excused ? 'row muted' : 'row'}>
      <code className="truncate difference-path" title={clip(path, 500)}>
        <bdi>{visible(clip(path, 500))}</bdi>
      </code>
      <code className="grow truncate muted" title={values}>
        {values}
      </code>
      {volatile && <Badge title="It is likely to change on every run">{VOLATILE[volatile]}</Badge>}
      {excused === 'ignored' && <Badge>ignored</Badge>}
      {excused === 'follows' && (
        <Badge title="It repeats a value that is ignored or was replaced">expected</Badge>
      )}
      {canIgnore && <IgnoreButton difference={difference} />}
    </li>
  );
}

/** Each place that differs, over the two values side by side. */
export function DiffView({ diff, headings, canIgnore }: DiffViewProps): ReactNode {
  const { before, after, differences, differenceCount, clipped } = diff;
  const more = differenceCount - differences.length;
  return (
    <>
      {differences.length > 0 && (
        <ul className="differences" aria-label="Differences" tabIndex={canIgnore ? undefined : 0}>
          {differences.map((difference) => (
            <DifferenceRow key={difference.path} difference={difference} canIgnore={canIgnore} />
          ))}
          {more > 0 && <li className="row muted">and {formatCount(more)} more</li>}
        </ul>
      )}
      <div className="diff-headings muted">
        <span className="truncate">{headings[0]}</span>
        <span className="truncate">
          {headings[1]}
          {clipped && ' (only the start is shown)'}
        </span>
      </div>
      <JsonDiff label="Side by side" before={before} after={after} />
    </>
  );
}
