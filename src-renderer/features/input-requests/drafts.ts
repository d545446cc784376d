import type { PendingInput } from '@shared/api/calls';
import { useState } from 'react';
import { useSession } from '../../core/session-context';

/** The half-written answer to each session's open question, which outlives a look at another session. */
const drafts = new Map<string, { id: number; draft: unknown }>();

export function useAnswerDraft<Draft>(
  { id }: PendingInput,
  initial: () => Draft,
): [Draft, (draft: Draft) => void] {
  const session = useSession().id;
  const [current, setCurrent] = useState(() => {
    const kept = drafts.get(session);
    return kept?.id === id ? (kept.draft as Draft) : initial();
  });
  const change = (draft: Draft): void => {
    drafts.set(session, { id, draft });
    setCurrent(draft);
  };
  return [current, change];
}
