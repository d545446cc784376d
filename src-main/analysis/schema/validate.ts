// A server's schema is a program that may never end, so it runs on a thread that can be killed.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Validation } from '@shared/api/schemas';
import { messageOf } from '@shared/format';
import { entryPath } from '../../platform/bundled';
import type { ValidationOptions } from './check';

const TIME_LIMIT_SECONDS = 3;
const MEMORY_LIMIT_MB = 1024;
/** A larger value may run out of time by its size alone. */
const LARGE_VALUE = 1e6;
const MAX_REMEMBERED = 100;
const TIMED_OUT = `The check was stopped after ${TIME_LIMIT_SECONDS} s. A pattern or nested unions in the schema may be too costly.`;

let worker: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();
const slowSchemas = new Set<string>();

/** Never rejects: whatever stops the check is told in `unchecked`. */
export function validate(
  schemaText: string,
  valueText: string,
  options?: ValidationOptions,
): Promise<Validation> {
  return enqueue(() => runOnWorker(schemaText, valueText, options));
}

/** For a tool's results, which come by the thousand: a schema that has timed out is not run again. */
export function validateOutput(schemaText: string, valueText: string): Promise<Validation> {
  return enqueue(async () => {
    if (slowSchemas.has(schemaText))
      return { problems: [], unchecked: `The schema timed out on an earlier result. ${TIMED_OUT}` };
    const validation = await runOnWorker(schemaText, valueText, { formats: 'by-dialect' });
    if (validation.unchecked === TIMED_OUT && valueText.length < LARGE_VALUE) {
      if (slowSchemas.size >= MAX_REMEMBERED) slowSchemas.clear();
      slowSchemas.add(schemaText);
    }
    return validation;
  });
}

function enqueue(job: () => Promise<Validation>): Promise<Validation> {
  const validation = queue.then(job);
  queue = validation;
  return validation;
}

async function runOnWorker(
  schemaText: string,
  valueText: string,
  options?: ValidationOptions,
): Promise<Validation> {
  let timeLimit: AbortSignal | undefined;
  try {
    if (!worker) {
      worker = new Worker(entryPath('validator'), {
        // Flags of a program that uses the Node API, such as --input-type, can keep a worker from starting.
        execArgv: [],
        resourceLimits: { maxOldGenerationSizeMb: MEMORY_LIMIT_MB },
      });
      // Its first message says that it has loaded; a slow start does not count against the schema.
      await once(worker, 'message');
    }
    timeLimit = AbortSignal.timeout(TIME_LIMIT_SECONDS * 1000);
    worker.ref();
    worker.postMessage([schemaText, valueText, options]);
    const [validation] = (await once(worker, 'message', { signal: timeLimit })) as [Validation];
    worker.unref();
    return validation;
  } catch (error) {
    // It may still run out of memory while it is being stopped.
    void worker?.on('error', () => {}).terminate();
    worker = undefined;
    return {
      problems: [],
      unchecked: timeLimit?.aborted ? TIMED_OUT : `The check failed: ${messageOf(error)}`,
    };
  }
}
