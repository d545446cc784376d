// Where the server's command starts on a command line. PowerShell drops a bare `--` on its way to npm's shim.
import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import { visible } from '@shared/visible';
import type { Command } from 'commander';
import { findCommand, isBareName } from '../../connect/transports/process/find-command';
import type { CliCommand } from './command';
import { UsageError } from './errors';
import { splitAtDashes } from './server-options';

export const AFTER_DASHES = `A server’s command goes after -- (in PowerShell: '--').`;

const NAMES_A_SERVER = /^--(url|server|config|session)(=|$)/;

/** For a command whose operands are files. Any file may have the executable bit, so that says nothing. */
export const isPathOperand = (word: string): boolean =>
  existsSync(word) && !/\.(exe|com|cmd|bat)$/i.test(word);

/** On some disks every file is executable, and the system hands text without `#!` to a shell. `replay dir/*` must not do that. */
function isProgram(word: string): boolean {
  const file = findCommand(word);
  if (!file || isBareName(word) || process.platform === 'win32') return file !== null;
  const start = Buffer.alloc(16, ' ');
  try {
    const descriptor = openSync(file, 'r');
    readSync(descriptor, start);
    closeSync(descriptor);
  } catch {
    // No shell could read it either.
    return true;
  }
  return start.includes(0) || start.toString().startsWith('#!');
}

/** The places of the words that are neither options nor their values, up to the first unknown option. */
function operandPlaces(words: string[], parser: Command): number[] {
  const places: number[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as string;
    const flag = /^(--[^=]+|-.)/.exec(word)?.[0];
    const option = parser.options.find(({ long, short }) => flag === long || flag === short);
    if (flag === undefined) places.push(at);
    else if (!option) break;
    else if (option.required && flag === word) at++;
  }
  return places;
}

/** Without `--`, it starts at the first operand that is not the command's own, if that is a program. */
export function splitOffServer(
  words: string[],
  parser: Command,
  { ownsOperand }: Pick<CliCommand, 'ownsOperand'>,
): ReturnType<typeof splitAtDashes> {
  const takesServer = parser.options.some(({ long }) => long === '--url');
  if (words.includes('--') || !takesServer) return splitAtDashes(words);
  const required = parser.registeredArguments.filter((argument) => argument.required).length;
  const start = operandPlaces(words, parser).find(
    (at, position) => position >= required && !ownsOperand?.(words[at] as string, position),
  );
  const [own, serverCommand] = [words.slice(0, start), words.slice(start ?? words.length)];
  const [program] = serverCommand;
  if (!program || own.some((word) => NAMES_A_SERVER.test(word))) return { own: words, serverCommand: [] };
  if (!isProgram(program)) {
    parser.showHelpAfterError(
      `No program "${visible(program)}" was found. ${AFTER_DASHES}\nSee: ${parser.name()} --help`,
    );
    return { own: words, serverCommand: [] };
  }
  // `call say text=please reboot --url …` has lost its quotes, and must start nothing.
  const rival = serverCommand.map((word) => NAMES_A_SERVER.exec(word)?.[1]).find(Boolean);
  if (rival)
    throw new UsageError(
      `Both "${program}" and --${rival} could name the server. ${AFTER_DASHES} A value with spaces goes in quotes.`,
    );
  return { own, serverCommand };
}
