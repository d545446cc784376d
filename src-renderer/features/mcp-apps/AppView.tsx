import type { CallView } from '@shared/api/calls';
import { Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useSession } from '../../core/session-context';
import { Button } from '../../ui/Button';
import { RunningView } from './RunningView';
import './mcp-apps.css';

/** Opening a recording starts nothing, so there the view waits for a click. */
export default function AppView({ call }: { call: CallView }): ReactNode {
  const { live } = useSession();
  const [wanted, setWanted] = useState(false);
  if (live || wanted) return <RunningView call={call} />;
  return (
    <div className="stack app-start">
      <p className="muted">
        The recording has this call’s view. It runs sandboxed and offline, and its requests get the recorded
        responses.
      </p>
      <Button
        icon={Play}
        onClick={(event) => {
          event.currentTarget.closest<HTMLElement>('section.result')?.focus();
          setWanted(true);
        }}
      >
        Show the view
      </Button>
    </div>
  );
}
