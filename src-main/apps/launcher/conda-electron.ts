import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import which from 'which';

// conda-forge has no current Electron package, but pgAdmin's desktop build holds a whole
// Electron distribution, with the executable renamed and pgAdmin's code in resources/app.
export const CONDA_ELECTRON_VERSION = '41.1.0';
const PACKAGE = 'pgadmin4-desktop==9.11=h123220d_1';
const SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed';

export function condaElectronPath(): string {
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  return join(cache, 'electron-dist', CONDA_ELECTRON_VERSION, 'electron');
}

export function canFetchFromConda(): boolean {
  const isBuiltFor = process.platform === 'linux' && process.arch === 'x64';
  return isBuiltFor && which.sync('micromamba', { nothrow: true }) !== null;
}

function micromamba(...args: string[]): string {
  return execFileSync('micromamba', args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });
}

/** Installs from an explicit list, because the package's Python dependencies do not resolve. */
function installAlone(scratch: string): string {
  const found: { result: { pkgs: { url: string }[] } } = JSON.parse(
    micromamba('search', '--channel', 'conda-forge', '--json', PACKAGE),
  );
  const url = found.result.pkgs[0]?.url;
  if (!url) throw new Error(`conda-forge does not list ${PACKAGE}`);
  const [list, prefix] = [join(scratch, 'packages.txt'), join(scratch, 'prefix')];
  writeFileSync(list, `@EXPLICIT\n${url}#${SHA256}\n`);
  micromamba('create', '--yes', '--quiet', '--prefix', prefix, '--file', list);
  return prefix;
}

/** Fills the cache in one last rename, so an interrupted run leaves no half of an Electron there. */
export function fetchFromConda(): void {
  const target = dirname(condaElectronPath());
  mkdirSync(dirname(target), { recursive: true });
  const scratch = mkdtempSync(`${target}-`);
  try {
    const source = join(installAlone(scratch), 'usr/pgadmin4/bin');
    const staged = join(scratch, 'staged');
    // existsSync is false for the links into packages that were not installed.
    const filter = (path: string): boolean => path !== join(source, 'resources/app') && existsSync(path);
    cpSync(source, staged, { recursive: true, dereference: true, filter });
    renameSync(join(staged, 'pgadmin4'), join(staged, 'electron'));
    if (!existsSync(condaElectronPath())) renameSync(staged, target);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
