// A report for a bug tracker. Text from a recording stands only in code spans and fences, where a tracker makes
// no markup, link or mention of it.
import { clip, plural } from '@shared/format';
import { holdsJson } from '@shared/json/values';
import { MASK } from '@shared/masking';
import { isHandshakeMethod } from '@shared/protocol-versions';
import { visible } from '@shared/visible';
import { rowAt } from '../../../analysis/log/row';
import type { Flow } from '../../../recording/flows/flow';
import { flowOf } from '../../../recording/flows/flows';
import { excerpt } from '../excerpt';
import {
  contentOf,
  durationOf,
  exceptionIn,
  framesOf,
  headlinesOf,
  lossIn,
  OUTCOME_WORDS,
  repeatCommand,
  stderrLinesOf,
  stderrOf,
  titleOf,
} from './call';
import type { ReportedFinding } from './findings';
import { MADE_BY, type Report } from './report';

const MOST = { calls: 50, frames: 20, records: 50, findings: 50, stderrLines: 100, characters: 16_000 };

type Block = string | false | undefined;

function ticksAround(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

function code(text: string): string {
  const shown = visible(clip(text, 1000)) || ' ';
  const ticks = ticksAround(shown, 1);
  return /^`|`$/.test(shown) ? `${ticks} ${shown} ${ticks}` : ticks + shown + ticks;
}

/** For Wirelens's own sentences, which name such things as `_meta` and `<tags>`. */
const prose = (text: string): string =>
  text.replace(/\*{3}|[\\`*<>[\]~&$]|(?<![a-z\d])_|_(?![a-z\d])/gi, (sign) =>
    sign === MASK ? code(sign) : `\\${sign}`,
  );

function fenced(content: string, language: string, most = MOST.characters): Block[] {
  const { text, clipped } = excerpt(content, most);
  const ticks = ticksAround(text, 3);
  return [`${ticks}${language}\n${text}\n${ticks}`, clipped];
}

function recordBlocks({ recording }: Report, label: string, seq: number): Block[] {
  const record = recording.read(seq);
  if (!record) return [];
  const content = contentOf(record);
  const note = recording.annotations.notes.get(seq);
  return [
    `**${prose(visible(clip(label, 40)))}** (record ${seq})`,
    ...fenced(content, holdsJson(content) ? 'json' : 'text'),
    lossIn(record),
    note && `Note: ${code(note)}`,
  ];
}

function stderrBlocks(lines: string[]): Block[] {
  if (lines.length === 0) return [];
  const last = lines.slice(-MOST.stderrLines);
  const which =
    last.length < lines.length ? ` (the last ${last.length} of ${plural(lines.length, 'line')})` : '';
  return [`**stderr**${which}`, ...fenced(last.join('\n'), 'text')];
}

function callBlocks(report: Report, call: Flow): Block[] {
  const { outcome, httpStatus } = call;
  const frames = framesOf(call);
  const shown =
    frames.length > MOST.frames ? [...frames.slice(0, MOST.frames - 1), ...frames.slice(-1)] : frames;
  const { command, notes } = call.from === 'client' ? repeatCommand(call) : { command: undefined, notes: [] };
  const summary = [OUTCOME_WORDS[outcome][0], httpStatus && `HTTP ${httpStatus}`, durationOf(call)];
  return [
    `## ${code(titleOf(call))}: ${summary.filter(Boolean).join(', ')}`,
    ...headlinesOf(call).map(code),
    ...shown.flatMap(([label, seq]) => recordBlocks(report, label, seq)),
    shown.length < frames.length &&
      `Left out: ${plural(frames.length - shown.length, 'frame')} before the last.`,
    ...call.interceptions
      .slice(0, MOST.frames)
      .flatMap(({ seq, message, to }) => [
        `Intercepted: ${code(message)}`,
        ...(to ? recordBlocks(report, `What the ${to} got`, seq) : []),
      ]),
    // The failure has quoted these lines already.
    ...stderrBlocks(report.failure?.evidence && isHandshakeMethod(call.method) ? [] : stderrLinesOf(call)),
    ...(command
      ? ['**To repeat it**', ...fenced(command, 'sh', Infinity), prose(notes.join(' '))]
      : notes.map(code)),
  ];
}

function findingItem({ severity, message, fix, seq, count, info }: ReportedFinding): string {
  const times = count > 1 ? `, ${count} times` : '';
  return [
    `- **${severity}** [${info.id}](${info.spec}) (record ${seq}${times}): ${code(message)}`,
    `  - Fix: ${fix === info.fix ? prose(fix) : code(fix)}`,
  ].join('\n');
}

/** Legacy servers reject `server/discover`, which is no failure. */
const hasFailed = ({ outcome, method }: Flow): boolean => outcome !== 'ok' && method !== 'server/discover';

/** Among several calls, the reader should not have to look for those that failed. */
function summaryBlocks(calls: Flow[]): Block[] {
  const items = calls.filter(hasFailed).map((call) => {
    const said = [OUTCOME_WORDS[call.outcome][0], ...headlinesOf(call).map(code)];
    return `- ${code(titleOf(call))} (record ${call.seq}): ${said.join(', ')}`;
  });
  return calls.length > 1 && items.length > 0 ? ['## Failed calls', items.join('\n')] : [];
}

/** Unless they were asked for, the handshake and the lists are left out where nothing is wrong with them. */
function callsToShow({ calls, chosen, findings }: Report): Flow[] {
  const flagged = new Set(findings.filter(({ severity }) => severity === 'error').map(({ seq }) => seq));
  const isFaulty = (call: Flow): boolean => hasFailed(call) || flagged.has(call.responsePlace?.seq ?? 0);
  const isRoutine = ({ method }: Flow): boolean => isHandshakeMethod(method) || method.endsWith('/list');
  const telling = chosen ? calls : calls.filter((call) => isFaulty(call) || !isRoutine(call));
  const wanted = telling.length > 0 ? telling : calls.filter(({ method }) => !isHandshakeMethod(method));
  const faultyFirst = [...wanted.filter(isFaulty), ...wanted.filter((call) => !isFaulty(call))];
  return faultyFirst.slice(0, MOST.calls).toSorted((a, b) => a.seq - b.seq);
}

/** What was asked for, or what a finding is about, and is part of no call. */
function looseRecords({ recording, chosen, findings }: Report, calls: Flow[]): number[] {
  const shown = new Set(calls.flatMap((call) => stderrOf(call).map(({ seq }) => seq)));
  const wanted = chosen ?? new Set(findings.map(({ seq }) => seq).toSorted((a, b) => a - b));
  return [...wanted].filter((seq) => !shown.has(seq) && !flowOf(recording, seq));
}

/** What a record is, in Wirelens's words alone: a method's name is a server's text. */
function labelOf({ recording }: Report, seq: number): string {
  const { source, title, problem } = rowAt(recording, recording.slotOf(seq));
  if (source !== 'client' && source !== 'server') return recording.read(seq)?.type ?? '';
  return `From the ${source}${problem === 'error' ? `, ${title}` : ''}`;
}

export function markdownReport(report: Report): string {
  const { title, facts, failure, findings } = report;
  const calls = callsToShow(report);
  const loose = looseRecords(report, calls);
  const exception = failure && exceptionIn(failure);
  const notes = [
    ...report.notes,
    calls.length < report.calls.length &&
      `Shown: ${calls.length} of ${plural(report.calls.length, 'request')}. ${calls.length < MOST.calls ? 'The others are the handshake and lists.' : 'Those that failed were chosen first.'}`,
    findings.length > MOST.findings &&
      `Left out: ${plural(findings.length - MOST.findings, 'more finding')}.`,
    loose.length > MOST.records && `Left out: ${plural(loose.length - MOST.records, 'other record')}.`,
    'Control and invisible characters are written as escapes.',
  ].filter((note) => typeof note === 'string');
  const blocks: Block[] = [
    `# MCP report: ${code(title)}`,
    facts.map(([label, value]) => `- ${label}: ${code(value)}`).join('\n'),
    ...summaryBlocks(calls),
    ...(failure
      ? [
          '## The connection failed',
          exception && code(exception),
          ...fenced([failure.message, ...(failure.evidence ?? [])].join('\n'), 'text'),
          failure.advice && `Advice: ${code(failure.advice)}`,
        ]
      : []),
    ...calls.flatMap((call) => callBlocks(report, call)),
    loose.length > 0 && '## Other records',
    ...loose.slice(0, MOST.records).flatMap((seq) => recordBlocks(report, labelOf(report, seq), seq)),
    '## Findings',
    findings.slice(0, MOST.findings).map(findingItem).join('\n') || 'None in these records.',
    '---',
    prose(`Made by ${MADE_BY}. ${notes.join(' ')}`),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
