import { constants } from 'node:os';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Hears the signals that ask this process to end. Returns the function that stops listening. */
export function onStopSignal(listener: (signal: NodeJS.Signals) => void): () => void {
  for (const signal of STOP_SIGNALS) process.on(signal, listener);
  return () => STOP_SIGNALS.forEach((signal) => process.off(signal, listener));
}

/** As a shell reports a program that a signal ended. */
export function exitCodeAfter(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}

/** For Ctrl+C at a prompt. Windows has no signals, and would end the process before it could tidy up. */
export function interruptSelf(): void {
  if (process.platform !== 'win32') process.kill(process.pid, 'SIGINT');
  else if (!process.emit('SIGINT', 'SIGINT')) process.exit(exitCodeAfter('SIGINT'));
}
