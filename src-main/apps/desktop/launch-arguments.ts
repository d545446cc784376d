/** Switches that are Chromium's or a debugger's. */
const NOT_OURS =
  /^--(no-sandbox|inspect(-brk)?|remote-debugging-\w+|user-data-dir|ozone-platform|(en|dis)able-[\w-]+|original-process-start-time|allow-file-access-from-files)(=|$)/;

/** The user's arguments within Electron's. Unpackaged, the first plain one is the app's folder. */
export function userArguments(argv: string[], isPackaged: boolean): string[] {
  const dashes = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const rest = argv.slice(1, dashes);
  const start = isPackaged ? 0 : rest.findIndex((argument) => !argument.startsWith('-')) + 1;
  const own = rest.slice(start);
  // Whatever follows a bare command is that command's, even if Chromium has a switch of the same name.
  const command = own.findIndex((argument) => !argument.startsWith('-') && argument !== 'open');
  return [
    ...own.filter((argument, position) => (command !== -1 && position > command) || !NOT_OURS.test(argument)),
    ...argv.slice(dashes),
  ];
}

/** What `userArguments` leaves to Chromium in the packaged app's arguments. */
export function chromiumSwitches(argv: string[]): string[] {
  const given = argv.slice(1);
  const end = given.findIndex((word) => word === '--' || (!word.startsWith('-') && word !== 'open'));
  return given.slice(0, end === -1 ? undefined : end).filter((word) => NOT_OURS.test(word));
}
