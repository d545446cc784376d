import { writeFile } from 'node:fs/promises';
import { formatBytes, messageOf } from '@shared/format';
import { asArray, asString, dig } from '@shared/json/values';
import type { CliCommand } from '../command';
import { EXIT, type ExitCode, UsageError } from '../errors';
import { reportOutcome } from '../outcome-report';
import { warn } from '../terminal';
import { addOperationOptions, type OperationOptions, withOperations } from '../with-operations';

export const command: CliCommand<OperationOptions & { output?: string }> = {
  define: (read) =>
    addOperationOptions(read.argument('<uri>')).option(
      '-o, --output <file>',
      'save the text or the decoded blob',
    ),
  run: (invocation) =>
    withOperations(invocation, async (server, connection) => {
      const { json, output } = invocation.options;
      const outcome = await server.request({ method: 'resources/read', uri: invocation.args[0] });
      if (outcome.field === 'error') connection?.recording.keepEarlier();
      if (output === undefined || outcome.field === 'error') return reportOutcome(outcome, json);
      if (json) reportOutcome(outcome, json);
      return save(asArray(dig(outcome.value, 'contents')), output);
    }),
};

async function save(contents: unknown[], path: string): Promise<ExitCode> {
  const [text, blob] = ['text', 'blob'].map((field) => asString(dig(contents[0], field)));
  const data = text ?? blob;
  if (contents.length !== 1 || data === undefined) {
    warn('error: Nothing was saved: the result is not one text or one blob. --json shows it.', 'red');
    return EXIT.no;
  }
  const bytes = Buffer.from(data, text === undefined ? 'base64' : 'utf8');
  await writeFile(path, bytes).catch((error: unknown) => {
    throw new UsageError(`Cannot write ${path}: ${messageOf(error)}`);
  });
  warn(`Saved ${formatBytes(bytes.length)} to ${path}.`);
  return EXIT.done;
}
