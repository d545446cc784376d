import { app } from 'electron';
import { COMMANDS } from '../cli/command-list';
import { entryPath } from '../../platform/bundled';
import { userArguments } from './launch-arguments';

type Execve = (file: string, args: string[], env: NodeJS.ProcessEnv) => never;

/** A deb's `wirelens` and an AppImage are the app itself. Given a command such as `call`, it turns into the CLI. */
export function becomeCommandLineIfAsked(): void {
  const args = userArguments(process.argv, app.isPackaged);
  const [first = ''] = args;
  const isCommand = Object.hasOwn(COMMANDS, first) || /^(-h|-V|(--)?help|--version)$/.test(first);
  if (!isCommand || !app.isPackaged || process.platform === 'win32') return;
  const { execPath, execve } = process as typeof process & { execve: Execve };
  // Node would warn on stderr that this call is experimental.
  process.removeAllListeners('warning');
  execve(execPath, [execPath, entryPath('cli'), ...args], { ...process.env, ELECTRON_RUN_AS_NODE: '1' });
}
