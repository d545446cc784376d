import { indent } from '@shared/json/text';
import type { HeaderOverrides } from '../../../connect/client/message-sender';
import type { CliCommand } from '../command';
import { EXIT } from '../errors';
import { argumentBytes } from '../input-file';
import { collect, pairs } from '../server-options';
import { print, printJson, warn } from '../terminal';
import { addOperationOptions, type Job, type OperationOptions, withOperations } from '../with-operations';

interface SendOptions extends OperationOptions {
  handshake: boolean;
  frameHeader?: string[];
}

export const command: CliCommand<SendOptions> = {
  define: (send) =>
    addOperationOptions(send.argument('<text|@file>', 'the frame; @- reads stdin'))
      .option('--no-handshake', 'send it as the first frame')
      .option(
        '--frame-header <"Name: value">',
        'an HTTP header for this frame alone; "Name:" leaves one out',
        collect,
      ),
  async run(invocation) {
    const { handshake, json } = invocation.options;
    const [argument = ''] = invocation.args;
    const given = await argumentBytes(argument);
    // The newline that ends a file is the one that ends the frame.
    const bytes = argument.startsWith('@') && given.at(-1) === 0x0a ? given.subarray(0, -1) : given;
    const headers = headerOverrides(invocation.options);
    const job: Job = async (server) => {
      const { responses, failed } = await server.send({ base64: bytes.toString('base64'), headers });
      if (responses.length === 0) warn('Sent. No response came, and none is owed: the frame is no request.');
      for (const response of responses)
        if (json) printJson(response);
        else print(indent(response));
      return failed ? EXIT.no : EXIT.done;
    };
    return withOperations(invocation, job, { bare: !handshake });
  },
};

/** What the user wrote wins over the headers that are mirrored from the frame. */
function headerOverrides({ header = [], frameHeader = [] }: SendOptions): HeaderOverrides {
  const lines = [...header.filter((line) => /^mcp-/i.test(line)), ...frameHeader];
  const given = Object.entries(pairs(lines, ':', 'A header is "Name: value"'));
  return Object.fromEntries(given.map(([name, value]) => [name, value || null]));
}
