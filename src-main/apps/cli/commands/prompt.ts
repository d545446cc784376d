import { stringifyExact } from '@shared/json/exact';
import { ANY } from '@shared/schema/shape';
import type { CliCommand } from '../command';
import { reportOutcome } from '../outcome-report';
import { isPair, readArguments, typeArguments } from '../tool-arguments';
import { addOperationOptions, type OperationOptions, withOperations } from '../with-operations';

export const command: CliCommand<OperationOptions> = {
  define: (prompt) => addOperationOptions(prompt.argument('<name>').argument('[arguments...]', 'key=text')),
  ownsOperand: isPair,
  async run(invocation) {
    const [name, ...pairs] = invocation.args;
    const given = await readArguments(pairs);
    return withOperations(invocation, async (server, connection) => {
      const args = stringifyExact(typeArguments(given, ANY));
      const outcome = await server.request({ method: 'prompts/get', name, args });
      if (outcome.field === 'error') connection?.recording.keepEarlier();
      return reportOutcome(outcome, invocation.options.json);
    });
  },
};
