import { useEffect } from 'react';
import { goTo, placeOf } from '../../core/navigation';
import { useSession } from '../../core/session-context';

/** Selects the record that the command line named, once, when the file has been read. */
export function useAskedFrame(): void {
  const { id, askedFrame, indexed } = useSession();
  useEffect(() => {
    if (askedFrame && indexed === undefined && placeOf(id).askedFrameAt !== askedFrame.at)
      goTo(id, { frame: askedFrame.seq, askedFrameAt: askedFrame.at });
  }, [id, askedFrame, indexed]);
}
