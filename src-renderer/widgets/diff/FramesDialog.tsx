import { plural } from '@shared/format';
import type { ReactNode } from 'react';
import { useEngine } from '../../core/use-engine';
import { Dialog } from '../../ui/Dialog';
import { Empty } from '../../ui/Empty';
import { DiffView } from './DiffView';

export interface Frame {
  session: string;
  seq: number;
  title: string;
}

export function FramesDialog({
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
