// A rule as its dialog holds it: text in fields, with what was typed for another action kept.
import type { InterceptRule } from '@shared/intercept/rule';
import { indent } from '@shared/json/text';

export const ACTIONS = {
  'hold request': 'Hold the request',
  'hold response': 'Hold the response',
  delay: 'Delay the response',
  error: 'Respond with an error',
  result: 'Respond with a result',
  patch: 'Change values',
  'drop request': 'Drop the request',
  'drop response': 'Drop the response',
  status: 'Respond with an HTTP status',
  disconnect: 'Disconnect the host',
};
export type Action = keyof typeof ACTIONS;

export interface RuleDraft {
  when: string;
  action: Action;
  times: string;
  seconds: string;
  error: string;
  result: string;
  patch: string[][];
  status: string;
  headers: string[][];
}

export const EXAMPLE_RESULT = '{"content":[{"type":"text","text":""}]}';
const EXAMPLE_ERROR = '{"code":-32603,"message":"Internal error"}';

export const takesDelay = (action: Action): boolean => !/^(hold|drop) /.test(action);

function actionOf(rule: InterceptRule): Action {
  if (rule.hold) return `hold ${rule.hold}`;
  if (rule.drop) return `drop ${rule.drop}`;
  const others = ['error', 'result', 'patch', 'status', 'disconnect'] as const;
  return others.find((action) => rule[action] !== undefined) ?? 'delay';
}

export function draftOf(rule: InterceptRule): RuleDraft {
  return {
    when: rule.when,
    action: actionOf(rule),
    times: String(rule.times ?? ''),
    seconds: rule.delay === undefined ? '' : String(rule.delay / 1000),
    error: indent(rule.error ?? EXAMPLE_ERROR),
    result: indent(rule.result ?? EXAMPLE_RESULT),
    patch: rule.patch ? Object.entries(rule.patch) : [['', '']],
    status: String(rule.status ?? 503),
    headers: Object.entries(rule.headers ?? {}),
  };
}

/** Text that is no number stays text, so that the engine refuses it by name. */
function numberIn(text: string, scale?: number): number | string | undefined {
  if (text.trim() === '') return undefined;
  const value = Number(text);
  return Number.isFinite(value) ? (scale ? Math.round(value * scale) : value) : text;
}

const filled = (rows: string[][]): object =>
  Object.fromEntries(rows.filter((row) => row.join('') !== '') as [string, string][]);

/** The engine checks it. */
export function ruleOf(draft: RuleDraft): object {
  const [kind = '', side] = draft.action.split(' ');
  const fields: Partial<Record<Action, object>> = {
    delay: {},
    error: { error: draft.error },
    result: { result: draft.result },
    patch: { patch: filled(draft.patch) },
    status: { status: numberIn(draft.status) ?? '', headers: filled(draft.headers) },
    disconnect: { disconnect: true },
  };
  const delay = takesDelay(draft.action) ? numberIn(draft.seconds, 1000) : undefined;
  return {
    when: draft.when,
    times: numberIn(draft.times),
    delay: draft.action === 'delay' ? (delay ?? '') : delay,
    ...(fields[draft.action] ?? { [kind]: side }),
  };
}
