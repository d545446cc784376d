import { clip, plural } from '@shared/format';
import { GitCompareArrows } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { useEngine } from '../../core/use-engine';
import type { DetailSubject } from '../../core/detail-subject';
import { useSession } from '../../core/session-context';
import { IconButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Empty } from '../../ui/Empty';
import { DiffView } from '../../widgets/diff/DiffView';

interface Frame {
  session: string;
  seq: number;
  title: string;
}

/** The frame that was picked first. The second may be in any session. */
const usePicked = create<{ first?: Frame }>(() => ({}));

function FramesDialog({
  frames: [before, after],
  onClose,
}: {
  frames: [Frame, Frame];
  onClose: () => void;
}): ReactNode {
  const { data, error } = useEngine('compareFrames', { before, after });
  const verdict =
    data && (data.differenceCount === 0 ? 'no difference' : plural(data.differenceCount, 'difference'));
  return (
    <Dialog title={verdict ? `Two frames: ${verdict}` : 'Two frames'} wide onClose={onClose}>
      <div className="frames-diff">
        {data ? (
          <DiffView diff={data} headings={[before.title, after.title]} />
        ) : (
          <Empty title={error ? 'The frames cannot be compared' : 'Comparing…'}>{error}</Empty>
        )}
      </div>
    </Dialog>
  );
}

/** The first press picks a frame, and a press on another compares the two. */
export function CompareAction({ part }: DetailSubject): ReactNode {
  const { id: session, name } = useSession();
  const { first } = usePicked();
  const [frames, setFrames] = useState<[Frame, Frame]>();
  if (!part.hasBytes) return null;
  const title = clip(
    [`${name} #${part.seq}`, part.label, part.method, part.name].filter(Boolean).join(' · '),
    120,
  );
  const frame = { session, seq: part.seq, title };
  const isFirst = first?.session === session && first.seq === part.seq;
  const press = (): void => {
    if (first && !isFirst) setFrames([first, frame]);
    usePicked.setState({ first: first ? undefined : frame });
  };
  const other = isFirst
    ? 'Compare: now select another frame, and press this there'
    : `Compare with ${first?.title}`;
  return (
    <>
      <IconButton
        icon={GitCompareArrows}
        label={first ? other : 'Compare with another frame'}
        className={first && 'compare-armed'}
        aria-pressed={isFirst}
        onClick={press}
      />
      {frames && <FramesDialog frames={frames} onClose={() => setFrames(undefined)} />}
    </>
  );
}
