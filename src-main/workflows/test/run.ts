// Runs planned tests, one after the other.
import { looksSecret } from '@shared/secrets/names';
import type { TestEvent, TestResult, TestRun } from '@shared/test-results';
import { RecordedConnection, type RecordedConnectionOptions } from '../../api/wiring';
import { ToolUse } from './coverage';
import type { PlannedTest } from './plan';
import { type TestOptions, TestRunner } from './run-test';

export interface RunOptions extends TestOptions {
  onEvent?(event: TestEvent): void;
  /** More for a test's connection, such as a guide for authorization or the recording's file. */
  connectionOptions?(test: PlannedTest, index: number): RecordedConnectionOptions;
}

const SHORTEST_SECRET = 6;
const QUOTING_FIELDS = new Set(['message', 'expected', 'actual', 'stderr', 'evidence']);

/** A failing test is a result. It rejects only with a `RecordingError`, where a recording cannot be made. */
export async function runTests(planned: PlannedTest[], options: RunOptions = {}): Promise<TestRun> {
  const { onEvent, signal, forceSignal } = options;
  const isStopped = (): boolean => signal?.aborted === true || forceSignal?.aborted === true;
  const started = performance.now();
  const use = new ToolUse();
  const tests: TestResult[] = [];
  for (const [index, test] of planned.entries()) {
    if (isStopped()) break;
    const connection = new RecordedConnection(test.server, {
      source: 'test',
      ...options.connectionOptions?.(test, index),
    });
    const hide = secretHider(test);
    onEvent?.({ type: 'test-start', index, recording: connection.recording.path });
    const runner = new TestRunner(test, connection, options, (step) =>
      onEvent?.({ type: 'step-end', index, step: hide(step) }),
    );
    const result = hide(await runner.run(use));
    tests.push(result);
    onEvent?.({ type: 'test-end', index, result });
  }
  return { tests, coverage: use.coverage(), durationMs: performance.now() - started, stopped: isStopped() };
}

/** Reports end up in CI logs, so a variable that is named like a secret shows as its name. */
function secretHider({ variables }: PlannedTest): <Result>(result: Result) => Result {
  const secrets = [...variables].flatMap(([name, value]) =>
    typeof value === 'string' && value.length >= SHORTEST_SECRET && looksSecret(name)
      ? [value, JSON.stringify(value).slice(1, -1)].map((form) => ({ name, form }))
      : [],
  );
  const hide = (value: unknown): unknown =>
    typeof value === 'string'
      ? secrets.reduce((text, { name, form }) => text.replaceAll(form, () => `\${${name}}`), value)
      : (value as unknown[]).map(hide);
  return (result) =>
    secrets.length === 0
      ? result
      : JSON.parse(JSON.stringify(result), (key, value: unknown) =>
          QUOTING_FIELDS.has(key) ? hide(value) : value,
        );
}
