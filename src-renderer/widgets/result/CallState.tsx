import type { CallView } from '@shared/api/calls';
import { CircleAlert, CircleCheck, CircleSlash, Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';

const STATES = {
  pending: { icon: Hourglass, tone: 'accent', text: 'Waiting' },
  ok: { icon: CircleCheck, tone: 'ok', text: 'Result' },
  error: { icon: CircleAlert, tone: 'error', text: 'Error' },
  abandoned: { icon: CircleSlash, tone: 'warning', text: 'No answer' },
};

export function CallState({ call }: { call: CallView }): ReactNode {
  const { icon: Icon, tone, text } = STATES[call.state];
  return (
    <strong className={`call-state tone-${tone}`}>
      <Icon />
      {text}
    </strong>
  );
}
