import type { CallView } from '@shared/api/calls';
import { formatBytes, formatDuration, plural } from '@shared/format';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { goTo } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { Slot } from '../../core/slots';
import { CallState } from './CallState';
import { FillButton } from './FillButton';

/** `edited` says that the form no longer holds what the call sent. */
export function ResultHeading({ call, edited }: { call: CallView; edited?: boolean }): ReactNode {
  const { id: session, live } = useSession();
  const facts = [
    call.duration !== undefined && formatDuration(call.duration),
    call.response && formatBytes(call.response.size),
    call.fromView && 'from the view',
    call.rounds > 0 && plural(call.rounds, 'input round'),
  ]
    .filter(Boolean)
    .join(' · ');
  const changes = [
    edited && 'the arguments have changed',
    call.beforeRestart && 'the server has restarted',
  ].filter(Boolean);
  return (
    <>
      <div className="toolbar result-heading">
        <span role="status">
          <CallState call={call} />
        </span>
        <button
          type="button"
          className="link"
          title="Show in the log"
          aria-label={`Show frame #${call.seq} in the log`}
          onClick={() => goTo(session, { frame: call.seq })}
        >
          #{call.seq}
        </button>
        <span className="muted truncate grow" title={facts}>
          {facts}
        </span>
        {call.response && <Slot name="resultActions" props={{ call }} />}
        <FillButton />
      </div>
      {live && call.outcome !== 'pending' && changes.length > 0 && (
        <p className="row result-stale">
          <History className="tone-warning" />
          Stale: {changes.join(' and ')}.
        </p>
      )}
    </>
  );
}
