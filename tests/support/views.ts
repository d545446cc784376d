import { join } from 'node:path';
import { ROOT } from './paths';
import { tempFile } from './temp';

export type Views = Record<string, { html?: string; ui?: object }>;

export const viewsFile = (views: Views) => tempFile('views.json', JSON.stringify(views));

/** The end of a command line for tests/servers/app-server.js. */
export const appServerArgs = (file: string) => [
  '--',
  process.execPath,
  join(ROOT, 'tests/servers/app-server.js'),
  file,
];
