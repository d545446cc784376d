import { app } from 'electron';
import { COMMANDS } from '../cli/command-list';
import { entryPath } from '../../platform/bundled';
import { hideFromElectron, windowVariables } from '../../platform/own-arguments';
import { chromiumSwitches, userArguments } from './launch-arguments';

type Execve = (file: string, args: string[], env: NodeJS.ProcessEnv) => never;

function replaceProcess(args: string[], variables: NodeJS.ProcessEnv): never {
  const { execPath, execve } = process as typeof process & { execve: Execve };
  // Node would warn on stderr that this call is experimental.
  process.removeAllListeners('warning');
  return execve(execPath, [execPath, ...args], { ...process.env, ...variables });
}

/**
 * A deb's `wirelens` and an AppImage are the app itself. Given a command such as `call`, it turns into the
 * CLI. Given a server with flags, such as `--headless`, it starts afresh where Chromium does not see them.
 */
export function becomeCommandLineIfAsked(): void {
  if (!app.isPackaged || process.platform === 'win32') return;
  const args = userArguments(process.argv, app.isPackaged);
  const [first = ''] = args;
  if (Object.hasOwn(COMMANDS, first) || /^(-h|-V|(--)?help|--version)$/.test(first))
    replaceProcess(['--', entryPath('cli'), ...args.map(hideFromElectron)], { ELECTRON_RUN_AS_NODE: '1' });
  if (args.some((word) => word.startsWith('-')))
    replaceProcess(chromiumSwitches(process.argv), windowVariables(args));
}
