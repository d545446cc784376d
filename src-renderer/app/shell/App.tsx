import './shell.css';
import type { ReactNode } from 'react';
import { useSidebarFolded } from '../../core/panes';
import { useEngine } from '../../core/use-engine';
import { RecordingDialogs } from '../../features/recordings/RecordingDialogs';
import { ImportDialogs } from '../../features/imports/ImportDialogs';
import { useDroppedRecordings } from '../../features/recordings/use-dropped-recordings';
import { ServerEditor } from '../../features/servers/ServerEditor';
import { SessionContext } from '../../core/session-context';
import { SessionView } from '../session/SessionView';
import { StartPage } from '../start/StartPage';
import { ErrorBoundary } from '../../ui/ErrorBoundary';
import { Split } from '../../ui/Split';
import { ProblemBar } from './ProblemBar';
import { Sidebar } from './Sidebar';
import { WindowCommands } from './WindowCommands';

const DIVIDER = 'sidebar-divider';

export function App(): ReactNode {
  const { data: workspace, error } = useEngine('workspace', {}, { topic: 'workspace' });
  useDroppedRecordings();
  const fold = useSidebarFolded() ? 'to-content' : undefined;
  if (!workspace) return error && <ProblemBar standing={error} />;
  const session = workspace.sessions.find(({ id }) => id === workspace.selected);
  const sidebar = (
    <ErrorBoundary name="The sidebar">
      <Sidebar workspace={workspace} />
    </ErrorBoundary>
  );
  const main = (
    // The divider has to stand between the panes, so this is how it comes into a landmark.
    <main className="pane" aria-owns={fold ? undefined : DIVIDER}>
      <ProblemBar standing={workspace.launchProblem} />
      <ErrorBoundary key={session?.id} name="This view">
        {session ? (
          <SessionContext value={session}>
            <SessionView />
          </SessionContext>
        ) : (
          <StartPage />
        )}
      </ErrorBoundary>
    </main>
  );
  return (
    <div className="pane">
      <title>{session ? `${session.label} – Wirelens` : 'Wirelens'}</title>
      <Split
        id="window"
        panes={[
          { id: 'sidebar', size: '16%', min: 184, fold, content: sidebar },
          { id: 'main', min: 640, divider: DIVIDER, content: main },
        ]}
      />
      <RecordingDialogs />
      <ServerEditor />
      <ImportDialogs session={session} />
      <WindowCommands workspace={workspace} />
    </div>
  );
}
