// Runs the CLI for the growth cases.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { CLI } from '../paths.js';

const CPU_TIME = join(import.meta.dirname, 'cpu-time.cjs');
const IN_FLIGHT = 20;

export function startCommand(folder, args) {
  const child = spawn(process.execPath, ['--require', CPU_TIME, CLI, ...args], {
    env: { ...process.env, WIRELENS_HOME: join(folder, 'home'), WIRELENS_KEYCHAIN: 'off' },
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  process.on('exit', () => child.kill('SIGKILL'));
  const lines = [];
  const reader = createInterface(child.stdout).on('line', (line) => lines.push(line));
  const ended = Promise.all([text(child.stderr), text(child.stdio[3]), once(child, 'close')]);
  return {
    /** Writes frames as a host does, a few at a time, and waits for a response to each request. */
    async send(frames) {
      for (let at = 0; at < frames.length; at += IN_FLIGHT) {
        const some = frames.slice(at, at + IN_FLIGHT);
        const wanted = lines.length + some.filter((frame) => 'id' in JSON.parse(frame)).length;
        child.stdin.write(`${some.join('\n')}\n`);
        while (lines.length < wanted) await once(reader, 'line');
      }
    },
    /** `expected` is a pattern that its output has to match `count` times or more. */
    async end(expected, count = 1) {
      child.stdin.end();
      const [stderr, cpuMs] = await ended;
      const output = lines.join('\n') + stderr;
      const found = output.match(new RegExp(expected, 'g'))?.length ?? 0;
      assert.ok(found >= count, `${expected} came ${found} times, not ${count}, in: …${output.slice(-600)}`);
      return { cpuMs: Number(cpuMs) };
    },
  };
}
