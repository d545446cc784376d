// No shell starts the server, so a ~ in its settings reaches it as it is.
import { homedir } from 'node:os';
import type { Failure } from '@shared/records';
import type { ServerConfig } from '@shared/server-config';

/** At the start of a word, or of the value in `--name=value`. */
const TILDE = /^((?:--?[\w-]+=)?)~(?=[\\/]|$)/;

const expanded = (word: string): string => word.replace(TILDE, (_, flag: string) => flag + homedir());

/** Undefined unless an argument or a variable starts with ~, and stderr quotes one. */
export function tildeAdvice(
  { args = [], env = {}, source }: ServerConfig,
  stderr: string[],
): Pick<Failure, 'advice' | 'fix'> | undefined {
  const inArguments = args.some((word) => TILDE.test(word));
  const variable = Object.keys(env).find((name) => TILDE.test(env[name] ?? ''));
  if (!(inArguments || variable) || !stderr.some((line) => /(^|[\s'"\\/])~([\s'"\\/]|$)/.test(line)))
    return undefined;
  return {
    advice: `Only a shell expands ~, so the server got it as it is. Write ${homedir()} in its place, in ${inArguments ? 'the arguments' : variable}.`,
    // An imported server's arguments have had their variables replaced, and must not be saved so.
    fix:
      inArguments && !source
        ? { label: 'Write the full path', change: { args: args.map(expanded) } }
        : undefined,
  };
}
