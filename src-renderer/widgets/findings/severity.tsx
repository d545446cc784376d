import type { Severity } from '@shared/findings';
import { CircleAlert, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from '../../ui/Badge';

const ICONS = { error: CircleAlert, warning: TriangleAlert, info: Info };

export const toneOf = (severity: Severity): Tone | undefined => (severity === 'info' ? undefined : severity);

export function SeverityIcon({ severity }: { severity: Severity }): ReactNode {
  const Icon = ICONS[severity];
  return (
    <Icon className={severity === 'info' ? 'muted' : `tone-${severity}`} role="img" aria-label={severity} />
  );
}
