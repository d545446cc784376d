import { parentPort } from 'node:worker_threads';
import { check } from './check';

parentPort?.on('message', (request: Parameters<typeof check>) => parentPort?.postMessage(check(...request)));
parentPort?.postMessage('ready');
