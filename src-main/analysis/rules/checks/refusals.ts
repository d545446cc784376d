// Checks the response to a request that `check` made wrong on purpose.
import { dig } from '@shared/json/values';
import { describeError, errorOf } from '@shared/messages';
import type { Severity } from '@shared/findings';
import type { ProbeName } from '@shared/records';
import type { Rule } from '../rule';
import type { ObservedRequest, Spot } from '../observed';

/** All that came back for a probe's request. */
export interface ProbeResponse {
  /** Unset off HTTP. */
  status?: number;
  result?: unknown;
  error?: unknown;
}

export interface Expectation {
  /** Completes "It has to get". */
  wanted: string;
  isMet(response: ProbeResponse): boolean;
  /** Of a wrong response, where that is milder than the rule. */
  severity?(response: ProbeResponse): Severity | undefined;
}

export interface ProbeRequest {
  /** Opens the finding's sentence. */
  subject: string;
  expects(call: ObservedRequest, overHttp: boolean): Expectation;
}

/** These come from what stands in front of a server, and say nothing about the probe. */
export const isInconclusive = (status?: number): boolean => [401, 429, 502, 503, 504].includes(status ?? 0);

export function refusal({ status, code }: { status?: number | false; code?: number }): Expectation {
  return {
    wanted: [status && `HTTP ${status}`, code && `the error ${code}`].filter(Boolean).join(' and '),
    isMet: (response) =>
      (!status || response.status === status) && (!code || dig(response.error, 'code') === code),
  };
}

function describe({ status, result, error }: ProbeResponse): string {
  const body = error === undefined ? result !== undefined && 'a result' : `the error ${describeError(error)}`;
  return [status && `HTTP ${status}`, body].filter(Boolean).join(' and ');
}

/** Reports anything but the expected response, silence and an exit included, so that no finding means a pass. */
export function watchProbes(requests: Partial<Record<ProbeName, ProbeRequest>>): Rule['watch'] {
  return (report, tracker) => {
    let open:
      { call: ObservedRequest; subject: string; expectation: Expectation; status?: number } | undefined;
    const fail = (spot: Spot, what: string, severity?: Severity): void =>
      open &&
      report(spot, `${open.subject} ${what}. It has to get ${open.expectation.wanted}.`, { severity });
    const conclude = (spot: Spot, body: ProbeResponse = {}): void => {
      const response = { ...body, status: open?.status };
      if (open && !isInconclusive(open.status) && !open.expectation.isMet(response))
        fail(spot, `got ${describe(response) || 'an empty response'}`, open.expectation.severity?.(response));
      open = undefined;
    };
    return {
      request({ from, call }) {
        const request = from === 'client' && tracker.probe && requests[tracker.probe.name];
        if (request && call)
          open = {
            call,
            subject: request.subject,
            expectation: request.expects(call, tracker.transport === 'http'),
          };
      },
      response(seen) {
        if (open && seen.call === open.call)
          conclude(seen, { result: seen.message.value.result, error: errorOf(seen.message) });
      },
      event(record, slot, exchange) {
        if (!open) return;
        if (record.type === 'http-response' && exchange?.sent?.call === open.call)
          open.status = record.status;
        const spot = { slot: open.call.slot, from: 'server' } as const;
        if (record.type === 'process-exit' && !record.requested)
          fail({ ...spot, slot }, 'made the server exit');
        else if (record.type !== 'connection') return;
        else if (record.event !== 'abandoned' && record.event !== 'probe' && record.event !== 'failed')
          return;
        else if ((open.status ?? 0) >= 300) conclude(spot);
        else if (record.event === 'abandoned') fail(spot, 'got no response', 'warning');
        open = undefined;
      },
    };
  };
}
