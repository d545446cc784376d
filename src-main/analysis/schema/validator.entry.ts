import { parentPort } from 'node:worker_threads';
import { check } from './check';

parentPort?.on('message', ([schemaText, valueText]: [string, string]) =>
  parentPort?.postMessage(check(schemaText, valueText)),
);
parentPort?.postMessage('ready');
