import { messageOf } from '@shared/format';
import type { Failure, FailureStage } from '@shared/records';
import { ConnectionError, type Delivery, type Wire } from './transport';

export function notice(wire: Pick<Wire, 'record'>, message: string): void {
  wire.record({ type: 'connection', event: 'notice', message });
}

export const CLOSED: Failure = { stage: 'lost', message: 'The connection was closed.' };

/** The frame is on its way, and any response comes by the open channel. */
export const UNDER_WAY: Delivery = { final: false };

export function undelivered(failure: Failure = CLOSED): Delivery {
  return { final: true, failure };
}

export function failureOf(error: unknown, stage: FailureStage): Failure {
  return error instanceof ConnectionError ? error.failure : { stage, message: messageOf(error) };
}
