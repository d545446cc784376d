// Tells a server's own fault from a refusal, for the fuzzer and for the tests that it saves.
import { setTimeout as delay } from 'node:timers/promises';
import { clip } from '@shared/format';
import { asArray, asString, dig } from '@shared/json/values';
import { describeError } from '@shared/messages';
import { ERROR_CODES } from '@shared/protocol-versions';
import type { Connection } from '../../connect/client/connection';
import type { Flow } from '../../recording/flows/flow';

const MAX_MESSAGE = 500;
/** How long a server that has responded is watched for a crash, where one is looked for. */
const LINGER_MS = 250;

/** The SDKs turn an exception into a result with `isError`. Runtimes word these; a tool's author does not. */
const RUNTIME_ERROR = new RegExp(
  [
    'Cannot (?:read|set) properties of (?:undefined|null)',
    'Cannot destructure property',
    'Cannot convert undefined or null to object',
    ' is not (?:a function|iterable)\\b',
    'Maximum call stack size exceeded',
    'Invalid (?:array|string) length',
    'Traceback \\(most recent call last\\)',
    "'NoneType' object",
    'list index out of range',
    'maximum recursion depth exceeded',
    'NullPointerException',
    'Object reference not set to an instance',
    'nil pointer dereference',
  ].join('|'),
);

/** The SDKs check `outputSchema` themselves, and send this in place of the result. */
const OUTPUT_REFUSED = /^(?:MCP error -32602: )?Output validation error/;

/** For a call whose response is an error. Undefined where that is a proper refusal. */
export function faultIn({
  outcome,
  response,
  httpStatus = 0,
}: Flow): { kind: 'internal-error' | 'output-mismatch'; message: string } | undefined {
  if (outcome !== 'rpc-error' && outcome !== 'tool-error') return undefined;
  const value = response?.value;
  const texts = [dig(value, 'message'), ...asArray(dig(value, 'content')).map((block) => dig(block, 'text'))];
  const text = clip(texts.flatMap((part) => asString(part) ?? []).join('\n'), MAX_MESSAGE);
  if (OUTPUT_REFUSED.test(text)) return { kind: 'output-mismatch', message: text };
  if (outcome === 'rpc-error' && (dig(value, 'code') === ERROR_CODES.internal || httpStatus >= 500))
    return { kind: 'internal-error', message: clip(describeError(value), MAX_MESSAGE) };
  return RUNTIME_ERROR.test(text) ? { kind: 'internal-error', message: text } : undefined;
}

/** Gives a crash that follows a response the time to happen. */
export async function linger(connection: Connection): Promise<void> {
  for (let waited = 0; waited < LINGER_MS && connection.status !== 'failed'; waited += 10) await delay(10);
}
