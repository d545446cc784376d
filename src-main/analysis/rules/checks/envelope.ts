import { type JsonPath, formatPath } from '@shared/json/text';
import { isObject, tryParse } from '@shared/json/values';
import { textOf } from '../../../recording/store/payload';
import { duplicateKeys, unsafeIntegers } from '../json-traps';
import { everyMessage, quote, type Rule, specPage } from '../rule';
import type { ObservedMessage, ObservedFrame } from '../observed';

const MESSAGES = specPage('basic#messages');

function envelopeProblem({
  message: { kind, value },
}: ObservedMessage): [problem: string, path: JsonPath] | undefined {
  const { jsonrpc, id, error, result, params, method } = value;
  if (jsonrpc === undefined) return ['has no "jsonrpc": "2.0"', []];
  if (jsonrpc !== '2.0')
    return [`has ${quote(jsonrpc)} as "jsonrpc", which has to be the string "2.0"`, ['jsonrpc']];
  // An error may leave out an id that could not be read.
  const needsId =
    kind === 'request' || (kind === 'response' && (error === undefined || (id ?? null) !== null));
  if (needsId && id === undefined) return ['has no id', []];
  if (needsId && typeof id !== 'string' && !Number.isInteger(id))
    return [`has ${quote(id)} as its id, which has to be a string or an integer`, ['id']];
  if (kind !== 'response') {
    if (kind === 'request' && String(method).startsWith('notifications/'))
      return [`is ${quote(method)}, a notification, which must have no id`, ['id']];
    if (result !== undefined || error !== undefined)
      return ['has both a method and a result or error', ['method']];
    return params === undefined || isObject(params)
      ? undefined
      : [`has ${quote(params)} as "params", which has to be an object or left out`, ['params']];
  }
  if (method !== undefined) return [`has ${quote(method)} as "method", which has to be a string`, ['method']];
  if (result !== undefined && error !== undefined)
    return [
      'has both "result" and "error"; leave one out, even if it is null',
      [result === null ? 'result' : 'error'],
    ];
  if (error === undefined) {
    if (result === undefined) return ['has neither "result" nor "error"', []];
    return isObject(result)
      ? undefined
      : [`has ${quote(result)} as "result", which has to be an object`, ['result']];
  }
  if (!isObject(error)) return [`has ${quote(error)} as "error", which has to be an object`, ['error']];
  if (!Number.isInteger(error.code)) return ['has an error without an integer "code"', ['error', 'code']];
  return typeof error.message === 'string'
    ? undefined
    : ['has an error without a "message" string', ['error', 'message']];
}

function searchableJson({ parsed: { json, messages, problem } }: ObservedFrame): string | undefined {
  return messages.length === 0 || problem === 'too-deep' ? undefined : json;
}

export const envelopeRules: Rule[] = [
  {
    id: 'invalid-envelope',
    severity: 'error',
    title: 'Not a valid JSON-RPC message',
    why: 'Hosts check the envelope first and drop a message that fails, so its request never gets a response.',
    fix: 'Send "jsonrpc": "2.0", a string or integer id, and either a method, a result object, or an error with a code and a message.',
    spec: MESSAGES,
    watch(report, tracker) {
      /** An HTTP body that is not JSON, until the next record shows whether it broke off. */
      let held: ObservedFrame | undefined;
      const notAMessage = (frame: ObservedFrame): void => {
        const what = frame.parsed.json === undefined ? 'not JSON' : 'no request, notification or response';
        report(frame, `The ${frame.from} sent ${quote(textOf(frame.record))}, which is ${what}.`, {
          key: what,
        });
      };
      const release = (): void => {
        if (held) notAMessage(held);
        held = undefined;
      };
      return {
        ...everyMessage((seen) => {
          const found = envelopeProblem(seen);
          if (found) report(seen, `The ${seen.from}’s ${seen.message.kind} ${found[0]}.`, { path: found[1] });
        }),
        frame(frame) {
          release();
          const { record, parsed } = frame;
          const { messages, problem, json, prefix } = parsed;
          // A byte order mark has its own rule, as has text in front of a message on a line.
          if (prefix?.trim() && !tracker.lineFramed)
            report(
              frame,
              `The ${frame.from} sent ${quote(prefix)} in front of a message, in the same body or event.`,
              {
                key: 'prefix',
                fix: 'Send one message and nothing else in each body or event. For several messages, use text/event-stream.',
              },
            );
          if (messages.length > 0 || problem === 'oversize') return;
          if (tracker.lineFramed && !json?.includes('"jsonrpc"')) return;
          // Half an event is the mark of a stream that broke, which has its own rule.
          if (record.unterminated && !tracker.lineFramed) return;
          if (json === undefined && record.http !== undefined && !record.sse) held = frame;
          else notAMessage(frame);
        },
        event(record) {
          if (record.type === 'http-end' && record.http === held?.record.http) held = undefined;
          release();
        },
        runEnd: release,
      };
    },
  },
  {
    id: 'batch-not-allowed',
    severity: 'error',
    title: 'A batch of messages',
    why: 'Only 2025-03-26 allows an array of messages. A peer on any other protocol version refuses the whole array.',
    fix: 'Send each message by itself.',
    spec: specPage('changelog', '2025-06-18'),
    watch: (report, tracker) => ({
      frame(frame) {
        const { messages } = frame.parsed;
        if (!messages[0]?.path.length) return;
        if (messages.some(({ method }) => method === 'initialize'))
          report(frame, 'The client put initialize in a batch, which no protocol version allows.');
        else if (tracker.protocolVersion !== '2025-03-26')
          report(
            frame,
            `The ${frame.from} sent a batch ${tracker.protocolVersion ? `under ${tracker.protocolVersion}` : 'before any handshake'}.`,
          );
      },
    }),
  },
  {
    id: 'unsafe-integer',
    severity: 'warning',
    title: 'An integer beyond 2^53',
    why: 'JavaScript hosts round it without a word, so an id or an amount becomes another one.',
    fix: 'Send such numbers as strings.',
    spec: MESSAGES,
    watch: (report) => ({
      frame(frame) {
        const json = searchableJson(frame);
        if (json === undefined) return;
        for (const { path, text } of unsafeIntegers(json)) {
          const read = String(tryParse(text));
          report(frame, `${formatPath(path)} is ${text.slice(0, 60)}, which JavaScript reads as ${read}.`, {
            path,
            key: path.filter((step) => typeof step === 'string').join('.'),
          });
        }
      },
    }),
  },
  {
    id: 'duplicate-key',
    severity: 'warning',
    title: 'A key that appears twice',
    why: 'JavaScript keeps the last value, and other parsers keep the first or refuse the message.',
    fix: 'Write each key once. Build the JSON with a library, not from strings.',
    spec: MESSAGES,
    watch: (report) => ({
      frame(frame) {
        const json = searchableJson(frame);
        if (json === undefined) return;
        const values = frame.parsed.messages.map(({ value }) => value);
        for (const { path } of duplicateKeys(json, values))
          report(frame, `${formatPath(path)} appears twice in its object.`, {
            path,
            key: String(path.at(-1)),
          });
      },
    }),
  },
];
