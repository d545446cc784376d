import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { dirname } from 'node:path';
import { distPath } from '../../platform/bundled';
import { windowVariables } from '../../platform/own-arguments';
import { exitCodeAfter, onStopSignal } from '../../platform/signals';
import { condaElectronPath } from './conda-electron';
import { findElectron } from './find-electron';
import { ensureLinuxPackages, isRoot } from './linux-packages';
import { SetupError } from './setup-error';

const CANNOT_START = 2;

/** Makes this machine able to run Electron, and returns the executable's path. */
export function prepareElectron({ needsXvfb = false } = {}): string {
  const electron = findElectron();
  if (process.platform === 'linux') ensureLinuxPackages(electron, needsXvfb);
  return electron;
}

/** Starts Electron on this package. `args` are those of `wirelens open`. */
export function spawnWindow(args: string[]): ChildProcess {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new SetupError(
      'There is no display, so the window cannot open. The command line needs none:\n' +
        '  wirelens --help    (in a clone: node dist/main/cli.js --help)',
    );
  }
  const root = dirname(distPath('.'));
  // The packaged app's command line runs in the app's own executable.
  const isPackaged = root.endsWith('.asar');
  const electron = isPackaged ? process.execPath : prepareElectron();
  const switches = [
    // Chromium refuses to start its sandbox as root.
    ...(isRoot() ? ['--no-sandbox'] : []),
    // This copy lacks libGLESv2.so, so its GPU process would fail three times at each start.
    ...(electron === condaElectronPath() ? ['--disable-gpu'] : []),
  ];
  return spawn(electron, [...switches, ...(isPackaged ? [] : [root])], {
    stdio: 'inherit',
    // Editors built on Electron leave this set in their terminals.
    env: {
      ...process.env,
      ELECTRON_RUN_AS_NODE: undefined,
      WIRELENS_NODE: process.versions.electron ? undefined : process.execPath,
      ...windowVariables(args),
    },
  });
}

/** Waits for a program, passing on the signals that this process gets. Returns its exit code. */
export async function exitCodeOf(child: ChildProcess): Promise<number> {
  const stopForwarding = onStopSignal((signal) => child.kill(signal));
  try {
    await once(child, 'exit');
    return child.signalCode ? exitCodeAfter(child.signalCode) : (child.exitCode ?? 0);
  } finally {
    stopForwarding();
  }
}

/** Runs `job`. If the machine lacks something, prints what to do and returns a failing exit code. */
export async function explainingSetup(job: () => Promise<number>): Promise<number> {
  try {
    return await job();
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    console.error(error.message);
    return CANNOT_START;
  }
}

/** Opens the window, and returns its exit code once it has closed. */
export async function launchWindow(args: string[]): Promise<number> {
  return explainingSetup(() => exitCodeOf(spawnWindow(args)));
}
