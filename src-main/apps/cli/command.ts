import type { Command } from 'commander';
import type { ExitCode } from './errors';

export interface Invocation<Options> {
  args: string[];
  options: Options;
  /** The words after `--`, or from the first program on. */
  serverCommand: string[];
}

export interface CliCommand<Options = never> {
  /** Adds its arguments and options. */
  define(command: Command): Command;
  /** Whether an operand past the required ones is its own, and so not the start of a server's command. */
  ownsOperand?(word: string, position: number): boolean;
  run(invocation: Invocation<Options>): Promise<ExitCode>;
}
