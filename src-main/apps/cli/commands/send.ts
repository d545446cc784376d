import { indent } from '@shared/json/text';
import { isObject } from '@shared/json/values';
import { errorOf, type Message, parseFrame } from '@shared/messages';
import type { Conversation } from '../../../connect/client/conversation';
import { isFailure } from '../../../connect/client/outcome';
import type { HeaderOverrides } from '../../../connect/client/speaker';
import { textOf } from '../../../recording/store/payload';
import type { Arrival, Recording } from '../../../recording/store/recording';
import { ConnectionError } from '../../../connect/transports/transport';
import { settlesWithin } from '../../../connect/transports/waiting';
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

/** A frame that is no request is owed no response, but a server may still complain about it. */
const COMPLAINT_WAIT_MS = 1500;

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
    const job = async (
      conversation: Conversation,
      { recording }: { recording: Recording },
    ): Promise<ExitCode> => {
      const { kind } = conversation.speaker.channel;
      const frames = kind === 'stdio' || kind === 'socket' ? linesIn(bytes) : [bytes];
      const outcomes = await Promise.all(
        frames.map((frame) => exchange(conversation, recording, frame, headers)),
      );
      // A line that is no request takes any response for its own.
      const responses = new Set(outcomes.flatMap(({ text }) => text ?? []));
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

/** A server may refuse any other request without naming its id. */
function isWellFormed({ value: { jsonrpc, id, params = {} } }: Message): boolean {
  return jsonrpc === '2.0' && (typeof id === 'string' || Number.isInteger(id)) && isObject(params);
}

async function exchange(
  conversation: Conversation,
  recording: Recording,
  bytes: Buffer,
  headers: HeaderOverrides,
): Promise<{ text?: string; failed: boolean }> {
  const { messages, problem } = parseFrame(bytes.toString());
  const { modern, channel } = conversation.speaker;
  const isBare = conversation.peer === undefined;
  // The tool's schema says which arguments are mirrored into headers.
  if (!isBare && modern && channel.kind === 'http' && messages[0]?.method === 'tools/call')
    await conversation.list('tools').catch(() => {});
  let response: Arrival | undefined;
  const responded = new Promise<void>((resolve) =>
    recording.observe((arrival) => {
      const { record, parsed } = arrival;
      if (record.type !== 'frame' || record.from !== 'server') return;
      if (!parsed?.messages.some(({ kind }) => kind === 'response')) return;
      response ??= arrival;
      resolve();
    }),
  );
  const { sent, call } = conversation.sendRaw(bytes, headers);
  if (call) {
    const ended = call.outcome.catch((error: unknown) => {
      // A response under another id, or none, is still what the user wants to see.
      if (!response) throw error;
    });
    const isValid = !problem && messages.length === 1 && messages.every(isWellFormed);
    const refused = responded.then(() => settlesWithin(ended, COMPLAINT_WAIT_MS)).then(() => {});
    const outcome = await (isValid ? ended : Promise.race([ended, refused]));
    if (outcome) return { text: frameText(recording.read(outcome.reply.seq)), failed: isFailure(outcome) };
  } else {
    const { failure, status } = await sent.delivery;
    if (failure && !response) throw new ConnectionError(failure);
    if (status === undefined) await settlesWithin(responded, COMPLAINT_WAIT_MS);
    if (channel.ended && !response) throw new ConnectionError(channel.ended);
  }
  const failed = response?.parsed?.messages.some((message) => errorOf(message) !== undefined) === true;
  return { text: response && frameText(response.record), failed };
}

function frameText(record: Arrival['record'] | undefined): string | undefined {
  return record?.type === 'frame' ? textOf(record) : undefined;
}
