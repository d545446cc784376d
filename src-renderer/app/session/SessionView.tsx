import './session.css';
import type { ReactNode } from 'react';
import { LogPane } from '../../features/log/LogPane';
import { InputRequestLine } from '../../features/input-requests/InputRequestLine';
import { PlaybackBar } from '../../features/recordings/PlaybackBar';
import { ErrorBoundary } from '../../ui/ErrorBoundary';
import { Split } from '../../ui/Split';
import { useLogFolded } from '../../core/panes';
import { useSession } from '../../core/session-context';
import { SessionHeader } from './SessionHeader';
import { SessionState } from './SessionState';
import { useCurrentView } from './views';

export function SessionView(): ReactNode {
  const { live } = useSession();
  const { id, label, tall, Pane } = useCurrentView();
  const isLogFolded = useLogFolded();
  const upper = (
    <div className="pane session-upper">
      <div className="pane" role="tabpanel" aria-label={label}>
        <ErrorBoundary key={id} name={label}>
          <Pane />
        </ErrorBoundary>
      </div>
      <ErrorBoundary name="The input request">
        <InputRequestLine />
      </ErrorBoundary>
    </div>
  );
  const log = (
    <ErrorBoundary name="The log">
      <LogPane />
    </ErrorBoundary>
  );
  return (
    <div className="pane session">
      <SessionHeader />
      {!live && <PlaybackBar />}
      <SessionState />
      <Split
        id={tall ? 'session-tall' : 'session'}
        orientation="vertical"
        panes={[
          { id: 'views', size: tall ? '76%' : '57%', min: 200, content: upper },
          { id: 'log', min: 200, fold: isLogFolded ? 'to-content' : undefined, content: log },
        ]}
      />
    </div>
  );
}
