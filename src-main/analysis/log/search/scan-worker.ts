import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { entryPath } from '../../../platform/bundled';
import type { ScanJob } from './scan';

/** A thread costs some 10 MB, so it does not stay for long. */
const IDLE_MS = 15_000;

export const LANES = 2;

/** A thread, started when there is work, that runs its jobs one at a time. */
class Lane {
  private worker?: Worker;
  private idle?: NodeJS.Timeout;
  private queue: Promise<unknown> = Promise.resolve();

  add(job: ScanJob): Promise<Uint32Array> {
    const result = this.queue.then(() => this.run(job));
    this.queue = result.catch(() => this.stop());
    return result;
  }

  private async run(job: ScanJob): Promise<Uint32Array> {
    clearTimeout(this.idle);
    const worker = (this.worker ??= new Worker(entryPath('log-search')));
    worker.ref();
    worker.postMessage(job);
    const [found] = (await once(worker, 'message')) as [Uint32Array | string];
    worker.unref();
    this.idle = setTimeout(() => this.stop(), IDLE_MS).unref();
    if (typeof found === 'string') throw new Error(`The search failed: ${found}`);
    return found;
  }

  private stop(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }
}

const lanes = Array.from({ length: LANES }, () => new Lane());
let turn = 0;

export function scanInWorker(job: ScanJob): Promise<Uint32Array> {
  return lanes[turn++ % LANES]!.add(job);
}
