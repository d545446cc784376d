// A server's schema is a program that may never end, so it runs on a thread that can be killed.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Validation } from '@shared/api/schemas';
import { messageOf } from '@shared/format';
import { entryPath } from '../../platform/bundled';

const TIME_LIMIT_SECONDS = 3;
const MEMORY_LIMIT_MB = 1024;

let worker: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Never rejects: whatever stops the check is told in `unchecked`. */
export function validate(schemaText: string, valueText: string): Promise<Validation> {
  const validation = queue.then(() => runOnWorker(schemaText, valueText));
  queue = validation;
  return validation;
}

async function runOnWorker(schemaText: string, valueText: string): Promise<Validation> {
  let timeLimit: AbortSignal | undefined;
  try {
    if (!worker) {
      worker = new Worker(entryPath('validator'), {
        resourceLimits: { maxOldGenerationSizeMb: MEMORY_LIMIT_MB },
      });
      // Its first message says that it has loaded; a slow start does not count against the schema.
      await once(worker, 'message');
    }
    timeLimit = AbortSignal.timeout(TIME_LIMIT_SECONDS * 1000);
    worker.ref();
    worker.postMessage([schemaText, valueText]);
    const [validation] = (await once(worker, 'message', { signal: timeLimit })) as [Validation];
    worker.unref();
    return validation;
  } catch (error) {
    // It may still run out of memory while it is being stopped.
    void worker?.on('error', () => {}).terminate();
    worker = undefined;
    return {
      problems: [],
      unchecked: timeLimit?.aborted
        ? `The check was stopped after ${TIME_LIMIT_SECONDS} s. A pattern or nested unions in the schema may be too costly.`
        : `The check failed: ${messageOf(error)}`,
    };
  }
}
