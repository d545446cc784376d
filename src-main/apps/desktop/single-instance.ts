import { gunzipSync, gzipSync } from 'node:zlib';
import { app } from 'electron';
import type { Launch } from '../rpc/host';
import { takeWindowArguments } from '../../platform/own-arguments';
import { userArguments } from './launch-arguments';

/** Chromium hands at most 32 kB from one instance to another, and its own copy of the arguments counts too. */
const MOST_BYTES = 30_000;

// On its way the message is split at NUL bytes and trimmed, which only plain ASCII is sure to survive.
const pack = (launch: Launch): string => gzipSync(JSON.stringify(launch)).toString('base64');
const unpack = (text: string): Launch =>
  JSON.parse(gunzipSync(Buffer.from(text, 'base64')).toString()) as Launch;

const givenArguments = takeWindowArguments();

export function thisLaunch(): Launch {
  return { args: givenArguments ?? userArguments(process.argv, app.isPackaged), cwd: process.cwd() };
}

/**
 * Says whether this launch needs a window. If not, the instance that runs on the same home folder has been
 * given its arguments and its environment, so that a server starts as it would have in that terminal.
 */
export function claimInstance(onLaunch: (launch: Launch) => void): boolean {
  const launch = pack({ ...thisLaunch(), env: process.env as Launch['env'] });
  if (launch.length + Buffer.byteLength(process.argv.join() + process.cwd()) > MOST_BYTES) return true;
  if (!app.requestSingleInstanceLock({ launch })) {
    console.error('Wirelens is already running, so this opens in its window.');
    return false;
  }
  app.on('second-instance', (_event, _argv, _cwd, data) =>
    onLaunch(unpack((data as { launch: string }).launch)),
  );
  return true;
}
