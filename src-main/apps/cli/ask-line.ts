import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { visible } from '@shared/visible';
import { interruptSelf } from '../../platform/signals';
import { warn } from './terminal';

/** Undefined after Ctrl+D. What is typed for a `secret` is not shown. */
export async function askLine(label: string, { secret = false } = {}): Promise<string | undefined> {
  const output = secret ? new Writable({ write: (_chunk, _encoding, done) => done() }) : process.stderr;
  const terminal = createInterface({ input: process.stdin, output, terminal: true });
  terminal.on('SIGINT', () => {
    terminal.close();
    interruptSelf();
  });
  if (secret) process.stderr.write(`${visible(label)} `);
  try {
    return await terminal.question(`${visible(label)} `);
  } catch {
    return undefined;
  } finally {
    terminal.close();
    if (secret) warn('');
  }
}
