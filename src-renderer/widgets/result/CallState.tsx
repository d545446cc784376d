import type { CallView } from '@shared/api/calls';
import { CircleAlert, CircleCheck, CircleSlash, Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';

const STATES = {
  pending: { icon: Hourglass, tone: 'accent', text: 'Waiting' },
  ok: { icon: CircleCheck, tone: 'ok', text: 'Result' },
  'tool-error': { icon: CircleAlert, tone: 'error', text: 'Error' },
  'rpc-error': { icon: CircleAlert, tone: 'error', text: 'Error' },
  cancelled: { icon: CircleSlash, tone: 'warning', text: 'Cancelled' },
  timeout: { icon: CircleSlash, tone: 'warning', text: 'Timed out' },
  lost: { icon: CircleSlash, tone: 'warning', text: 'No response' },
};

export function CallState({ call }: { call: CallView }): ReactNode {
  const { icon: Icon, tone, text } = STATES[call.outcome];
  return (
    <strong className={`call-state tone-${tone}`}>
      <Icon />
      {text}
    </strong>
  );
}
