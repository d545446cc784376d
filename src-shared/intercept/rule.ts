// An interception rule as data. Its values are JSON text, so that a number keeps its digits on any way to the tap.
import { z } from 'zod';
import { messageOf } from '../format';
import { parsePath } from '../json/path';
import { dig, tryParse } from '../json/values';
import { whenProblem } from './request-filter';

export const MOST_RULES = 1000;
const LONGEST_DELAY_MS = 24 * 3_600_000;
/** A rule has one of these, a `delay`, or both. */
const ACTIONS = ['error', 'result', 'patch', 'drop', 'disconnect', 'status', 'hold'] as const;
const FRAMING_HEADERS = /^(content-length|transfer-encoding|connection)$/i;

const checked = (problemOf: (text: string) => string | undefined, missing?: string): z.ZodString =>
  z.string(missing).superRefine((text, context) => {
    const message = problemOf(text);
    if (message) context.addIssue({ code: 'custom', message });
  });

function pathProblem(path: string): string | undefined {
  try {
    return parsePath(path).length === 0 ? 'Name a value in the message, such as $.result.' : undefined;
  } catch (error) {
    return `That is not a path: ${messageOf(error)}.`;
  }
}

function errorProblem(text: string): string | undefined {
  const error = tryParse(text);
  return Number.isInteger(dig(error, 'code')) && typeof dig(error, 'message') === 'string'
    ? undefined
    : 'It needs a whole number as code and a text as message, as in { code: -32603, message: planted }.';
}

const json = checked((text) => (tryParse(text) === undefined ? 'That is not JSON.' : undefined));
const side = z.enum(['request', 'response'], 'It takes request or response.');
const whole = (least: number, most: number, message: string): z.ZodInt =>
  z.int(message).min(least, message).max(most, message);

export const interceptRule = z
  .strictObject({
    when: checked(whenProblem, 'It takes a filter such as "name:search".'),
    /** Without it, the rule applies to every request that matches. */
    times: whole(1, Number.MAX_SAFE_INTEGER, 'It takes a whole number from 1.').optional(),
    /** Milliseconds. */
    delay: whole(0, LONGEST_DELAY_MS, 'It takes a time of up to 24h, such as 500ms or 30s.').optional(),
    error: checked(errorProblem).optional(),
    result: json.optional(),
    /** By path. Those that start at `$.params` change the request, and the others the response. */
    patch: z.record(z.string(), json, 'It takes paths with their new values.').optional(),
    drop: side.optional(),
    disconnect: z.literal(true, 'It takes true.').optional(),
    status: whole(200, 599, 'It takes an HTTP status from 200 to 599.').optional(),
    /** Sent with `status`. */
    headers: z.record(z.string(), z.string('It takes text.'), 'It takes names with their values.').optional(),
    hold: side.optional(),
  })
  .superRefine((rule, context) => {
    const refuse = (message: string, ...path: string[]): void =>
      context.addIssue({ code: 'custom', message, path });
    const actions = ACTIONS.filter((action) => rule[action] !== undefined);
    if (actions.length === 0 && rule.delay === undefined)
      refuse(`It needs an action: delay, ${ACTIONS.join(', ')}.`);
    if (actions.length > 1) refuse(`It has ${actions.join(' and ')}. Only delay goes with another action.`);
    if (rule.delay !== undefined && (rule.drop || rule.hold))
      refuse(`It does not go with ${actions[0]}.`, 'delay');
    if (rule.headers && rule.status === undefined) refuse('It goes only with status.', 'headers');
    for (const [name, value] of Object.entries(rule.headers ?? {}))
      if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[^\t -~]/.test(value) || FRAMING_HEADERS.test(name))
        refuse('A rule cannot send this header.', 'headers', name);
    if (rule.patch && Object.keys(rule.patch).length === 0) refuse('It names no path.', 'patch');
    for (const path of Object.keys(rule.patch ?? {})) {
      const problem = pathProblem(path);
      if (problem) refuse(problem, 'patch', path);
    }
  });

export const interceptRules = z
  .array(interceptRule, 'It takes a list of rules.')
  .max(MOST_RULES, `There can be ${MOST_RULES} rules at most.`);

export type InterceptRule = z.infer<typeof interceptRule>;
