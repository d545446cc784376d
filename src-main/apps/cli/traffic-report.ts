// What goes to stderr while a command runs: the server's stderr, progress, log messages and notices.
import { clip, formatCount } from '@shared/format';
import { textAt } from '@shared/json/text';
import { asString, dig } from '@shared/json/values';
import { FRAME_LIMIT_TEXT, LIMITS } from '@shared/limits';
import type { Message, ParsedFrame } from '@shared/messages';
import type { FrameEntry, Payload } from '@shared/records';
import { discoverNoiseAt } from '../../recording/store/discover-noise';
import { textOf } from '../../recording/store/payload';
import type { Recording } from '../../recording/store/recording';
import { warn, warnSoon } from './terminal';
import { reportAuthorizationStep } from './terminal-guide';

const LONGEST_LINE = 2000;
const FOLDED =
  'note: server/discover made this legacy server log "Failed to validate request", which does no harm. Those lines are only in the recording.';

/** The CR of a CRLF is part of the record, but no part of the line. */
const lineOf = (payload: Payload): string => textOf(payload).replace(/\r$/, '');

export function reportTraffic(recording: Recording): void {
  recording.observe(({ record, parsed }) => {
    if (record.type === 'stderr') {
      const noise = discoverNoiseAt(recording, record.seq);
      if (noise !== 'further') warnSoon(noise ? FOLDED : lineOf(record), 'dim');
    }
    // A workaround is a finding, which is printed once however often it is needed.
    if (record.type === 'connection' && record.event === 'notice' && !record.workaround)
      warn(`note: ${record.message}`, 'yellow');
    if (record.type === 'oauth') reportAuthorizationStep(record);
    if (record.type !== 'frame' || record.from !== 'server' || !parsed) return;
    const problem = describeProblem(record, parsed);
    if (problem) warnSoon(clip(problem, LONGEST_LINE), 'yellow');
    for (const message of parsed.messages) {
      const line = describeNotification(message, parsed.json ?? '');
      if (line) warnSoon(clip(line, LONGEST_LINE), 'dim');
    }
  });
}

function describeProblem(frame: FrameEntry, { problem, prefix }: ParsedFrame): string | undefined {
  if (problem === undefined || problem === 'blank') return undefined;
  if (problem === 'text-before') return `text in front of a message: ${prefix}`;
  if (problem === 'too-deep')
    return `note: A frame is nested more than ${formatCount(LIMITS.jsonDepth)} levels deep, so it is shown as text.`;
  if (problem === 'oversize')
    return `note: A frame of ${formatCount(frame.fullSize ?? 0)} bytes is past the limit of ${FRAME_LIMIT_TEXT}. Only its start is kept.`;
  return `not a message: ${lineOf(frame)}`;
}

function describeNotification({ method, value, path }: Message, json: string): string | undefined {
  const param = (name: string): string | undefined =>
    asString(dig(value, 'params', name)) ?? textAt(json, [...path, 'params', name]);
  if (method === 'notifications/message') return `${param('level') ?? 'log'}: ${param('data') ?? ''}`;
  if (method !== 'notifications/progress') return undefined;
  const share = [param('progress'), param('total')].filter((part) => part !== undefined).join('/');
  return `progress: ${share} ${param('message') ?? ''}`.trimEnd();
}
