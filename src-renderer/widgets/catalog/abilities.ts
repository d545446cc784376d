import type { SessionSummary } from '@shared/api/workspace';
import { dig } from '@shared/json/values';
import { canSend } from '../../core/session-context';

export function canSubscribe(session: SessionSummary): boolean {
  return session.live && dig(session.peer?.capabilities, 'resources', 'subscribe') === true;
}

/** The first protocol version has completion but no capability that declares it. */
export function canComplete(session: SessionSummary): boolean {
  const { peer } = session;
  return (
    canSend(session) &&
    (peer?.capabilities.completions !== undefined || peer?.protocolVersion === '2024-11-05')
  );
}
