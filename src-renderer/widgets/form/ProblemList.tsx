import type { Problem } from '@shared/api/schemas';
import { formatPath } from '@shared/json/text';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { isMissing } from './field-props';

const MAX_SHOWN = 3;

function sentenceOf({ path, message }: Problem): string {
  if (path.length > 0) return `${formatPath(path).replace(/^\$\.?/, '')} ${message}`;
  return message.charAt(0).toUpperCase() + message.slice(1);
}

/** A value that is only missing is told quietly, since every form starts that way. */
export function ProblemList({ problems }: { problems: Problem[] }): ReactNode {
  if (problems.length === 0) return null;
  return (
    <div className="form-problems">
      {problems.slice(0, MAX_SHOWN).map((problem) => (
        <p key={sentenceOf(problem)} className={isMissing(problem) ? 'muted' : 'tone-error'}>
          <CircleAlert />
          {sentenceOf(problem)}
        </p>
      ))}
      {problems.length > MAX_SHOWN && <p className="muted">and {problems.length - MAX_SHOWN} more</p>}
    </div>
  );
}
