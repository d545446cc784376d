const SEGMENT = String.raw`[\\/][^\s\\/'"]+`;
const PROGRAM_FOLDER = new RegExp(String.raw`^(?:[A-Za-z]:)?(?:${SEGMENT})+[\\/](?=[^\s\\/]+(?:\s|$))`);
const LEADING_FOLDERS = new RegExp(
  String.raw`(?<=[\s'"=])(?:[A-Za-z]:)?(?:${SEGMENT}){2,}(?=(?:${SEGMENT}){2})`,
  'g',
);

/** A command line for the eye: the program without its folder, and the last two parts of each long path. */
export function shortenPaths(commandLine: string): string {
  return commandLine.replace(PROGRAM_FOLDER, '').replace(LEADING_FOLDERS, '…');
}
