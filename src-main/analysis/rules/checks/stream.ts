import { formatBytes, formatCount } from '@shared/format';
import { tryParse } from '@shared/json/values';
import { LIMITS } from '@shared/limits';
import { parseFrame } from '@shared/messages';
import type { RecordedServer, Side } from '@shared/records';
import { firstInvalidByte } from '../../log/bytes-page';
import { bytesOf, textOf } from '../../../recording/store/payload';
import { summaryAt } from '../../../recording/store/summaries';
import { type Family, quote, specPage } from '../rule';
import { isSpread, linesOf } from '../stray-lines';

const STDIO = specPage('basic/transports/stdio');
const HOST_FRAME_LIMIT = 10 * 1024 * 1024;
const BOM = '\ufeff';

const LOGGING_ADVICE: [command: RegExp, advice: string][] = [
  [
    /\b(python[\d.]*|uvx?|pipx|poetry|fastmcp)(\.exe)?( |$)|\.py\b/,
    'Log to stderr: write print(..., file=sys.stderr), or use the logging module with no handler on stdout.',
  ],
  [
    /\b(node|npx|npm|pnpm|yarn|bunx?|deno|tsx)(\.exe|\.cmd)?( |$)|\.[cm]?[jt]s\b/,
    'Log to stderr: use console.error in place of console.log, and point any logger at stderr.',
  ],
  [
    /\bgo run\b/,
    'Log to stderr: use the log package or fmt.Fprintln(os.Stderr, ...) in place of fmt.Println.',
  ],
  [
    /\bcargo\b|target[/\\](debug|release)/,
    'Log to stderr: use eprintln! in place of println!, and give tracing a stderr writer.',
  ],
  [
    /\b(java|gradlew?|mvn)\b|\.jar\b/,
    'Log to stderr: use System.err in place of System.out, and turn off the banner and console logger.',
  ],
  [
    /\bdotnet\b/,
    'Log to stderr: use Console.Error, and set the console logger’s LogToStandardErrorThreshold to Trace.',
  ],
  [/\b(ruby|bundle)\b|\.rb\b/, 'Log to stderr: use warn in place of puts.'],
];

function loggingAdvice({ command = '', args = [] }: RecordedServer): string | undefined {
  const line = [command, ...args].join(' ');
  return LOGGING_ADVICE.find(([pattern]) => pattern.test(line))?.[1];
}

function bannerAdvice(text: string): string | undefined {
  if (/^> \S+@\S+ \S+|^yarn run v/.test(text))
    return 'This is the package manager’s banner. Start the server directly, or add --silent to the command.';
  return text.startsWith('[dotenv') ? 'This is dotenv’s notice. Load it with { quiet: true }.' : undefined;
}

const channelOf = (from: Side): string => (from === 'server' ? 'stdout' : 'the server’s stdin');

export const streamRules: Family = {
  name: 'Stream',
  rules: [
    {
      id: 'stdout-not-json',
      severity: 'error',
      title: 'Output that is no message',
      why: 'A host reads every line of stdout as a JSON-RPC message. Anything else gives a parse error, and some hosts disconnect.',
      fix: 'Write logs to stderr, and keep stdout for messages.',
      spec: STDIO,
      watch(report, { recording }) {
        const advice = loggingAdvice(recording.header.server);
        return {
          stray({ kind, from, lines }) {
            if (kind !== 'text') return;
            for (const { slot, text } of lines) {
              const blank = text.trim() === '';
              const banner = bannerAdvice(text);
              const what = blank ? 'a blank line' : `${quote(text)}, which is no JSON-RPC message,`;
              report({ slot, from }, `The ${from} wrote ${what} to ${channelOf(from)}.`, {
                key: banner ?? String(blank),
                fix: from === 'server' ? (banner ?? advice) : 'Write only messages to the server’s stdin.',
              });
            }
          },
        };
      },
    },
    {
      id: 'stdout-text-before-json',
      severity: 'error',
      title: 'Text in front of a message',
      why: 'The line as a whole is not JSON, so a host drops it with the message inside, and waits until it times out.',
      fix: 'Write logs to stderr, and end each message with a newline.',
      spec: STDIO,
      watch(report, tracker) {
        const advice = loggingAdvice(tracker.recording.header.server);
        return {
          frame(frame) {
            const { prefix } = frame.parsed;
            if (prefix === undefined || prefix === BOM || !tracker.lineFramed) return;
            // Whole messages on lines of their own are as they should be.
            if (prefix.endsWith('\n') && linesOf(frame).every((line) => !parseFrame(line).problem)) return;
            if (prefix.includes('"jsonrpc"') && tryParse(prefix) !== undefined)
              return report(frame, `The ${frame.from} wrote two messages with no newline between them.`);
            report(
              frame,
              `The ${frame.from} wrote ${quote(prefix)} in front of a message, on the same line.`,
              {
                key: '',
                fix: frame.from === 'server' ? advice : undefined,
              },
            );
          },
        };
      },
    },
    {
      id: 'multiline-json',
      severity: 'error',
      title: 'A message on several lines',
      why: 'A newline ends a message, so a host sees pieces that are not JSON, and never the message.',
      fix: 'Write the JSON without indentation, with one newline after it.',
      spec: STDIO,
      watch: (report, tracker) => ({
        frame(frame) {
          if (tracker.lineFramed && isSpread(frame))
            report(frame, `The client spread one message over ${linesOf(frame).length} lines.`, { key: '' });
        },
        stray({ kind, from, lines, id }) {
          if (kind !== 'spread') return;
          const [slot = 0, ...also] = lines.map((line) => line.slot);
          report({ slot, from }, `The ${from} spread one message over ${lines.length} lines.`, {
            key: '',
            also,
          });
          if (from === 'server') tracker.abandon(tracker.open.client.get(id ?? ''));
        },
      }),
    },
    {
      id: 'missing-newline',
      severity: 'error',
      title: 'A message without its newline',
      why: 'A host reads up to the next newline, so it goes on waiting for a message that has already come.',
      fix: 'Write a newline after each message, then flush.',
      spec: STDIO,
      watch(report, tracker) {
        let countsBytes = false;
        return {
          stray: ({ kind }) => void (countsBytes ||= kind === 'header'),
          frame(frame) {
            if (
              frame.record.unterminated &&
              tracker.lineFramed &&
              frame.parsed.messages.length > 0 &&
              !countsBytes
            )
              report(frame, `The ${frame.from} wrote a whole message, but no newline after it.`);
          },
        };
      },
    },
    {
      id: 'content-length-framing',
      severity: 'error',
      title: 'Content-Length headers on a stream',
      why: 'That is how the Language Server Protocol frames messages. MCP has no headers here, so a host reads them as broken messages.',
      fix: 'Drop the headers. Write each message as one line, and read a line at a time.',
      spec: STDIO,
      watch: (report) => ({
        stray({ kind, from, lines: [line] }) {
          if (kind === 'header' && line)
            report(
              { slot: line.slot, from },
              `The ${from} puts a Content-Length header in front of its messages.`,
            );
        },
      }),
    },
    {
      id: 'invalid-utf8',
      severity: 'error',
      title: 'Bytes that are not UTF-8',
      why: 'Hosts decode messages as UTF-8. Some garble the text, and some stop reading.',
      fix: 'Encode the output as UTF-8. On Windows the default is often a code page; for Python, set PYTHONUTF8=1.',
      spec: specPage('basic/transports'),
      watch: (report) => ({
        frame(frame) {
          const { record } = frame;
          // A frame that was cut at the limit may end inside a character.
          if (record.base64 === undefined || record.fullSize !== undefined) return;
          const bytes = bytesOf(record);
          const offset = firstInvalidByte(bytes);
          // So may an HTTP body that broke off.
          const isCut = record.http !== undefined && frame.parsed.json === undefined;
          if (offset === undefined || (isCut && offset >= bytes.length - 3)) return;
          const byte = bytes.toString('hex', offset, offset + 1).toUpperCase();
          report(frame, `The byte 0x${byte} at offset ${offset} is not UTF-8.`, { key: '' });
        },
      }),
    },
    {
      id: 'byte-order-mark',
      severity: 'error',
      title: 'A byte order mark',
      why: 'JSON cannot begin with one, so a host’s parser refuses the message.',
      fix: 'Write UTF-8 without the mark: new UTF8Encoding(false) in .NET, "utf-8" in place of "utf-8-sig" in Python.',
      spec: STDIO,
      watch: (report) => ({
        frame(frame) {
          if (frame.parsed.problem && textOf(frame.record).startsWith(BOM))
            report(frame, 'The frame has a byte order mark (EF BB BF) at offset 0.');
        },
      }),
    },
    {
      id: 'frame-too-large',
      severity: 'warning',
      title: 'A message above 10 MiB',
      why: 'Hosts built on the TypeScript SDK disconnect at that size on stdio, and do not say why.',
      fix: 'Return a resource link, or the data in pages.',
      spec: specPage('server/tools#resource-links'),
      watch: (report, { recording }) => ({
        frame(frame) {
          const { text, seq, fullSize } = frame.record;
          // A UTF-16 unit takes three bytes at most.
          if (text !== undefined && fullSize === undefined && text.length * 3 <= HOST_FRAME_LIMIT) return;
          const size = summaryAt(recording, seq)?.size ?? 0;
          if (size > HOST_FRAME_LIMIT)
            report(frame, `The ${frame.from} sent ${formatBytes(size)} in one frame, above 10 MiB.`, {
              key: '',
            });
        },
      }),
    },
    {
      id: 'nesting-too-deep',
      severity: 'warning',
      title: 'JSON that is nested very deeply',
      why: 'Parsers and validators that recurse run out of stack.',
      fix: 'Flatten the data, and look for a structure that contains itself.',
      spec: specPage('basic#messages'),
      watch: (report) => ({
        frame(frame) {
          if (frame.parsed.problem === 'too-deep')
            report(frame, `The JSON is nested more than ${formatCount(LIMITS.jsonDepth)} levels deep.`);
        },
      }),
    },
  ],
};
