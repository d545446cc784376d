// What a recording says about the user's machine, and a shared copy should not.
import { homedir } from 'node:os';
import { win32 } from 'node:path';
import type { ProcessStartEntry, RecordingHeader, WireRecord } from '@shared/records';
import { summaries } from '../../recording/store/summaries';
import { escapeRegExp } from './secret-finder';
import type { Source } from './source';

type Start = WireRecord<ProcessStartEntry>;
type Rewrite = (text: string) => string;

/** Keeps only the variables that the server's settings name. */
export function withoutInherited(start: Start, { server }: RecordingHeader, keepPaths = false): Start {
  const own = Object.entries(start.env).filter(([name]) => Object.hasOwn(server.env ?? {}, name));
  const resolved = keepPaths ? start.resolved : win32.basename(start.resolved);
  return { ...start, resolved, env: Object.fromEntries(own) };
}

const segmentsOf = (directory: string): string[] => directory.split(/[\\/]/).filter(Boolean);

/** Replaces each directory where a path starts with it, whichever way its separators and spaces are written. */
function replacer(directories: string[], short: string): Rewrite {
  const paths = [...new Set(directories)]
    .filter((directory) => win32.isAbsolute(directory) && segmentsOf(directory).length > 0)
    .toSorted((a, b) => b.length - a.length)
    .map((directory) => {
      const names = segmentsOf(directory).map(
        (name) => `(?:${escapeRegExp(name)}|${escapeRegExp(encodeURI(Buffer.from(name).toString()))})`,
      );
      return (/^[\\/]/.test(directory) ? '/' : '') + names.join(String.raw`(?:/|\\{1,2})`);
    });
  if (paths.length === 0) return (text) => text;
  const startsPath = String.raw`(?<=^|[^\w.~-]|\\[nt]|\[[\d;]{1,20}m)`;
  const pattern = new RegExp(String.raw`(file://)?${startsPath}(?:${paths.join('|')})(?![\w-]|\.\w)`, 'g');
  return (text) => text.replace(pattern, (_, scheme?: string) => (scheme ? `${scheme}/${short}` : short));
}

/**
 * The home directory becomes `~`, and the server's working directory `.`. Frames keep the latter, where it is
 * outside the home directory: it names nobody, and replay and the mock compare frames.
 */
export function pathShorteners(source: Source): { inFrames: Rewrite; elsewhere: Rewrite } {
  const [first] = summaries(source.recording, { kinds: ['processStart'], before: source.until + 1 });
  const start = first && source.read(first.seq);
  const { cwd = source.header.server.cwd ?? '', env = {} } =
    start?.type === 'process-start' ? start : ({} as Partial<Start>);
  const homes = [homedir(), env.HOME ?? '', env.USERPROFILE ?? ''];
  const inFrames = replacer(homes, '~');
  const isProject = segmentsOf(cwd).length > 1 && !homes.includes(cwd);
  const inProject = replacer(isProject ? [cwd] : [], '.');
  return { inFrames, elsewhere: (text) => inFrames(inProject(text)) };
}
