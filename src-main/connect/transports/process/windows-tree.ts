// Ends what a process has started on Windows, where `taskkill /T` fails or the process itself is gone.
import { execFile } from 'node:child_process';
import { join } from 'node:path';

export interface ListedProcess {
  pid: number;
  parent: number;
  /** In milliseconds since 1970. */
  started?: number;
}

/** A process's id, and the time in which that id was its own. */
export interface Root {
  pid: number;
  from: number;
  until: number;
}

const TIME_LIMIT_MS = 10_000;
/** Windows notes a process's start by a coarser clock than Node's. */
const CLOCK_TICK_MS = 16;

/** Has no quotes, which would not survive the command line. 11644473600000 ms lie between 1601 and 1970. */
export const LIST_IN_POWERSHELL =
  'Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object { ' +
  '($_.ParentProcessId, $_.ProcessId, ([long]($_.CreationDate.ToFileTimeUtc() / 10000) - 11644473600000)) -join [char]32 }';

/** Gives its output, or undefined if it failed. */
export function runSystemProgram(
  program: string,
  args: string[],
  encoding: BufferEncoding = 'utf8',
): Promise<string | undefined> {
  const path = join(process.env.SystemRoot ?? process.env.SYSTEMROOT ?? 'C:\\Windows', 'System32', program);
  const options = { windowsHide: true, timeout: TIME_LIMIT_MS, encoding: 'buffer' } as const;
  return new Promise((resolve) => {
    execFile(path, args, options, (error, stdout) =>
      resolve(error ? undefined : stdout.toString(encoding)),
    ).stdin?.end();
  });
}

/** Lines of a parent's id, an id and perhaps a time. */
export function parseProcesses(text = ''): ListedProcess[] {
  return [...text.matchAll(/^(\d+) +(\d+)(?: +(\d+))? *\r?$/gm)].map(([, parent, pid, started]) => ({
    pid: Number(pid),
    parent: Number(parent),
    started: started === undefined ? undefined : Number(started),
  }));
}

async function listProcesses(): Promise<ListedProcess[]> {
  const powerShell = ['-NoProfile', '-NonInteractive', '-Command', LIST_IN_POWERSHELL];
  const listed = await runSystemProgram('WindowsPowerShell\\v1.0\\powershell.exe', powerShell);
  if (listed !== '') return parseProcesses(listed);
  // Wine's PowerShell is a stub that succeeds in silence, and its wmic knows no times.
  const wmic = ['process', 'get', 'ParentProcessId,ProcessId'];
  return parseProcesses(await runSystemProgram('wbem\\wmic.exe', wmic, 'utf16le'));
}

/** Windows reuses ids and keeps a dead parent's, so a child counts only if it started in its parent's time. */
export function descendantsOf({ pid, from, until }: Root, processes: ListedProcess[]): number[] {
  const isChild = ({ parent, started = from }: ListedProcess): boolean =>
    parent === pid && started >= from && started <= until;
  const others = processes.filter((each) => !isChild(each));
  return processes
    .filter(isChild)
    .flatMap((child) => [
      child.pid,
      ...descendantsOf({ pid: child.pid, from: child.started ?? from, until: Infinity }, others),
    ]);
}

export async function killDescendants(root: Root): Promise<void> {
  for (const pid of descendantsOf({ ...root, from: root.from - CLOCK_TICK_MS }, await listProcesses())) {
    try {
      process.kill(pid);
    } catch {
      // It has ended with its parent.
    }
  }
}
