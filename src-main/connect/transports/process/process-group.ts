import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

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

  constructor(private readonly leader: ChildProcess) {
    this.gone = leader.pid === undefined;
    // On Windows, Node puts children in a job that the system ends with their parent.
    if (this.gone || process.platform === 'win32') return;
    this.watchdog = startWatchdog(leader.pid!);
    leader.once('exit', () => this.signal(0));
  }

  /** Asks with SIGTERM, then insists. Returns at once where nothing is left. */
  async terminate(): Promise<void> {
    if (process.platform !== 'win32' && this.signal('SIGTERM')) await this.emptied(TERMINATE_WAIT_MS);
    await this.kill();
  }

  async kill(): Promise<void> {
    if (process.platform === 'win32') await this.killWindowsTree();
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
    const { pid, exitCode, signalCode } = this.leader;
    if (this.gone || exitCode !== null || signalCode !== null) return;
    const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    await new Promise((resolve) => {
      execFile(taskkill, ['/pid', String(pid), '/T', '/F'], { windowsHide: true }, resolve);
    });
  }
}

function startWatchdog(groupId: number): ChildProcess {
  const watchdog = spawn('/bin/sh', ['-c', WATCHDOG, 'wirelens-watchdog', String(groupId)], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    cwd: '/',
    env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? ''}` },
  });
  // Without its watchdog a server still works, and still ends on an orderly close.
  watchdog.on('error', () => {}).unref();
  if (watchdog.stdin instanceof Socket) watchdog.stdin.on('error', () => {}).unref();
  return watchdog;
}
