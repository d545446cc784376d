import { isSameFile } from '../../platform/same-file';
import { UsageError } from './errors';

const OUTPUTS = ['junit', 'html', 'record', 'accept', 'output'] as const;
type NamedFiles = { [Flag in (typeof OUTPUTS)[number] | 'config' | 'lock' | 'rules']?: string };

/** Refuses an output that is one of the command's inputs, or another of its outputs. */
export function checkOutputs(
  recording: string | undefined,
  options: NamedFiles,
  testFiles: string[] = [],
): void {
  const taken: [what: string, path?: string][] = [
    ['the recording that is read', recording],
    ['the file of --config', options.config],
    ['the file of --lock', options.lock],
    ['the file of --rules', options.rules],
    ...testFiles.map((path): [string, string] => ['a test file', path]),
  ];
  for (const flag of OUTPUTS) {
    const path = options[flag];
    if (path === undefined) continue;
    const [what] = taken.find(([, other]) => other !== undefined && isSameFile(path, other)) ?? [];
    if (what) throw new UsageError(`--${flag} would overwrite ${what}. Name another file.`);
    taken.push([`the file of --${flag}`, path]);
  }
}
