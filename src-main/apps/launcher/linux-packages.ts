import { spawnSync } from 'node:child_process';
import which from 'which';
import { quoteCommandLine } from '@shared/command-line';
import { SetupError } from './setup-error';

/** What Electron needs, and what a virtual display needs, by package manager. */
const MANAGERS = [
  {
    // `satisfy` takes alternatives: newer releases renamed the sound library.
    command: ['apt-get', 'satisfy', '-y', '--no-install-recommends'],
    libraries: ['libgtk-3-0', 'libnss3', 'libgbm1', 'libasound2t64 | libasound2'],
    xvfb: ['xvfb', 'xauth'],
  },
  {
    command: ['dnf', 'install', '-y'],
    libraries: ['gtk3', 'nss', 'mesa-libgbm', 'alsa-lib'],
    xvfb: ['xorg-x11-server-Xvfb', 'xorg-x11-xauth'],
  },
  {
    command: ['pacman', '-S', '--needed'],
    libraries: ['gtk3', 'nss', 'mesa', 'alsa-lib'],
    xvfb: ['xorg-server-xvfb', 'xorg-xauth'],
  },
] as const;

export const isRoot = (): boolean => process.getuid?.() === 0;
const isOnPath = (program: string): boolean => which.sync(program, { nothrow: true }) !== null;

function findMissing(electron: string, needsXvfb: boolean): Record<'libraries' | 'xvfb', string[]> {
  const { stdout } = spawnSync('ldd', [electron], { encoding: 'utf8' });
  return {
    libraries: [...new Set(stdout?.match(/\S+(?= => not found)/g))],
    xvfb: needsXvfb ? ['xvfb-run', 'xauth'].filter((program) => !isOnPath(program)) : [],
  };
}

function describeMissing({ libraries, xvfb }: ReturnType<typeof findMissing>): string {
  const names = [...xvfb, ...libraries];
  return names.slice(0, 3).join(', ') + (names.length > 3 ? ` and ${names.length - 3} more` : '');
}

function aptGet(args: string[]): void {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  spawnSync('apt-get', ['-qq', ...args], { env, stdio: ['ignore', 'ignore', 'inherit'] });
}

/** Installs what Electron lacks when root on Debian or Ubuntu; elsewhere, fails with the command to run. */
export function ensureLinuxPackages(electron: string, needsXvfb: boolean): void {
  const missing = findMissing(electron, needsXvfb);
  const names = describeMissing(missing);
  if (!names) return;

  const manager = MANAGERS.find(({ command }) => isOnPath(command[0]));
  if (!manager) throw new SetupError(`This machine lacks ${names}. Install them with its package manager.`);
  const packages = (['libraries', 'xvfb'] as const).flatMap((kind) =>
    missing[kind].length > 0 ? manager[kind] : [],
  );
  const words = [...manager.command, ...packages];
  const typed = quoteCommandLine(words);
  if (!isRoot() || words[0] !== 'apt-get') {
    throw new SetupError(`This machine lacks ${names}. Run:\n  ${isRoot() ? '' : 'sudo '}${typed}`);
  }

  console.error(`This machine lacks ${names}; running ${typed}`);
  aptGet(['update']);
  aptGet(words.slice(1));
  const left = describeMissing(findMissing(electron, needsXvfb));
  if (left) throw new SetupError(`This machine still lacks ${left}.`);
}
