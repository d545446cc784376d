import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import {
  canFetchFromConda,
  CONDA_ELECTRON_VERSION,
  condaElectronPath,
  fetchFromConda,
} from './conda-electron';
import { SetupError } from './setup-error';

const EXECUTABLES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Electron.app/Contents/MacOS/Electron',
  win32: 'electron.exe',
};
const EXECUTABLE = EXECUTABLES[process.platform] ?? 'electron';
const USE_YOUR_OWN = 'Set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds Electron 41 or later.';

function npmPackageFolder(): string | undefined {
  try {
    return dirname(createRequire(import.meta.url).resolve('electron/package.json'));
  } catch {
    return undefined;
  }
}

/** Runs Electron's own installer. Returns why it failed, if it did. */
function download(packageFolder: string): string | undefined {
  console.error('Downloading Electron (first run only).');
  const { status, stderr } = spawnSync(process.execPath, [join(packageFolder, 'install.js')], {
    encoding: 'utf8',
  });
  if (status === 0) return undefined;
  return `Electron's download failed (${/^\w*Error.*/m.exec(stderr)?.[0] ?? `exit code ${status}`})`;
}

function fallBackToConda(reason: string): string {
  if (!canFetchFromConda()) throw new SetupError(`${reason}. ${USE_YOUR_OWN}`);
  console.error(`${reason}; getting Electron ${CONDA_ELECTRON_VERSION} from conda-forge instead.`);
  try {
    fetchFromConda();
  } catch (cause) {
    const detail = cause instanceof Error ? cause.message.trim() : String(cause);
    throw new SetupError(`That failed too: ${detail}\n${USE_YOUR_OWN}`, { cause });
  }
  return condaElectronPath();
}

/** The path of Electron's executable, which is fetched if this machine has none yet. */
export function findElectron(): string {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) {
    const path = resolve(override, EXECUTABLE);
    if (existsSync(path)) return path;
    throw new SetupError(`ELECTRON_OVERRIDE_DIST_PATH is set, but ${path} does not exist.`);
  }

  const folder = npmPackageFolder();
  const official = folder && join(folder, 'dist', EXECUTABLE);
  if (official && existsSync(official)) return official;
  if (existsSync(condaElectronPath())) return condaElectronPath();
  if (!folder || !official) return fallBackToConda('The electron package is not installed');
  const failure = download(folder);
  return failure ? fallBackToConda(failure) : official;
}
