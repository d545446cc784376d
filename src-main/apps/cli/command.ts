import type { Command } from 'commander';
import type { ExitCode } from './errors';

export interface Invocation<Options> {
  args: string[];
  options: Options;
  /** The words after `--`. */
  serverCommand: string[];
}

export interface CliCommand<Options = never> {
  /** Adds its arguments and options. */
  define(command: Command): Command;
  run(invocation: Invocation<Options>): Promise<ExitCode>;
}
