// The arguments of `wirelens open`, which the CLI checks and the window follows.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ServerConfig } from '@shared/server-config';
import { isUrlLike } from '@shared/server-target';
import { Command, InvalidArgumentError } from 'commander';
import { RECORDING_EXTENSION } from '../../recording/store/library';
import { UsageError } from './errors';
import { writtenServer } from './find-server';
import { addServerOptions, type ServerOptions, splitAtDashes } from './server-options';

export interface OpenRequest {
  file?: string;
  server?: ServerConfig;
  record?: string;
  /** The `seq` to select in the file's log. */
  frame?: number;
}

function openCommand(): Command {
  const command = new Command('wirelens open')
    .description('open the window: on a recording, or connected to a server')
    .argument('[target...]', 'a recording, a URL, or a command with its arguments');
  return addServerOptions(command).option('--frame <seq>', 'select this record; before the recording', seqOf);
}

function seqOf(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It takes a number from wirelens log.');
  return Number(text);
}

/** With `speaks`, help and mistakes are printed as well as thrown. */
export async function parseOpenArguments(
  args: string[],
  cwd: string,
  { speaks = false } = {},
): Promise<OpenRequest> {
  const all = args[0] === 'open' ? args.slice(1) : args;
  const parse = (words: string[], passThrough: boolean): Command =>
    openCommand()
      .passThroughOptions(passThrough)
      .exitOverride()
      .configureOutput(speaks ? {} : { writeErr: () => {} })
      .parse(words, { from: 'user' });
  const { own, serverCommand } = splitAtDashes(all);
  let parsed = parse(own, true);
  // A Linux file manager may name a recording by its URL.
  const first = parsed.args[0]?.replace(/^file:\/\/.*/, (url) => fileURLToPath(url));
  const isUrl = first !== undefined && isUrlLike(first);
  const isFile =
    first !== undefined && !isUrl && parsed.args.length === 1 && isRecording(resolve(cwd, first));
  // Options after a URL are ours; those after a command are its own.
  if (isUrl) parsed = parse(own, false);
  const options = parsed.opts<ServerOptions & { frame?: number }>();
  if (options.frame && !isFile) throw new UsageError('--frame is for a recording.');
  const words = first !== undefined && !isFile ? [...parsed.args, ...all.slice(own.length)] : serverCommand;
  return {
    file: isFile ? resolve(cwd, first) : undefined,
    server: await writtenServer(options, words, cwd),
    record: options.record && resolve(cwd, options.record),
    frame: options.frame,
  };
}

/** A file that cannot be run is taken for a recording, so that its reader can say what is wrong with it. */
function isRecording(path: string): boolean {
  if (path.endsWith(RECORDING_EXTENSION) || /\.(jsonl?|har|txt|log)$/i.test(path)) return true;
  const stats = statSync(path, { throwIfNoEntry: false });
  return process.platform !== 'win32' && stats?.isFile() === true && (stats.mode & 0o111) === 0;
}
