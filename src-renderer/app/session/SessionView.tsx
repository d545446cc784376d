import './session.css';
import type { ReactNode } from 'react';
import { LogPane } from '../../features/log/LogPane';
import { Questions } from '../../features/questions/Questions';
import { PlaybackBar } from '../../features/recordings/PlaybackBar';
import { ErrorBoundary } from '../../ui/ErrorBoundary';
import { Split } from '../../ui/Split';
import { usePlace } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { SessionHeader } from './SessionHeader';
import { SessionState } from './SessionState';
import { SessionTabs } from './SessionTabs';
import { TABS } from './tabs';

export function SessionView(): ReactNode {
  const { id, live } = useSession();
  const chosen = usePlace(id, 'tab');
  const tall = TABS.find((tab) => tab.id === chosen)?.tall;
  const upper = (
    <div className="pane session-upper">
      <SessionTabs />
      <ErrorBoundary name="The server's question">
        <Questions />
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
          { id: 'log', min: 130, content: log },
        ]}
      />
    </div>
  );
}
