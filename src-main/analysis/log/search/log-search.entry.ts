import { parentPort } from 'node:worker_threads';
import { messageOf } from '@shared/format';
import { scanFile, type ScanJob } from './scan';

parentPort?.on('message', (job: ScanJob) => {
  try {
    parentPort?.postMessage(scanFile(job));
  } catch (error) {
    parentPort?.postMessage(messageOf(error));
  }
});
