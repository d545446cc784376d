import { spawn } from 'node:child_process';
import { userInfo } from 'node:os';
import { settlesWithin } from '../waiting';
import { ProcessGroup } from './process-group';

const TIME_LIMIT_MS = 4000;
const MARK = '__WIRELENS_ENV__';
const PRINTED_PATH = new RegExp(`${MARK}\\n(?:.*\\n)*?PATH=(.*)\\n`);

let cached: Promise<string | undefined> | undefined;

/** The PATH that the user has in a terminal, which an app started from a launcher lacks. */
export function loginShellPath(): Promise<string | undefined> {
  if (process.platform === 'win32') return Promise.resolve(undefined);
  return (cached ??= askShell().catch(() => undefined));
}

/** After a command was not found the user may install it, so the next start asks again. */
export function forgetLoginShellPath(): void {
  cached = undefined;
}

// A profile can hang or leave helpers behind, so the shell gets a group of its own that is ended afterwards.
async function askShell(): Promise<string | undefined> {
  const shell = spawn(
    process.env.SHELL || userInfo().shell || '/bin/sh',
    ['-ilc', `echo ${MARK}; /usr/bin/env`],
    {
      stdio: ['ignore', 'pipe', 'ignore'],
      detached: true,
      env: { ...process.env, DISABLE_AUTO_UPDATE: 'true', ZSH_TMUX_AUTOSTART: 'false' },
    },
  );
  let path: string | undefined;
  let output = '';
  const printed = new Promise((resolve) => {
    shell.on('error', resolve).on('close', resolve);
    shell.stdout.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-1_000_000);
      path = PRINTED_PATH.exec(output)?.[1];
      if (path !== undefined) resolve(path);
    });
  });
  const group = new ProcessGroup(shell);
  await settlesWithin(printed, TIME_LIMIT_MS);
  shell.stdout.destroy();
  await group.kill();
  return path;
}
