import type { SessionStatus } from '@shared/api/workspace';
import { Circle, CircleAlert, CircleDashed, CircleOff, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

const LOOKS: Record<SessionStatus | 'unreachable', { Icon: LucideIcon; label: string }> = {
  connecting: { Icon: CircleDashed, label: 'Connecting' },
  ready: { Icon: Circle, label: 'Connected' },
  failed: { Icon: CircleAlert, label: 'Failed' },
  unreachable: { Icon: CircleOff, label: 'Unreachable' },
  closed: { Icon: Circle, label: 'Not connected' },
};

/** Each status has its own shape as well as its own colour. */
export function StatusIcon({ status }: { status: keyof typeof LOOKS }): ReactNode {
  const { Icon, label } = LOOKS[status];
  return <Icon className={`status-icon ${status}`} role="img" aria-label={label} />;
}
