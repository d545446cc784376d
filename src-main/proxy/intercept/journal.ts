import type { InterceptEntry, Side } from '@shared/records';
import { payloadOf } from '../../recording/store/payload';
import type { Wire } from '../../connect/transports/transport';

export type Recorder = Pick<Wire, 'record'>;

export type Step = Pick<InterceptEntry, 'frame' | 'action' | 'message' | 'rule'>;

/** `sent` is what went on in the frame's place. */
export function recordStep(log: Recorder, step: Step, sent?: { to: Side; bytes: Buffer }): void {
  log.record({ type: 'intercept', ...step, ...(sent && { to: sent.to, ...payloadOf(sent.bytes) }) });
}

/** Ends the request's flow. A reader that knows no `intercept` records then does not wait for the server either. */
export function recordWithheld(log: Recorder, request: number): void {
  const message = 'Wirelens kept the request from the server.';
  log.record({ type: 'connection', event: 'abandoned', request, cause: 'intercepted', message });
}
