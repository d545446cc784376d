import type { AuthorizationExchange, AuthorizationView, RecordedStep } from '@shared/api/authorization';
import { clip } from '@shared/format';
import { indent } from '@shared/json/text';
import { tryParse } from '@shared/json/values';
import type { OAuthEntry, WireRecord } from '@shared/records';
import { textOf } from '../../recording/store/payload';
import { summaries, summaryAt } from '../../recording/store/summaries';
import type { Recording } from '../../recording/store/recording';

const MOST_STEPS = 60;
const MOST_EXCHANGES = 20;
const LONGEST_BODY = 4000;

/** Newest first. */
function* stepsIn(recording: Recording): Generator<WireRecord<OAuthEntry>> {
  for (const { seq } of summaries(recording, { kinds: ['oauth'], newestFirst: true })) {
    const record = recording.read(seq);
    if (record?.type === 'oauth') yield record;
  }
}

export function loginOf(recording: Recording): AuthorizationView {
  const view: AuthorizationView = { steps: [] };
  let stepsDone = false;
  let tokenDone = false;
  for (const record of stepsIn(recording)) {
    if (!stepsDone) view.steps.unshift(describe(recording, record));
    if (!tokenDone) view.token = record.token;
    stepsDone ||= record.step === 'start' || view.steps.length === MOST_STEPS;
    tokenDone ||= record.token !== undefined || record.step === 'logout';
    if (stepsDone && tokenDone) break;
  }
  return view;
}

function describe(recording: Recording, record: WireRecord<OAuthEntry>): RecordedStep {
  const { seq, step, outcome, message, expected, details, requests = [] } = record;
  const exchanges = requests
    .slice(0, MOST_EXCHANGES)
    .flatMap((request) => exchangeOf(recording, request, seq));
  return { seq, step, outcome, message, expected, details, exchanges };
}

/** Its body is recorded before the step's own record, which is at `end`. */
function exchangeOf(recording: Recording, seq: number, end: number): AuthorizationExchange[] {
  const request = recording.read(seq);
  if (request?.type !== 'http-request') return [];
  const body = [...summaries(recording, { kinds: ['httpBody'], after: seq, before: end })]
    .map((summary) => recording.read(summary.seq))
    .find((record) => record?.type === 'http-body' && record.http === seq);
  return [
    {
      seq,
      method: request.method,
      url: request.url,
      status: summaryAt(recording, seq)?.status || undefined,
      sent: request.body && (laidOut(request.body) ?? formLines(request.body)),
      received:
        body?.type === 'http-body' ? (laidOut(textOf(body)) ?? clip(textOf(body), LONGEST_BODY)) : undefined,
    },
  ];
}

function laidOut(text: string): string | undefined {
  return tryParse(text) === undefined ? undefined : clip(indent(text, LONGEST_BODY), LONGEST_BODY);
}

function formLines(form: string): string {
  return clip([...new URLSearchParams(form)].map((pair) => pair.join(' = ')).join('\n'), LONGEST_BODY);
}
