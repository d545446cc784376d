import { findCommand } from '../../../connect/transports/process/find-command';
import { launchWindow } from '../../launcher/launch-window';
import { OpenedRecording } from '../../../recording/store/opened-recording';
import { type ExitCode, UsageError } from '../errors';
import { parseOpenArguments } from '../open-arguments';

/** The arguments are checked here, where a mistake can still be told on the terminal. */
export async function open(args: string[]): Promise<ExitCode> {
  const { file, server } = await parseOpenArguments(args, process.cwd(), { speaks: true });
  if (file) await (await OpenedRecording.open(file)).close();
  const [first] = args;
  if (first !== undefined && first === server?.command && !findCommand(first))
    throw new UsageError(`"${first}" is neither a command of wirelens nor a program. See: wirelens --help`);
  return launchWindow(args[0] === 'open' ? args : ['open', ...args]);
}
