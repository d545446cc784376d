// A server that is started in the wrong working directory exits, because a relative path among its arguments leads nowhere.
import { existsSync } from 'node:fs';
import { basename, isAbsolute, resolve } from 'node:path';

const FILE = /^[^-@][^:=]*\.([cm]?[jt]s|py|jar|dll|rb|php|sh|json|toml|ya?ml)$/i;
const NOT_FOUND = /cannot find|not found|no such file|unable to access|could not (find|open)|does not exist/i;

/** The relative path that is not in the working directory, if stderr complains of it too. */
export function missingFile(
  { args, cwd }: { args: string[]; cwd: string },
  stderr: string[],
): string | undefined {
  return args.find(
    (arg) =>
      FILE.test(arg) &&
      !isAbsolute(arg) &&
      stderr.some((line) => NOT_FOUND.test(line) && line.includes(basename(arg))) &&
      !existsSync(resolve(cwd, arg)),
  );
}
