import type { SessionSummary } from '@shared/api/workspace';
import { createContext, use } from 'react';

export const SessionContext = createContext<SessionSummary | undefined>(undefined);

/** The session on screen. Its views are remounted when another is selected. */
export function useSession(): SessionSummary {
  const session = use(SessionContext);
  if (!session) throw new Error('This view needs a session.');
  return session;
}

export function canSend(session: SessionSummary): boolean {
  return session.live && session.status === 'ready';
}
