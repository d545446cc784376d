import { useLogSettings } from '../../core/log-settings';
import { usePlace } from '../../core/navigation';
import { useRaw } from '../../core/raw-state';
import { useSession } from '../../core/session-context';
import { useEngine } from '../../core/use-engine';

export interface ShownFrame {
  /** The record in the detail pane: the selected one, or else the latest call. */
  seq?: number;
  isPicked: boolean;
  /** What the user sent last on a live connection, from a form or from Raw. */
  latest?: number;
}

export function useShownFrame(): ShownFrame {
  const { id: session, live } = useSession();
  const picked = usePlace(session, 'frame');
  const { hiddenAt } = useLogSettings(session);
  const { sent = 0 } = useRaw(session);
  const { data: called = 0 } = useEngine('latestCall', live ? { session } : undefined, {
    topic: `calls:${session}`,
  });
  const latest = Math.max(called, sent) || undefined;
  return {
    seq: picked ?? (latest === hiddenAt ? undefined : latest),
    isPicked: picked !== undefined,
    latest,
  };
}
