import { ANY } from '@shared/schema/shape';
import type { CliCommand } from '../command';
import { reportOutcome } from '../outcome-report';
import { readArguments, typeArguments } from '../tool-arguments';
import { addConnectOptions, type ConnectOptions, withServer } from '../with-server';

export const command: CliCommand<ConnectOptions> = {
  define: (prompt) => addConnectOptions(prompt.argument('<name>').argument('[arguments...]', 'key=text')),
  async run(invocation) {
    const [name, ...pairs] = invocation.args;
    const given = await readArguments(pairs);
    return withServer(invocation, async (conversation, { recording }) => {
      const call = conversation.call('prompts/get', { name, arguments: typeArguments(given, ANY) });
      const outcome = await call.outcome;
      if (outcome.field === 'error') recording.keepEarlier();
      return reportOutcome(outcome, invocation.options.json);
    });
  },
};
