import type { PlannedStep } from '@shared/api/replay';
import { clip, plural } from '@shared/format';
import { visible } from '@shared/visible';
import type { ReactNode } from 'react';
import { Notice } from '../../ui/Notice';

/** The tools and methods among these steps that are not known to be read-only. */
export function writingNames(steps: PlannedStep[]): string[] {
  return [...new Set(steps.filter(({ mayWrite }) => mayWrite).map(({ name, method }) => name || method))];
}

export function WritingCalls({ steps }: { steps: PlannedStep[] }): ReactNode {
  const count = steps.filter(({ mayWrite }) => mayWrite).length;
  if (count === 0) return null;
  return (
    <Notice tone="warning" title={`${plural(count, 'call')} may change things`}>
      {visible(clip(writingNames(steps).join(', '), 400))}
    </Notice>
  );
}
