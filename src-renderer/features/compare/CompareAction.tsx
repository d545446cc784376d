import { clip } from '@shared/format';
import { GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { DetailSubject } from '../../core/detail-subject';
import { useSession } from '../../core/session-context';
import { ContextMenuItem } from '../../ui/ContextMenu';
import { type Frame, FramesDialog } from '../../widgets/diff/FramesDialog';

/** The frame that was picked first. The second may be in any session. */
const usePicked = create<{ first?: Frame }>(() => ({}));

/** One frame is picked, and the menu of any other then compares the two. */
export function CompareAction({ part }: DetailSubject): ReactNode {
  const { id: session, name } = useSession();
  const { first } = usePicked();
  if (!part.hasBytes) return null;
  const title = clip(
    [`${name} #${part.seq}`, part.label, part.method, part.name].filter(Boolean).join(' · '),
    120,
  );
  const frame = { session, seq: part.seq, title };
  const isOther = first && (first.session !== session || first.seq !== part.seq);
  return (
    <>
      <ContextMenuItem
        icon={GitCompareArrows}
        label={`Select the ${part.label.toLowerCase()} to compare`}
        run={() => usePicked.setState({ first: frame })}
      />
      {isOther && (
        <ContextMenuItem
          icon={GitCompareArrows}
          label={`Compare with ${first.title}`}
          renderDialog={(close) => <FramesDialog frames={[first, frame]} onClose={close} />}
        />
      )}
    </>
  );
}
