import { CircleAlert, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useProblem } from '../../core/problems';
import { IconButton } from '../../ui/Button';

/** The last action that failed or, failing that, a problem that stands, each until it is dismissed. */
export function ProblemBar({ standing }: { standing?: string }): ReactNode {
  const latest = useProblem((problem) => problem.message);
  const [dismissed, setDismissed] = useState<string>();
  const message = latest ?? (standing === dismissed ? undefined : standing);
  if (message === undefined) return undefined;
  const dismiss = (): void =>
    latest === undefined ? setDismissed(standing) : useProblem.setState({ message: undefined });
  return (
    <div className="strip error">
      <CircleAlert className="tone-error" />
      <p role="alert" className="grow strip-text">
        {message}
      </p>
      <IconButton icon={X} label="Dismiss" onClick={dismiss} />
    </div>
  );
}
