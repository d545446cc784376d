import { clip, formatDuration, plural } from '../format';
import { compact } from '../json/text';
import { tryParse } from '../json/values';
import { describeError } from '../messages';
import type { InterceptRule } from './rule';

const brief = (json: string): string => clip(compact(json), 80);

function actionOf(rule: InterceptRule, values: boolean): string | undefined {
  const { error, result, patch, drop, disconnect, status, hold } = rule;
  if (error !== undefined)
    return values
      ? `respond with the error ${clip(describeError(tryParse(error)), 120)}`
      : 'respond with an error';
  if (result !== undefined)
    return values ? `respond with the result ${brief(result)}` : 'respond with a result';
  if (status !== undefined) return `respond with HTTP ${status}`;
  if (disconnect) return 'disconnect the host';
  if (drop) return `drop the ${drop}`;
  if (hold) return `hold the ${hold}`;
  const changes = Object.entries(patch ?? {}).map(([path, value]) =>
    values ? `${path} to ${brief(value)}` : path,
  );
  return patch && `set ${changes.join(' and ')}`;
}

/** A rule in one sentence. */
export function explainRule(rule: InterceptRule, { values = true } = {}): string {
  const { when, times, delay } = rule;
  const requests =
    times === undefined
      ? 'each request that matches'
      : times === 1
        ? 'the first request that matches'
        : `the first ${plural(times, 'request')} that match`;
  const action = actionOf(rule, values);
  const time = delay === undefined ? undefined : formatDuration(delay);
  const does = action ? action + (time ? `, with a delay of ${time}` : '') : `delay the response by ${time}`;
  return `For ${requests} ${when}, ${does}.`;
}
