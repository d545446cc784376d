import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { buildIfStale } from './build-if-stale.js';

const needsXvfb = process.platform === 'linux';
// Without -noreset the display restarts after each window, and can turn the next one away.
const XVFB = ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1600x1000x24 -noreset'];

/** Builds, gets Electron ready and runs a Node script, on Linux on a virtual display. Gives its exit code. */
export async function runWithDisplay(script, scriptArgs) {
  buildIfStale();
  const { exitCodeOf, explainingSetup, prepareElectron } = await import('../dist/main/launcher.js');
  const [program, ...args] = [...(needsXvfb ? XVFB : []), process.execPath, script, ...scriptArgs];
  // In a Wayland session Electron would prefer the real screen to the virtual one.
  const env = { ...process.env, WAYLAND_DISPLAY: undefined, XDG_SESSION_TYPE: undefined };
  return explainingSetup(() => {
    prepareElectron({ needsXvfb });
    return exitCodeOf(spawn(program, args, { env, stdio: 'inherit' }));
  });
}

/** One more virtual display, with the variables that point at it. It ends with this process at the latest. */
export async function startDisplay() {
  const [program, ...args] = [...XVFB, 'sh', '-c', 'echo "$DISPLAY $XAUTHORITY"; read -r _'];
  const holder = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const closed = once(holder, 'close');
  const [line] = await Promise.race([once(createInterface(holder.stdout), 'line'), closed]);
  if (typeof line !== 'string') throw new Error('xvfb-run could not start a display.');
  const [, DISPLAY, XAUTHORITY] = /^(\S+) (.*)/.exec(line);
  const stop = async () => {
    holder.stdin.end('\n');
    await closed;
  };
  return { env: { DISPLAY, XAUTHORITY }, stop };
}
