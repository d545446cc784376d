import type { Handlers } from '@shared/api/procedure';
import { testProcedures } from '@shared/api/tests';
import type { Workspace } from './workspace';

type TestHandlers = Handlers<typeof testProcedures>;

/** The runner and the fuzzer are too large to load with the window, so the first use loads them. */
export function testHandlers(workspace: Workspace): TestHandlers {
  let loaded: Promise<TestHandlers> | undefined;
  const load = async (): Promise<TestHandlers> =>
    (await import('./test-run-handlers')).testRunHandlers(workspace);
  const lazy = Object.fromEntries(
    Object.keys(testProcedures).map((name) => [
      name,
      async (input: never) => (await (loaded ??= load()))[name as keyof TestHandlers](input),
    ]),
  ) as TestHandlers;
  // The sidebar asks for this in every session.
  return { ...lazy, testRun: (input) => loaded && lazy.testRun(input) };
}
