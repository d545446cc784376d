// A failed initialization as the steps that it went through, read from its records.
import type { DiagnosisStep } from '@shared/api/findings';
import type { Failure, FailureStage, WireRecord } from '@shared/records';
import { type TransportInfo, TRANSPORTS } from '@shared/transport-kind';
import { lastEvent, type RecordKind, summaries } from '../../recording/store/summaries';
import type { Recording } from '../../recording/store/recording';

type Step = [name: string, ...stages: FailureStage[]];

const RESPONSE: Step = ['Response', 'answer', 'lost'];
const VERSION: Step = ['Protocol version', 'revision'];
const NETWORK: Step[] = [
  ['DNS', 'dns'],
  ['TCP', 'tcp'],
  ['TLS', 'tls'],
  ['HTTP', 'http'],
  ['Authorization', 'authorization'],
  RESPONSE,
  VERSION,
];
const STEPS: Record<TransportInfo['route'], Step[]> = {
  process: [
    ['Working directory', 'folder'],
    ['Command', 'command'],
    ['Start', 'start'],
    ['Keeps running', 'exit'],
    RESPONSE,
    VERSION,
  ],
  web: NETWORK,
  socket: [['Connect', 'dns', 'tcp'], RESPONSE, VERSION],
  module: [['Start', 'start'], RESPONSE, VERSION],
};
const RECORDS_READ = 200;

/** The `seq` of the newest initialization in view, unless that one got as far as a working connection. */
export function failedInitialization(recording: Recording): number | undefined {
  const event = lastEvent(recording, 'opening', 'ready');
  return event?.name === 'opening' ? event.seq : undefined;
}

/** The last records of some kinds since `start`, oldest first. */
export function recordsSince(
  recording: Recording,
  start: number,
  kinds: RecordKind[],
  most = RECORDS_READ,
): WireRecord[] {
  const seqs: number[] = [];
  for (const { seq } of summaries(recording, { kinds, after: start, newestFirst: true }))
    if (seqs.unshift(seq) === most) break;
  return seqs.flatMap((seq) => recording.read(seq) ?? []);
}

/** Empty for a failure that is no step of initialization, such as a crash during a call. */
export function diagnosisSteps(recording: Recording, failure: Failure): DiagnosisStep[] {
  const start = failedInitialization(recording);
  if (start === undefined) return [];
  const { transport, url = '' } = recording.header.server;
  const steps = STEPS[TRANSPORTS[transport].route].filter(
    ([name]) => name !== 'TLS' || /^(https|wss):/i.test(url),
  );
  const failed = steps.findIndex(([, ...stages]) => stages.includes(failure.stage));
  const details = detailsOf(recordsSince(recording, start, ['processStart', 'httpRequest']));
  return steps.slice(0, failed === -1 ? 0 : undefined).map(([name], position) => ({
    name,
    state: position < failed ? 'passed' : position === failed ? 'failed' : 'not-reached',
    detail: position < failed ? details[name] : undefined,
  }));
}

function detailsOf([first]: WireRecord[]): Record<string, string | undefined> {
  if (first?.type === 'process-start')
    return {
      'Working directory': first.cwd,
      Command: first.resolved,
      Start: first.pid === undefined ? undefined : `process ${first.pid}`,
    };
  if (first?.type !== 'http-request' || !URL.canParse(first.url)) return {};
  const { hostname, host } = new URL(first.url);
  return first.proxy ? { TCP: `through the proxy ${first.proxy}` } : { DNS: hostname, TCP: host };
}
