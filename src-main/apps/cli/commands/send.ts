import { indent } from '@shared/json/text';
import { isLineFramed } from '@shared/transport-kind';
import type { Conversation } from '../../../connect/client/conversation';
import { exchangeRaw } from '../../../connect/client/raw-exchange';
import type { HeaderOverrides } from '../../../connect/client/message-sender';
import type { CliCommand } from '../command';
import { EXIT, type ExitCode } from '../errors';
import { argumentBytes } from '../input-file';
import { collect, pairs } from '../server-options';
import { print, printJson, warn } from '../terminal';
import { addConnectOptions, type ConnectOptions, withServer } from '../with-server';

interface SendOptions extends ConnectOptions {
  handshake: boolean;
  frameHeader?: string[];
}

export const command: CliCommand<SendOptions> = {
  define: (send) =>
    addConnectOptions(send.argument('<text|@file>', 'the frame; @- reads stdin'))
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
    const job = async (conversation: Conversation): Promise<ExitCode> => {
      const { kind } = conversation.sender.channel;
      const frames = isLineFramed(kind) ? linesIn(bytes) : [bytes];
      const outcomes = await Promise.all(
        frames.map((frame) => exchangeRaw(conversation, frame, { headers })),
      );
      for (const { error } of outcomes) if (error) throw error;
      // Lines that are no request all take the first complaint for their own.
      const responses = new Set(outcomes.flatMap(({ response }) => response ?? []));
      if (responses.size === 0) warn('Sent. No response came, and none is owed: the frame is no request.');
      for (const response of responses)
        if (json) printJson(response);
        else print(indent(response));
      return outcomes.some(({ failed }) => failed) ? EXIT.no : EXIT.done;
    };
    return withServer(invocation, job, { bare: !handshake });
  },
};

/** On a byte stream each line is a frame to the server, so it is one in the recording too. */
const linesIn = (bytes: Buffer): Buffer[] =>
  bytes
    .toString('latin1')
    .split('\n')
    .map((line) => Buffer.from(line, 'latin1'));

/** What the user wrote wins over the headers that are mirrored from the frame. */
function headerOverrides({ header = [], frameHeader = [] }: SendOptions): HeaderOverrides {
  const lines = [...header.filter((line) => /^mcp-/i.test(line)), ...frameHeader];
  const given = Object.entries(pairs(lines, ':', 'A header is "Name: value"'));
  return Object.fromEntries(given.map(([name, value]) => [name, value || null]));
}
