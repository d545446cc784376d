import { messageOf } from '@shared/format';
import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import { recordedHere } from '../../recording/store/library';
import { RecordingError } from '../../recording/store/record-line';
import { StoredFileError } from '../../platform/storage/stored-file-error';
import { ConnectionError } from '../../connect/transports/transport';
import { COMMANDS } from './command-list';
import { EXIT, type ExitCode, UsageError } from './errors';
import { reportFailure } from './failure-report';
import { warn, watchOutput } from './terminal';
import { splitOffServer } from './server-command';

const OWN_WORDS = new Set(['-h', '--help', 'help', '-V', '--version']);

export async function main(args: string[]): Promise<ExitCode> {
  watchOutput();
  try {
    return await dispatch(args);
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
    if (error instanceof ConnectionError) {
      reportFailure(error.failure);
      // Nothing was tried: a header, a certificate file or a module of the user's own is wrong.
      return error.failure.stage === 'config' ? EXIT.usage : EXIT.connection;
    }
    const expected = [UsageError, RecordingError, StoredFileError].some((kind) => error instanceof kind);
    warn(`error: ${expected || !(error instanceof Error) ? messageOf(error) : error.stack}`, 'red');
    return EXIT.usage;
  } finally {
    if (recordedHere.length > 0) await makeRoom();
  }
}

async function makeRoom(): Promise<void> {
  const { applyRetention } = await import('../../recording/store/retention');
  await applyRetention(undefined, recordedHere).catch((error: unknown) =>
    warn(`warning: Old recordings were not cleared: ${messageOf(error)}`, 'yellow'),
  );
}

async function dispatch(args: string[]): Promise<ExitCode> {
  const [name = '', ...rest] = args;
  if (name === 'help' && rest[0]) return dispatch([rest[0], '--help']);
  if (OWN_WORDS.has(name)) return overview(name);
  const listed = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!listed) return (await import('./commands/open')).open(args);
  const { command } = await listed.load();
  const parser = command
    .define(new Command(`wirelens ${name}`).description(listed.summary).exitOverride())
    .showHelpAfterError(`See: wirelens ${name} --help`);
  const { own, serverCommand } = splitOffServer(rest, parser, command);
  const parsed = parser.parse(own, { from: 'user' });
  return command.run({ args: parsed.args, options: parsed.opts() as never, serverCommand });
}

function overview(word: string): ExitCode {
  const program = new Command('wirelens')
    .description('An inspector for the Model Context Protocol.')
    .version(version)
    .exitOverride()
    .addHelpText(
      'after',
      '\nA server is -- COMMAND [ARG]... last on the line, --url URL, --server NAME or --session NAME.\n' +
        'Example: wirelens call echo message=hi -- node build/index.js',
    );
  program.command('open').description('open the window, on a recording or a server (the default)');
  for (const [name, { summary }] of Object.entries(COMMANDS)) program.command(name).description(summary);
  program.parse([word], { from: 'user' });
  return EXIT.done;
}
