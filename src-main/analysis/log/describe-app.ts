// The rows of a view's messages and events.
import { textAt } from '@shared/json/text';
import { holdsJson } from '@shared/json/values';
import type { AppEventEntry, AppMessageEntry } from '@shared/records';
import { partnerInView } from '../../recording/store/facts';
import { Flag, Kind, NONE } from '../../recording/store/record-index';
import type { Recording } from '../../recording/store/recording';
import type { Description } from './describe';
import { gistOfParams, gistOfResponse } from './gist';

const TITLES: Record<string, string> = {
  console: 'view console',
  exception: 'view exception',
  blocked: 'view request blocked',
  refused: 'view call refused',
};

export function describeAppEvent({ index }: Recording, slot: number, record: AppEventEntry): Description {
  const isWarning = record.event === 'console' && record.level === 'warning';
  return {
    source: 'app',
    title: Object.hasOwn(TITLES, record.event) ? (TITLES[record.event] ?? '') : `view ${record.event}`,
    summary: record.message,
    problem: index.has(slot, Flag.error) ? 'error' : isWarning ? 'warning' : undefined,
  };
}

/** `response` is the text of the one that shares its row. Of a large message, both texts are only the start. */
export function describeAppMessage(
  recording: Recording,
  slot: number,
  { from, text }: AppMessageEntry,
  response = '',
): Description {
  const { index } = recording;
  const isResponse = index.kind[slot] === Kind.appResponse;
  if (index.has(slot, Flag.invalid))
    return {
      source: from,
      title: isResponse ? 'response to no request' : 'not JSON-RPC',
      summary: text,
      problem: 'warning',
    };
  const params = (): string => (holdsJson(text) && textAt(text, ['params'])?.replace(/^\{\}$/, '')) || '';
  const gist = isResponse ? index.nameAt(slot) : gistOfParams(text) || index.nameAt(slot) || params();
  const said = gistOfResponse(isResponse ? text : response);
  return {
    source: from,
    title: index.methodAt(slot),
    summary: [gist, said !== gist && said && `→ ${said}`].filter(Boolean).join(' '),
    ...statusOf(recording, slot),
  };
}

function statusOf(recording: Recording, slot: number): Pick<Description, 'status' | 'statusTone'> {
  const { index } = recording;
  if (index.kind[slot] === Kind.appNotification) return {};
  const response = index.kind[slot] === Kind.appResponse ? slot : partnerInView(recording, slot);
  if (response === NONE)
    return index.has(slot, Flag.pending) || index.partnerOf(slot) !== NONE
      ? { status: 'pending' }
      : { status: 'no response', statusTone: 'warning' };
  return index.has(response, Flag.error)
    ? { status: String(index.status[response] || 'error'), statusTone: 'error' }
    : { status: 'ok', statusTone: 'ok' };
}
