import type { CallView } from '@shared/api/calls';
import { formatBytes, formatDuration, plural } from '@shared/format';
import type { ReactNode } from 'react';
import { goTo } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { CallState } from './CallState';
import { FillButton } from './FillButton';

/** `children` is the switch between the response's views. */
export function ResultHeading({ call, children }: { call: CallView; children?: ReactNode }): ReactNode {
  const { id: session } = useSession();
  const frame = call.response?.seq ?? call.seq;
  const facts = [
    call.duration !== undefined && formatDuration(call.duration),
    call.response && formatBytes(call.response.size),
    call.rounds > 0 && plural(call.rounds, 'input round'),
  ];
  return (
    <div className="toolbar result-heading">
      <div className="row">
        <span role="status">
          <CallState call={call} />
        </span>
        <span className="muted truncate">{facts.filter(Boolean).join(' · ')}</span>
        <button
          type="button"
          className="link"
          title="Show in the log"
          aria-label={`Show frame #${frame} in the log`}
          onClick={() => goTo(session, { frame })}
        >
          #{frame}
        </button>
      </div>
      <div className="row">
        {children}
        <FillButton />
      </div>
    </div>
  );
}
