// What a host's entry starts. An upgrade, npx's cache, a version manager and macOS's App Translocation all
// move or delete Wirelens and its Node, so entries name these files in the data folder, which stay.
import { createHash } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { quoteCommandLine } from '@shared/command-line';
import { messageOf } from '@shared/format';
import writeAtomically from 'write-file-atomic';
import { entryPath } from '../../platform/bundled';
import { homePath } from '../../platform/home';
import { HIDE_IN_SHELL } from '../../platform/own-arguments';
import { StoredFileError } from '../../platform/storage/stored-file-error';

/** How this copy of Wirelens is run. */
export interface Installation {
  executable: string;
  cli: string;
  isElectron: boolean;
  /** An AppImage's own file. What is inside it gets a new path at every start. */
  appImage?: string;
}

export interface Launcher {
  command: string;
  script: string;
  isElectron: boolean;
}

const COPY_PREFIX = 'copy-';
const NOTE = 'Written by Wirelens, which replaces it. The taps and mocks in your hosts start through it.';

/** Where Node is installed, and where version managers keep theirs, for hosts whose PATH has none. */
const USUAL_NODES = [
  '"$(command -v node)" /opt/homebrew/bin/node /usr/local/bin/node /usr/bin/node',
  '"$HOME"/.volta/bin/node "$HOME"/.nvm/versions/node/*/bin/node "$HOME"/.asdf/installs/nodejs/*/bin/node',
  '"$HOME"/.local/share/mise/installs/node/*/bin/node "$HOME"/.local/share/fnm/aliases/default/bin/node',
  '"$HOME/Library/Application Support/fnm/aliases/default/bin/node"',
].join(' \\\n  ');

export function thisInstallation(): Installation {
  // The command line leaves the window the path of its Node, which is smaller than Electron and outlasts it.
  const { APPIMAGE, APPDIR, WIRELENS_NODE } = process.env;
  const cli = entryPath('cli');
  const isElectron = Boolean(process.versions.electron);
  if (isElectron && WIRELENS_NODE) return { executable: WIRELENS_NODE, cli, isElectron: false };
  // The terminal of an editor that is an AppImage has these variables too.
  const appImage = APPDIR && process.execPath.startsWith(APPDIR) ? APPIMAGE : undefined;
  return { executable: process.execPath, cli, isElectron, appImage };
}

export const launcherFolder = (): string => homePath('launcher');

/** Unlike `cpSync`, these calls read from the packaged app's archive. */
function copyFolder(from: string, to: string): void {
  mkdirSync(to, { recursive: true });
  for (const name of readdirSync(from)) {
    const [source, target] = [join(from, name), join(to, name)];
    if (statSync(source).isDirectory()) copyFolder(source, target);
    else writeFileSync(target, readFileSync(source));
  }
}

/** The keychain module, and those of its builds for each platform that are installed. */
function keychainPackages(cli: string): [name: string, folder: string][] {
  const find = (name: string, from: string): [string, string][] => {
    const folders = (createRequire(from).resolve.paths(name) ?? []).map((modules) => join(modules, name));
    const folder = folders.find((each) => existsSync(join(each, 'package.json')));
    return folder ? [[name, folder]] : [];
  };
  return find('@napi-rs/keyring', cli).flatMap(([name, folder]) => {
    const manifest = join(folder, 'package.json');
    const builds = Object.keys(JSON.parse(readFileSync(manifest, 'utf8')).optionalDependencies ?? {});
    return [[name, folder], ...builds.flatMap((build) => find(build, manifest))];
  });
}

/** Gives the command line's path in the copy. Its text names its chunks by their hashes, so it tells builds apart. */
function keepCopy(cli: string): string {
  const build = createHash('sha256').update(readFileSync(cli)).digest('hex').slice(0, 12);
  const copy = join(launcherFolder(), COPY_PREFIX + build);
  if (!existsSync(copy)) {
    const staged = mkdtempSync(join(launcherFolder(), 'staged-'));
    try {
      copyFolder(dirname(cli), join(staged, 'dist/main'));
      for (const [name, folder] of keychainPackages(cli))
        copyFolder(folder, join(staged, 'node_modules', name));
      writeFileSync(join(staged, 'package.json'), '{ "type": "module" }\n');
      renameSync(staged, copy);
    } catch (error) {
      rmSync(staged, { recursive: true, force: true });
      if (!existsSync(copy)) throw error;
    }
  }
  return join(copy, 'dist/main', basename(cli));
}

/** Gives the text that the file had. */
function write(file: string, text: string): string {
  const before = existsSync(file) ? readFileSync(file, 'utf8') : '';
  if (before !== text) writeAtomically.sync(file, text);
  return before;
}

/** Runs the installed command line, which an upgrade may have replaced in place, or else the copy. */
function writeModule(file: string, cli: string): void {
  const places = (existsSync(cli) ? [cli, keepCopy(cli)] : [cli]).map((path) => pathToFileURL(path).href);
  const text = `// ${NOTE}
import { existsSync } from 'node:fs';

const places = ${JSON.stringify(places, null, 2)};
await import(places.find((place) => existsSync(new URL(place))) ?? places[0]);
`;
  const before = write(file, text);
  if (before === text) return;
  // A tap may still be running from the copy before this one.
  for (const name of readdirSync(launcherFolder()))
    if (name.startsWith(COPY_PREFIX) && !(before + text).includes(name))
      rmSync(join(launcherFolder(), name), { recursive: true, force: true });
}

function shellScript(module: string, { executable, appImage }: Installation): string {
  const quoted = (...words: string[]): string => quoteCommandLine(words);
  const run = (program: string, words = quoted('--', module)): string =>
    `[ -x ${program} ] && exec ${program} ${words} "$@"`;
  // An AppImage's own script puts this flag first unless it finds it, and Node would refuse that.
  const inImage = quoted('-e', `import(${JSON.stringify(pathToFileURL(module).href)})`, '--', '--no-sandbox');
  // macOS runs an app that has not been moved yet from a path that it makes up each time.
  const inBundle = /\/AppTranslocation\/.*?(\/[^/]+\.app\/.*)/.exec(executable)?.[1];
  const moved = inBundle ? ['', '"$HOME"'].map((root) => root + quoted(`/Applications${inBundle}`)) : [];
  return `# ${NOTE}
${HIDE_IN_SHELL}
export ELECTRON_RUN_AS_NODE=1
${[appImage ? run(quoted(appImage), inImage) : run(quoted(executable)), ...moved.map((app) => run(app))].join('\n')}
for wirelens_node in ${USUAL_NODES}; do
  "$wirelens_node" -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' </dev/null >/dev/null 2>&1 &&
    exec "$wirelens_node" ${quoted('--', module)} "$@"
done
echo 'Wirelens has moved, and no Node was found. Open Wirelens once, or run: wirelens servers repair' >&2
exit 127
`;
}

/** On Windows, Node is one file. A batch file in its place would let cmd rewrite the server's arguments. */
function keepNode(executable: string): string {
  const kept = join(launcherFolder(), 'node.exe');
  if (statSync(kept, { throwIfNoEntry: false })?.size === statSync(executable).size) return kept;
  const staged = `${kept}.${process.pid}`;
  try {
    copyFileSync(executable, staged);
    renameSync(staged, kept);
  } catch (error) {
    rmSync(staged, { force: true });
    // A tap is running on the earlier one, which will do.
    if (!existsSync(kept)) throw error;
  }
  return kept;
}

/** Writes the launcher, or points it at this installation. */
export function ensureLauncher(installation = thisInstallation()): Launcher {
  const { executable, cli, isElectron } = installation;
  const [module, script] = [join(launcherFolder(), 'wirelens.mjs'), join(launcherFolder(), 'wirelens.sh')];
  try {
    mkdirSync(launcherFolder(), { recursive: true, mode: 0o700 });
    writeModule(module, cli);
    // Windows's installer puts each version of the app in the same place.
    if (process.platform === 'win32')
      return { command: isElectron ? executable : keepNode(executable), script: module, isElectron };
    write(script, shellScript(module, installation));
    // Named as an argument, it needs no executable bit, and no host splits its path at a space.
    return { command: '/bin/sh', script, isElectron: false };
  } catch (error) {
    throw new StoredFileError(`The launcher in ${launcherFolder()} was not saved: ${messageOf(error)}`, {
      cause: error,
    });
  }
}

/** If entries have been made, they run this installation from now on. */
export function refreshLauncher(): void {
  if (existsSync(launcherFolder())) ensureLauncher();
}
