import { spawn } from 'node:child_process';
import { environmentFor, variable } from './environment';

/** cross-spawn runs batch files through cmd with the right escaping. It would send an App Execution Alias there too. */
export async function spawnerFor(program: string): Promise<typeof spawn> {
  if (process.platform !== 'win32' || /\.(exe|com)$/i.test(program)) return spawn;
  // It asks for this spelling, and a worker's copy of the variables minds their case.
  process.env.comspec ??= variable(environmentFor({}), 'ComSpec') ?? 'cmd.exe';
  return (await import('cross-spawn')).default as typeof spawn;
}
