import { formatDuration } from '@shared/format';
import { headerValue } from '@shared/records';
import { textOf } from '../../../recording/store/payload';
import { Recent } from '../recent';
import { quote, type Rule, specPage } from '../rule';
import type { Exchange } from '../observed';

const STREAMABLE = specPage('basic/transports/streamable-http');
const SILENCE_MS = 750;
/** The events of a burst take at most this share of the silence before them. */
const BURST_SHARE = 0.1;
/** One notification just before the response is an ordinary way to finish. */
const BURST_NOTIFICATIONS = 2;

export const eventStreamRules: Rule[] = [
  {
    id: 'buffered-stream',
    severity: 'warning',
    title: 'A stream that arrives all at once',
    why: 'Something on the way holds the events back, usually a reverse proxy or compression. Progress is never seen, long calls time out, and an elicitation blocks for ever.',
    fix: 'Send the header X-Accel-Buffering: no with each stream, or set proxy_buffering off in nginx. Do not compress text/event-stream.',
    spec: STREAMABLE,
    watch(report) {
      const streams = new WeakMap<Exchange, { firstAt: number; notifications: number }>();
      const note = (exchange: Exchange, t: number): { firstAt: number; notifications: number } => {
        const stream = streams.get(exchange) ?? { firstAt: t, notifications: 0 };
        streams.set(exchange, stream);
        return stream;
      };
      return {
        event(record, _slot, exchange) {
          if (record.type === 'sse' && exchange) note(exchange, record.t);
        },
        notification({ exchange, record }) {
          if (exchange?.sent) note(exchange, record.t).notifications++;
        },
        response(seen) {
          const { exchange, record, method } = seen;
          const stream = exchange && streams.get(exchange);
          if (!stream || stream.notifications < BURST_NOTIFICATIONS) return;
          const silence = stream.firstAt - exchange.request.t;
          const burst = record.t - stream.firstAt;
          if (silence >= SILENCE_MS && burst <= silence * BURST_SHARE)
            report(
              seen,
              `The stream of ${method} was silent for ${formatDuration(silence)}, and then its ${stream.notifications + 1} messages came within ${formatDuration(burst)}. A proxy is probably buffering it.`,
              { key: '' },
            );
        },
      };
    },
  },
  {
    id: 'stream-broken',
    severity: 'warning',
    title: 'A stream that ended before its response',
    why: 'The response can no longer come, so the call fails or hangs.',
    fix: 'Keep the stream open until the response is sent. Look for a crash, or a proxy’s read timeout; a comment line every few seconds keeps a quiet stream alive.',
    spec: STREAMABLE,
    watch: (report, tracker) => ({
      event(record, slot, exchange) {
        const call = exchange?.sent?.call;
        if (record.type !== 'http-end' || record.by === 'client' || tracker.transport !== 'http') return;
        if (call?.state !== 'open' || exchange?.response?.status !== 200) return;
        // A legacy server may close a stream that the client can resume.
        if (exchange.resumable && !call.claim) return;
        const how = record.by === 'error' ? `broke off (${record.message ?? record.code})` : 'was closed';
        report(
          { slot, from: 'server' },
          `The stream of ${call.method} ${how} after ${formatDuration(record.t - call.t)}, before its response.`,
          {
            key: `${call.method} ${record.by}`,
          },
        );
      },
    }),
  },
  {
    id: 'duplicate-event-id',
    severity: 'error',
    title: 'An event id that another stream has used',
    why: 'A host resumes a stream by its last event id alone, so it would be sent another stream’s messages.',
    fix: 'Make each event id unique in the session, such as the stream’s id and a counter.',
    spec: specPage('basic/transports#resumability-and-redelivery', '2025-11-25'),
    watch(report, tracker) {
      const streams = new Recent<string, number>();
      const take = (id: string | undefined, slot: number, exchange?: Exchange): void => {
        if (!id || !exchange || tracker.transport !== 'http' || tracker.crowded || exchange.sent?.call?.claim)
          return;
        // A resumed stream may repeat what its first part sent.
        if (headerValue(exchange.request.headers, 'last-event-id') !== undefined) return;
        if ((streams.get(id) ?? exchange.slot) !== exchange.slot)
          report({ slot, from: 'server' }, `The event id ${quote(id)} came on two streams.`, { key: '' });
        streams.set(id, exchange.slot);
      };
      return {
        request: ({ method }) => void (method === 'initialize' && streams.clear()),
        response: ({ record, slot, exchange }) => take(record.sse?.id, slot, exchange),
        notification: ({ record, slot, exchange }) => take(record.sse?.id, slot, exchange),
        event: (record, slot, exchange) =>
          take(record.type === 'sse' ? record.id : undefined, slot, exchange),
      };
    },
  },
  {
    id: 'malformed-event',
    severity: 'error',
    title: 'A stream that is not in the event format',
    why: 'A host takes only lines that begin with "data:", and only once a blank line has ended the event.',
    fix: 'Write each message as "data: ", the JSON on one line, and two newlines.',
    spec: STREAMABLE,
    watch: (report) => ({
      frame(frame) {
        if (frame.record.sse && frame.record.unterminated && frame.parsed.messages.length > 0)
          report(frame, 'The server sent an event without the blank line that ends it.');
      },
      event(record, slot, exchange) {
        if (record.type === 'sse' && record.kind === 'stray' && exchange)
          report(
            { slot, from: 'server' },
            `The stream has the line ${quote(textOf(record))}, which is no part of an event.`,
            {
              key: '',
              severity: 'warning',
            },
          );
      },
    }),
  },
];
