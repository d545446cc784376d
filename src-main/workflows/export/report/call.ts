// One call as a report tells it.
import { stripVTControlCharacters } from 'node:util';
import { clip, formatDuration, messageOf } from '@shared/format';
import { tryParse } from '@shared/json/values';
import { MASK } from '@shared/masking';
import type { Outcome } from '@shared/outcome';
import type { Failure, WireRecord } from '@shared/records';
import { exceptionLine } from '@shared/stack-trace';
import { errorTextOf } from '../../../analysis/log/gist';
import type { Flow } from '../../../recording/flows/flow';
import { connectionState } from '../../../recording/flows/peer';
import { textOf } from '../../../recording/store/payload';
import { stderrSeqsOf } from '../../../recording/flows/stderr';
import { wirelensCommand } from '../../snippets/commands';
import { requestToCopy } from '../../snippets/request';
import { subjectOf } from '../../snippets/subject';
import type { Tone } from '../html/page';

const LONGEST_REQUEST = 20_000;
const LONGEST_HEADLINE = 300;

export const OUTCOME_WORDS: Record<Outcome, [word: string, tone?: Tone]> = {
  pending: ['no response', 'warning'],
  ok: ['ok', 'ok'],
  'tool-error': ['tool error', 'error'],
  'rpc-error': ['JSON-RPC error', 'error'],
  cancelled: ['cancelled'],
  timeout: ['timed out', 'warning'],
  lost: ['connection lost', 'error'],
};

export const titleOf = ({ method, name }: Flow): string => `${method} ${name}`.trim();

export const durationOf = ({ durationMs }: Flow): string =>
  durationMs === undefined ? '' : formatDuration(durationMs);

/** Its requests and responses in order, with those of its rounds and of the server. Of a task's polls, the last. */
export function framesOf(call: Flow): [label: string, seq: number][] {
  const exchange = (flow: Flow, request: string, response: string): [number | undefined, string][] => [
    [flow.seq, request],
    [flow.firstResponse?.seq, response],
  ];
  const frames = new Map([
    ...call.rounds.flatMap((round, at) => exchange(round, at === 0 ? 'Request' : 'Retry', 'Response')),
    ...call.serverRequests.flatMap((flow) =>
      exchange(flow, 'Request from the server', 'Response from the client'),
    ),
    [call.responsePlace?.seq, call.task ? 'Result of the task' : 'Response'],
    [call.lateResponse?.seq, 'Late response'],
  ]);
  return [...frames]
    .flatMap(([seq, label]): [string, number][] => (seq === undefined ? [] : [[label, seq]]))
    .toSorted((a, b) => a[1] - b[1]);
}

export const recordsOf = (call: Flow): number[] => [
  ...framesOf(call).map(([, seq]) => seq),
  ...call.notifications.map(({ seq }) => seq),
];

export function stderrOf(call: Flow): WireRecord[] {
  return stderrSeqsOf(call).flatMap((seq) => call.recording.read(seq) ?? []);
}

export const stderrLinesOf = (call: Flow): string[] =>
  stderrOf(call).map((line) => stripVTControlCharacters(contentOf(line)).trimEnd());

/** Why a call failed, in the server's words or else in the client's. */
export function failureTextOf({ recording, responsePlace, interruption }: Flow): string | undefined {
  const response = responsePlace && recording.arrival(responsePlace.seq)?.parsed?.json;
  return errorTextOf(tryParse(response ?? '')) ?? interruption?.message;
}

/** A failure in a line or two: the gist of its text, and the exception on stderr if that says more. */
export function headlinesOf(call: Flow): string[] {
  if (call.outcome === 'ok') return [];
  const lines = failureTextOf(call)?.trim().split(/\r?\n/) ?? [];
  const headlines = new Set([exceptionLine(lines) ?? lines[0], exceptionLine(stderrLinesOf(call))]);
  return [...headlines].flatMap((line) => (line ? clip(line, LONGEST_HEADLINE) : []));
}

export const exceptionIn = ({ stage, evidence = [] }: Failure): string | undefined =>
  stage === 'exit' ? exceptionLine(evidence) : undefined;

/** A record's payload, or its fields where it has none. */
export function contentOf(record: WireRecord): string {
  const { seq: _seq, t: _t, ...fields } = record;
  return 'text' in record || 'base64' in record ? textOf(record) : JSON.stringify(fields);
}

/** What the recording itself could not keep as text. */
export function lossIn(record: WireRecord): string | undefined {
  if ('fullSize' in record) return `Only the start of its ${record.fullSize} bytes was recorded.`;
  return 'base64' in record
    ? 'It is not valid UTF-8, so some bytes are shown as replacement characters.'
    : undefined;
}

/** A command for a POSIX shell that sends the request again, and what its reader has to supply. */
export function repeatCommand(call: Flow): { command?: string; notes: string[] } {
  const { recording } = call;
  const { server, redacted } = recording.header;
  const { tool, args, frame } = requestToCopy(call);
  if (frame.length > LONGEST_REQUEST) return { notes: ['The request is too long for a command line.'] };
  const { transport } = connectionState(recording);
  const subject = subjectOf(
    { server: { ...server, transport: undefined }, transport, tool, args, frame },
    false,
  );
  try {
    const command = wirelensCommand(subject, 'posix');
    const notes = [
      subject.variables.length > 0 && `Set ${subject.variables.join(', ')} first.`,
      redacted && frame.includes(MASK) && `Put the real values in place of ${MASK}.`,
      redacted && server.command && 'Run it in the server’s directory.',
    ];
    return {
      // A shell does not expand ~ inside quotes.
      command: redacted ? command.replace(/(?<=\s)'~(?=[/'])/g, () => `"$HOME"'`) : command,
      notes: notes.filter((note) => typeof note === 'string'),
    };
  } catch (error) {
    return { notes: [`There is no command for it. ${messageOf(error)}`] };
  }
}
