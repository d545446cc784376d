import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { entryPath } from '../../../platform/bundled';
import { environmentFor } from './environment';
import { killDescendants, runSystemProgram } from './windows-tree';

const isWindows = process.platform === 'win32';
const TERMINATE_WAIT_MS = 1500;

/**
 * Blocks on a pipe from Wirelens. A line dismisses it; the end of the pipe means that Wirelens died. It
 * stops as soon as the group is empty, because only then can the system give the number to someone else.
 */
const WATCHDOG = `read -r _ && exit
kill -s TERM -- "-$1" || exit
for _ in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15; do sleep 0.1; kill -s 0 -- "-$1" || exit; done
kill -s KILL -- "-$1"`;

/** A child and everything that it starts. On POSIX the child must have been spawned `detached`. */
export class ProcessGroup {
  private readonly watchdog?: ChildProcess;
  private gone: boolean;
  private endedAt?: number;

  /** `since` is a time just before the child was spawned. */
  constructor(
    private readonly leader: ChildProcess,
    private readonly since = Date.now(),
  ) {
    this.gone = leader.pid === undefined;
    if (this.gone) return;
    this.watchdog = startWatchdog(leader.pid!, since);
    leader.once('exit', () => (isWindows ? (this.endedAt = Date.now()) : this.signal(0)));
  }

  /** Asks with SIGTERM, then insists. Returns at once where nothing is left. */
  async terminate(): Promise<void> {
    if (!isWindows && this.signal('SIGTERM')) await this.emptied(TERMINATE_WAIT_MS);
    await this.kill();
  }

  async kill(): Promise<void> {
    if (isWindows) await this.killWindowsTree();
    else this.signal('SIGKILL');
    this.release();
  }

  private async emptied(milliseconds: number): Promise<void> {
    const deadline = performance.now() + milliseconds;
    while (this.signal(0) && performance.now() < deadline) await sleep(10);
  }

  /** False once the group is empty; from then on its number is never used again. */
  private signal(signal: NodeJS.Signals | 0): boolean {
    if (this.gone) return false;
    try {
      return process.kill(-this.leader.pid!, signal);
    } catch {
      this.release();
      return false;
    }
  }

  private release(): void {
    if (!this.gone) this.watchdog?.stdin?.end('\n');
    this.gone = true;
  }

  private async killWindowsTree(): Promise<void> {
    const { pid, killed } = this.leader;
    if (this.gone || pid === undefined) return;
    // One that ended by itself has had its chance to tidy up, and listing processes takes about a second.
    if (this.endedAt !== undefined && !killed) return;
    const isRunning = this.endedAt === undefined && !killed;
    if (isRunning && (await runSystemProgram('taskkill.exe', ['/pid', `${pid}`, '/T', '/F'])) !== undefined)
      return;
    this.leader.kill();
    await killDescendants({ pid, from: this.since, until: this.endedAt ?? Date.now() });
  }
}

function startWatchdog(pid: number, since: number): ChildProcess {
  const options: SpawnOptions = { stdio: ['pipe', 'ignore', 'ignore'], detached: true, cwd: '/' };
  const watchdog = isWindows
    ? spawn(process.execPath, [entryPath('watchdog'), `${pid}`, `${since}`], {
        ...options,
        env: { ...environmentFor({ minimalEnv: true }), ELECTRON_RUN_AS_NODE: '1' },
        windowsHide: true,
      })
    : spawn('/bin/sh', ['-c', WATCHDOG, 'wirelens-watchdog', `${pid}`], {
        ...options,
        env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? ''}` },
      });
  // Without its watchdog a server still works, and still ends on an orderly close.
  watchdog.on('error', () => {}).unref();
  if (watchdog.stdin instanceof Socket) watchdog.stdin.on('error', () => {}).unref();
  return watchdog;
}
