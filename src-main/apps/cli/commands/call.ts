import { stringifyExact } from '@shared/json/exact';
import { textAt } from '@shared/json/text';
import { dig } from '@shared/json/values';
import { isModern } from '@shared/protocol-versions';
import { readSchema } from '@shared/schema/read';
import type { CliCommand } from '../command';
import { EXIT } from '../errors';
import { reportOutcome } from '../outcome-report';
import { warn } from '../terminal';
import {
  isPair,
  noteUnknownArguments,
  readArguments,
  typeArguments,
  unknownArguments,
} from '../tool-arguments';
import { addOperationOptions, type OperationOptions, withOperations } from '../with-operations';

interface CallOptions extends OperationOptions {
  args?: string;
  task?: boolean;
}

export const command: CliCommand<CallOptions> = {
  define: (call) =>
    addOperationOptions(
      call
        .argument('<tool>')
        .argument('[arguments...]', 'key=text, typed by the tool’s schema, or key:=json'),
    )
      .option('--args <json|@file>', 'the arguments as one JSON object')
      .option('--task', 'ask for a task (2025-11-25); a tool that requires one gets it anyway'),
  ownsOperand: isPair,
  async run(invocation) {
    const { options } = invocation;
    const [name = '', ...pairs] = invocation.args;
    const given = await readArguments(pairs, options.args);
    return withOperations(invocation, async (server, connection) => {
      // The list gives types and mirrored headers, but a server whose list fails can still be called.
      const listing = await server.list({ kind: 'tools' }).catch(() => undefined);
      const { ended, protocolVersion } = await server.info({});
      const tool = listing?.items.find(({ value }) => dig(value, 'name') === name);
      const why =
        !listing || listing.problem
          ? `The tools could not be listed, so "${name}" has no schema and key=text stays text.`
          : `The server does not list "${name}".`;
      if (!tool && !ended) warn(`note: ${why} It is called anyway.`, 'yellow');
      const schema = readSchema(tool && textAt(tool.text, ['inputSchema']));
      const unknown = unknownArguments(given, schema);
      noteUnknownArguments(name, unknown, schema);
      const wantsTask = options.task ?? dig(tool?.value, 'execution', 'taskSupport') === 'required';
      const task = wantsTask && !isModern(protocolVersion);
      const args = stringifyExact(typeArguments(given, schema));
      const code = reportOutcome(
        await server.request({ method: 'tools/call', name, args, task }),
        options.json,
      );
      if (code !== EXIT.done && (!tool || unknown.length > 0)) connection?.recording.keepEarlier();
      return code;
    });
  },
};
