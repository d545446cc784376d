import { formatDuration } from '@shared/format';
import { dig } from '@shared/json/values';
import { describeError, parseFrame } from '@shared/messages';
import { otherSide, type Side } from '@shared/records';
import { flowAt, requestFor } from '../../../recording/flows/flows';
import { Recent } from '../recent';
import { type Family, specPage } from '../rule';
import type { ObservedRequest, ObservedMessage } from '../observed';
import { isSpread, linesOf } from '../stray-lines';
import { crossedResponse } from './crossed-responses';
import { envelopeRules } from './envelope';
import { errorRules } from './errors';

const RESPONSES = specPage('basic#responses');
/** A request that was open for less than this when the user left was not given a fair chance. */
const FAIR_WAIT_MS = 10_000;

const hasId = ({ message }: ObservedMessage): boolean => message.id !== undefined && message.id !== 'null';
/** A listener's request stays open by design, and a legacy server may ignore server/discover. */
const isOwedResponse = ({ state, method }: ObservedRequest): boolean =>
  state === 'open' && method !== 'subscriptions/listen' && method !== 'server/discover';

export const jsonRpcRules: Family = {
  name: 'JSON-RPC',
  rules: [
    ...envelopeRules,
    {
      id: 'unknown-response-id',
      severity: 'error',
      title: 'A response under an id that no request has',
      why: 'The id is all that ties a response to its request. The response is dropped, and the request waits until it times out.',
      fix: 'Copy the request’s id into the response, unchanged in value and type.',
      spec: RESPONSES,
      watch(report, tracker) {
        /** A frame that was written by hand may hold several lines, each of which is a request to the server. */
        const inLines = new Recent<string | undefined, true>(1000);
        return {
          frame(frame) {
            for (const line of tracker.lineFramed ? linesOf(frame) : [])
              inLines.set(parseFrame(line).messages[0]?.id, true);
          },
          response(seen) {
            const { call, from, record, exchange, message } = seen;
            const { id = '' } = message;
            const asker = otherSide(from);
            if (
              call ||
              !hasId(seen) ||
              inLines.get(id) ||
              tracker.responded[asker].get(id) ||
              (exchange?.response?.status ?? 0) >= 400
            )
              return;
            // The tracker forgets the oldest of very many open requests, and the recording does not.
            if (requestFor(tracker.recording, record.seq)) return;
            const twin = tracker.open[asker].get(id.startsWith('"') ? id.slice(1, -1) : `"${id}"`);
            const meant = twin ?? exchange?.sent?.call ?? tracker.newestOpen(asker);
            const request = meant && `${meant.method} (#${meant.seq})`;
            const hint = twin
              ? `, but ${request} has id ${twin.id}: only the type differs.`
              : `, which no request has.${meant ? ` ${request} still waits under id ${meant.id}.` : ''}`;
            report(seen, `The ${from} responded with id ${id}${hint}`, {
              path: ['id'],
              key: String(Boolean(twin)),
            });
            tracker.abandon(twin);
          },
        };
      },
    },
    {
      id: 'duplicate-response',
      severity: 'error',
      title: 'A second response to one request',
      why: 'A host keeps the first and reports the second as a response to nothing.',
      fix: 'Respond once. Look for a handler that both sends a result and returns one.',
      spec: RESPONSES,
      watch: (report, tracker) => ({
        response(seen) {
          const first =
            !seen.call && hasId(seen) && tracker.responded[otherSide(seen.from)].get(seen.message.id ?? '');
          if (first && !tracker.crowded)
            report(seen, `The ${seen.from} responded to ${first.method} (id ${first.id}) a second time.`, {
              path: ['id'],
              key: first.method,
            });
        },
      }),
    },
    crossedResponse,
    {
      id: 'reused-request-id',
      severity: 'error',
      title: 'A request id that is already taken',
      why: 'Two requests with one id cannot be told apart, so one may get the other’s response. Before 2026-07-28 an id may be used only once in a session.',
      fix: 'Number the requests with a counter.',
      spec: specPage('basic#requests'),
      watch: (report, tracker) => ({
        request(seen) {
          const { from, method, modern, message } = seen;
          const { id = '' } = message;
          if (tracker.crowded || !hasId(seen) || method === 'initialize') return;
          const open = tracker.open[from].get(id);
          const responded = modern ? undefined : tracker.responded[from].get(id);
          // What came before the handshake is no part of the session.
          const earlier = open?.state === 'open' ? open : responded?.claim ? undefined : responded;
          if (!earlier) return;
          const state = earlier === open ? 'is still waiting under it' : 'has used it before';
          report(seen, `The ${from} gave ${method} the id ${id}, but ${earlier.method} ${state}.`, {
            path: ['id'],
            key: state,
          });
        },
      }),
    },
    {
      id: 'unanswered-request',
      severity: 'error',
      title: 'A request that got no response',
      why: 'The caller waits until it gives up, which takes most hosts 60 seconds.',
      fix: 'Respond to every request, with an error if need be. For long work, send progress notifications.',
      spec: RESPONSES,
      watch(report, tracker) {
        const mild = (call: ObservedRequest, how: string, key: string): void =>
          report(
            { slot: call.slot, from: otherSide(call.from) },
            `${call.method} (id ${call.id}) got no response${how}.`,
            {
              severity: 'warning',
              key: `${call.method} ${key}`,
            },
          );
        /** To the server these were pieces of JSON, and no request. */
        const spread = new WeakSet<ObservedRequest>();
        const timedOut = (call: ObservedRequest | undefined, t: number): void => {
          if (call && isOwedResponse(call) && !spread.has(call))
            mild(call, ` within ${formatDuration(t - call.t)}`, 'timeout');
        };
        return {
          request: (seen) =>
            void (seen.call && tracker.lineFramed && isSpread(seen) && spread.add(seen.call)),
          notified: ['notifications/cancelled'],
          notification(seen) {
            const call = tracker.cancelledBy(seen);
            if (call && flowAt(tracker.recording, call.seq, Infinity)?.outcome === 'timeout')
              timedOut(call, seen.record.t);
          },
          event(record) {
            if (record.type === 'connection' && record.event === 'abandoned' && record.cause === 'timeout')
              timedOut(tracker.callAt(record.request), record.t);
            if (
              record.type === 'connection' &&
              record.event === 'failed' &&
              record.failure.stage === 'answer'
            )
              for (const call of tracker.open.client.values()) timedOut(call, record.t);
            else if (
              record.type === 'connection' &&
              (record.event === 'closed' || record.event === 'opening')
            )
              for (const call of tracker.open.client.values())
                if (record.t - call.t > FAIR_WAIT_MS) timedOut(call, record.t);
            if (record.type !== 'process-exit') return;
            const how = record.signal ? `was ended by ${record.signal}` : `exited with code ${record.code}`;
            for (const call of tracker.open.client.values().filter(isOwedResponse)) {
              // An exit that server/discover may have caused is checked once the second start has shown it.
              if (!tracker.protocolVersion && tracker.triedModern) continue;
              if (record.requested || record.code === 0) {
                if (record.t - call.t > FAIR_WAIT_MS) timedOut(call, record.t);
              } else
                report(
                  { slot: call.slot, from: 'server' },
                  `The server ${how} before it responded to ${call.method}.`,
                  {
                    fix: 'Read its last lines on stderr. Catch the failure, and respond with an error.',
                  },
                );
            }
          },
          runEnd(cause) {
            if (cause !== 'end-of-file') return;
            for (const call of tracker.openCalls().filter(isOwedResponse))
              mild(call, ' before the recording ends', 'end');
          },
        };
      },
    },
    {
      id: 'response-to-notification',
      severity: 'error',
      title: 'A response to a notification',
      why: 'A notification has no id and must get no response. Hosts reject the response as invalid, and some disconnect.',
      fix: 'Send nothing back for a message without an id, even if its method is unknown.',
      spec: specPage('basic#notifications'),
      watch(report, tracker) {
        /** By side, its last notification, until it sends something that an error without an id may be about. */
        const last: Partial<Record<Side, string>> = {};
        return {
          frame({ from, parsed }) {
            if (parsed.problem) last[from] = undefined;
          },
          notification: ({ from, method }) => void (last[from] = method),
          response(seen) {
            const { from, exchange, message } = seen;
            if (hasId(seen) || seen.call || (exchange?.response?.status ?? 0) >= 400) return;
            const viaPost = exchange?.sent?.kind === 'notification' ? exchange.sent.method : undefined;
            const notified = tracker.transport === 'http' ? viaPost : last[otherSide(from)];
            const code = dig(message.value.error, 'code');
            if (notified === undefined || code === -32700 || code === -32600) return;
            const what = message.value.error === undefined ? 'a result' : describeError(message.value.error);
            report(seen, `The ${from} responded to the notification ${notified} with ${what}.`, {
              key: notified,
            });
          },
        };
      },
    },
    ...errorRules,
  ],
};
