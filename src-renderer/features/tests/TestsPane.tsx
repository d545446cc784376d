import './tests.css';
import type { TestRunView } from '@shared/api/tests';
import { formatCount } from '@shared/format';
import type { ReactNode } from 'react';
import { useSession } from '../../core/session-context';
import { useEngine } from '../../core/use-engine';
import { Badge } from '../../ui/Badge';
import { Segmented } from '../../ui/Choices';
import { FilesPage } from './FilesPage';
import { FuzzPage } from './FuzzPage';
import { hasFailed } from './status';
import { changeTests, useTests } from './store';

const PAGES = [
  { value: 'files', label: 'Files' },
  { value: 'fuzz', label: 'Fuzzing' },
] as const;

function useRun(): TestRunView | undefined {
  const { id: session } = useSession();
  return useEngine('testRun', { session }, { topic: `test-run:${session}` }).data;
}

export function TestsMark(): ReactNode {
  const tests = useRun()?.tests ?? [];
  const failed = tests.filter(hasFailed).length;
  return failed > 0 && <Badge tone="error">{formatCount(failed)} failed</Badge>;
}

export function TestsPane(): ReactNode {
  const { id: session, live } = useSession();
  const { page } = useTests(session);
  const run = useRun();
  return (
    <div className="pane tests">
      {/* It lies over the start of each page's toolbar, so that it keeps the focus when the page changes. */}
      {live && (
        <div className="tests-pages">
          <Segmented
            label="Page"
            value={page}
            options={PAGES}
            onChange={(next) => changeTests(session, { page: next })}
          />
        </div>
      )}
      {live && page === 'fuzz' ? <FuzzPage /> : <FilesPage run={run} />}
    </div>
  );
}
