import type { ComparedSide } from '@shared/api/compare';
import { ArrowLeftRight, FolderOpen, GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { useSession } from '../../core/session-context';
import { IconButton } from '../../ui/Button';
import { formatMoment } from '../../ui/dates';
import { Empty } from '../../ui/Empty';
import { Changes, summaryOf } from './Changes';
import { IgnoredPaths } from '../../widgets/diff/IgnoredPaths';

interface Choice {
  /** What this recording is compared with. By default the run before the last restart. */
  other?: ComparedSide;
  /** The other side counts as the later one. */
  swapped?: boolean;
}

const RECORDINGS_OFFERED = 50;
const useChoices = create<Record<string, Choice>>(() => ({}));

const timeOf = (started: string): string => formatMoment(started, 'medium');
const valueOf = ({ path, run }: ComparedSide): string => JSON.stringify({ path, run });

export function ComparePane(): ReactNode {
  const { id: session, path, live } = useSession();
  const choice = useChoices((choices) => choices[session]);
  const { data: runs } = useEngine('runs', { session }, { topic: `lists:${session}` });
  const { data: library = [] } = useEngine('recentRecordings', {}, { topic: 'recordings' });
  const choose = (change: Choice): void => useChoices.setState({ [session]: { ...choice, ...change } });

  const earlier = (runs ?? []).slice(0, -1).toReversed();
  const other = choice?.other ?? (earlier[0] && { path, run: earlier[0].number });
  const own = { path, run: other?.path === path ? runs?.length : undefined };
  const sides = other && (choice?.swapped ? { before: own, after: other } : { before: other, after: own });
  const { data, error } = useEngine('comparison', runs && sides && { session, ...sides }, {
    topic: `calls:${session}`,
    costly: true,
  });

  const runOptions = earlier.map(({ number, started }) => ({
    side: { path, run: number },
    label: `Run ${number}, ${timeOf(started)}`,
  }));
  const fileOptions = library
    .filter((item) => item.path !== path)
    .slice(0, RECORDINGS_OFFERED)
    .map((item) => ({ side: { path: item.path }, label: `${item.name}, ${timeOf(item.started)}` }));
  if (other && other.path !== path && !fileOptions.some(({ side }) => side.path === other.path))
    fileOptions.unshift({ side: other, label: other.path.split(/[\\/]/).at(-1) ?? '' });
  const groups = { 'Before a restart': runOptions, Recordings: fileOptions };
  const otherLabel = [...runOptions, ...fileOptions].find(
    ({ side }) => other && valueOf(side) === valueOf(other),
  )?.label;
  const ownLabel = own.run ? `Run ${own.run}, the latest` : live ? 'This session' : 'This recording';
  const chooseFile = async (): Promise<void> => {
    const file = await engine.chooseRecording({});
    if (file !== undefined) choose({ other: { path: file } });
  };

  return (
    <>
      <div className="toolbar">
        <select
          className="input compare-choice"
          aria-label="Compare with"
          value={other ? valueOf(other) : ''}
          onChange={(event) => choose({ other: JSON.parse(event.target.value) as ComparedSide })}
        >
          {!other && <option value="">Compare with…</option>}
          {Object.entries(groups).map(
            ([group, options]) =>
              options.length > 0 && (
                <optgroup key={group} label={group}>
                  {options.map(({ side, label }) => (
                    <option key={valueOf(side)} value={valueOf(side)}>
                      {label}
                    </option>
                  ))}
                </optgroup>
              ),
          )}
        </select>
        <IconButton icon={FolderOpen} label="Compare with a file" onClick={() => attempt(chooseFile())} />
        <IconButton
          icon={ArrowLeftRight}
          label="Swap before and after"
          aria-pressed={choice?.swapped === true}
          onClick={() => choose({ swapped: !choice?.swapped })}
        />
        <span role="status" aria-label="Comparison" className="grow truncate">
          {data && summaryOf(data.rows)}
        </span>
        <IgnoredPaths suggested={data?.suggested} />
      </div>
      {error ? (
        <Empty title="They cannot be compared">{error}</Empty>
      ) : data ? (
        <Changes
          comparison={data}
          labels={choice?.swapped ? [ownLabel, otherLabel] : [otherLabel, ownLabel]}
        />
      ) : other || !runs ? (
        <Empty title="Comparing…" />
      ) : (
        <Empty icon={GitCompareArrows} title="Nothing to compare with yet">
          {live
            ? 'Restart the server to see what has changed in it, or choose a recording above.'
            : 'Choose another recording above.'}
        </Empty>
      )}
    </>
  );
}
