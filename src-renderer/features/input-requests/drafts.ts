import type { PendingInput } from '@shared/api/calls';
import { useState } from 'react';
import { useSession } from '../../core/session-context';

/** Half-written responses, which outlive a look at another view or session. */
const drafts = new Map<string, unknown>();

export function useResponseDraft<Draft>(
  { id }: PendingInput,
  initial: () => Draft,
): [draft: Draft, change: (draft: Draft) => void, isTouched: boolean] {
  const key = `${useSession().id} ${id}`;
  const [current, setCurrent] = useState(() => (drafts.get(key) as Draft | undefined) ?? initial());
  const change = (draft: Draft): void => {
    drafts.set(key, draft);
    setCurrent(draft);
  };
  return [current, change, drafts.has(key)];
}
