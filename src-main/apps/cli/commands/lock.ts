import { messageOf, plural } from '@shared/format';
import { declares, LIST_KINDS, LISTS } from '@shared/lists';
import { replaceFile } from '../../../platform/replace-file';
import { definitionsIn } from '../../../analysis/lock/definitions';
import { lockText } from '../../../analysis/lock/lock-file';
import type { CliCommand } from '../command';
import { EXIT, UsageError } from '../errors';
import { NOUNS } from '../lock-report';
import { checkOutputs } from '../outputs';
import { addServerOptions } from '../server-options';
import { printJson, warn } from '../terminal';
import { type ConnectOptions, withServer } from '../with-server';

interface LockOptions extends ConnectOptions {
  output?: string;
  resources: boolean;
}

export const command: CliCommand<LockOptions> = {
  define: (lock) =>
    addServerOptions(lock)
      .option('-o, --output <file>', 'write here, not to stdout')
      .option('--no-resources', 'leave out the list of resources, where it changes with the data'),

  run(invocation) {
    const { output, resources } = invocation.options;
    checkOutputs(undefined, invocation.options);
    const kinds = LIST_KINDS.filter((kind) => resources || kind !== 'resources');
    return withServer(invocation, async (conversation, { recording }) => {
      const problems = new Map<string, string | undefined>();
      for (const kind of kinds)
        if (declares(conversation.peer?.capabilities, LISTS[kind]))
          problems.set(kind, (await conversation.list(kind)).problem);
      const definitions = definitionsIn(recording);
      if (!resources) delete definitions.resources;
      const missing = (['instructions', ...kinds] as const).find((section) => !definitions[section]);
      if (missing) {
        warn(
          `error: No lock was written, since the ${missing} are not known in full. ${problems.get(missing) ?? ''}`,
          'red',
        );
        return EXIT.no;
      }
      const text = lockText(definitions);
      if (output === undefined) printJson(text.trimEnd());
      else {
        await replaceFile(output, text).catch((error: unknown) => {
          throw new UsageError(`Cannot write ${output}: ${messageOf(error)}`);
        });
        const counts = kinds
          .filter((kind) => !LISTS[kind].extension || definitions[kind]?.size)
          .map((kind) => plural(definitions[kind]?.size ?? 0, NOUNS[kind]));
        warn(
          `Locked ${definitions.instructions?.size ? 'the instructions, ' : ''}${counts.join(', ')} in ${output}.`,
        );
      }
      return EXIT.done;
    });
  },
};
