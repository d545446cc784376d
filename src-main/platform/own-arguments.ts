// Electron and Node look for their flags all over a command line, and would take a server's for their own.

/** Electron, run as Node, exits with 9 on these, even after `--`. */
export const REFUSED_BY_ELECTRON = [
  '--enable-fips',
  '--force-fips',
  '--openssl-config',
  '--use-bundled-ca',
  '--use-openssl-ca',
];
const MARK = 'wirelens:';

const refusedFlags = (prefix: string): RegExp =>
  new RegExp(`${prefix}(${REFUSED_BY_ELECTRON.join('|')})`, 'g');

/** For the command line's way through Electron. The scripts in build/bin do the same. */
export const hideFromElectron = (word: string): string => word.replace(refusedFlags('^'), `${MARK}$1`);
export const unhide = (word: string): string => word.replace(refusedFlags(MARK), '$1');

/** The same for `"$@"` in a POSIX shell. */
export const HIDE_IN_SHELL = `for wirelens_word do
  shift
  case \${wirelens_word%%=*} in ${REFUSED_BY_ELECTRON.join('|')}) wirelens_word=${MARK}$wirelens_word ;; esac
  set -- "$@" "$wirelens_word"
done`;

/** The window gets its arguments in a variable, where neither Chromium nor Node looks. */
export const windowVariables = (args: string[]): NodeJS.ProcessEnv => ({
  WIRELENS_OPEN: JSON.stringify(args),
});

/** Removes the variable, so that no server inherits it. */
export function takeWindowArguments(): string[] | undefined {
  const { WIRELENS_OPEN } = process.env;
  delete process.env.WIRELENS_OPEN;
  return WIRELENS_OPEN ? (JSON.parse(WIRELENS_OPEN) as string[]) : undefined;
}
