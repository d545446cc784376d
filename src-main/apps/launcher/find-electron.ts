import { spawnSync } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';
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

/** Not in the package's folder, which after `sudo npm install --global` only root can write to. */
function cacheFolder(packageFolder: string): string {
  const { version } = JSON.parse(readFileSync(join(packageFolder, 'package.json'), 'utf8'));
  return join(envPaths('wirelens', { suffix: '' }).cache, `electron-${version}-${process.arch}`);
}

/** Runs a copy of Electron's own installer, which unpacks beside itself. Returns why it failed, if it did. */
function download(packageFolder: string): string | undefined {
  console.error('Downloading Electron (first run only).');
  const target = cacheFolder(packageFolder);
  let staged: string | undefined;
  try {
    mkdirSync(dirname(target), { recursive: true });
    staged = mkdtempSync(`${target}-`);
    for (const file of readdirSync(packageFolder).filter((name) => /\.js(on)?$/.test(name)))
      copyFileSync(join(packageFolder, file), join(staged, file));
    const libraries = createRequire(join(packageFolder, 'install.js')).resolve.paths('@electron/get') ?? [];
    const { status, stderr } = spawnSync(process.execPath, [join(staged, 'install.js')], {
      encoding: 'utf8',
      env: { ...process.env, NODE_PATH: libraries.join(delimiter) },
    });
    if (status !== 0)
      return `Electron's download failed (${/^\w*Error.*/m.exec(stderr)?.[0] ?? `exit code ${status}`})`;
    // In one last rename, so that an interrupted run leaves no half of an Electron there.
    if (!existsSync(join(target, EXECUTABLE))) renameSync(join(staged, 'dist'), target);
    return undefined;
  } catch (error) {
    return `Electron was not unpacked into ${target} (${(error as Error).message})`;
  } finally {
    if (staged) rmSync(staged, { recursive: true, force: true });
  }
}

/** The taps that version 0.1.0 wrote into hosts' files name Electron in its package, where an upgrade deletes it. */
function linkFromPackage(packageFolder: string): string {
  const target = cacheFolder(packageFolder);
  try {
    symlinkSync(target, join(packageFolder, 'dist'), 'junction');
  } catch {
    // It is there already, or only root may write here.
  }
  return join(target, EXECUTABLE);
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
  if (folder && existsSync(join(cacheFolder(folder), EXECUTABLE))) return linkFromPackage(folder);
  const official = folder && join(folder, 'dist', EXECUTABLE);
  if (official && existsSync(official)) return official;
  if (existsSync(condaElectronPath())) return condaElectronPath();
  if (!folder) return fallBackToConda('The electron package is not installed');
  const failure = download(folder);
  return failure ? fallBackToConda(failure) : linkFromPackage(folder);
}
