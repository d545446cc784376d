import type { ReactNode } from 'react';
import { goTo } from '../../core/navigation';
import { useSession } from '../../core/session-context';

export function FrameLink({ seq }: { seq: number }): ReactNode {
  const { id } = useSession();
  return (
    <button type="button" className="link" onClick={() => goTo(id, { frame: seq })}>
      Show frame #{seq}
    </button>
  );
}
