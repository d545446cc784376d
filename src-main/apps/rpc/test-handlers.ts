import type { Handlers } from '@shared/api/procedure';
import { testProcedures } from '@shared/api/tests';
import { onDemand } from './on-demand';
import type { Workspace } from './workspace';

export function testHandlers(workspace: Workspace): Handlers<typeof testProcedures> {
  let isUsed = false;
  const handlers = onDemand(testProcedures, async () => {
    isUsed = true;
    return (await import('./test-run-handlers')).testRunHandlers(workspace);
  });
  // The sidebar asks for this in every session.
  return { ...handlers, testRun: (input) => (isUsed ? handlers.testRun(input) : undefined) };
}
