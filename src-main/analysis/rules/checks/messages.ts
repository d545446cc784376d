import { formatPath, type JsonPath } from '@shared/json/text';
import { dig } from '@shared/json/values';
import { taskIn } from '@shared/messages';
import { otherSide, type Side } from '@shared/records';
import { inspect, toolAt } from '../inspect-message';
import { Recent } from '../recent';
import { type Family, quote, type Rule, specPage } from '../rule';
import type { Call, Seen } from '../seen';
import { listRules } from './lists';
import { outputSchemaRule } from './output-schema';

const PROGRESS = specPage('basic/patterns/progress');

interface Progress {
  call: Call;
  last?: number;
  /** Its call became a task, whose progress goes on under the same token. */
  lasting?: boolean;
}

/** A rule on progress notifications. `judge` gets the state of the token, if a request gave it. */
function progressWatch(
  judge: (
    seen: Seen,
    token: unknown,
    progress: Progress | undefined,
    report: Parameters<Rule['watch']>[0],
  ) => void,
): Rule['watch'] {
  return (report, scene) => {
    const tokens: Record<Side, Recent<unknown, Progress>> = { client: new Recent(), server: new Recent() };
    const tokenOf = (call?: Call): unknown => dig(call?.params, '_meta', 'progressToken');
    return {
      request({ from, call }) {
        if (call && tokenOf(call) !== undefined) tokens[from].set(tokenOf(call), { call });
      },
      response({ call, message }) {
        const progress = call && taskIn(message.value.result) && tokens[call.from].get(tokenOf(call));
        if (progress) progress.lasting = true;
      },
      notification(seen) {
        if (seen.method !== 'notifications/progress') return;
        const token = dig(seen.message.value.params, 'progressToken');
        const progress = tokens[otherSide(seen.from)].get(token);
        // Hosts that share a tap may use the same token.
        if (
          token !== undefined &&
          !(scene.crowded && progress && progress.call !== seen.exchange?.sent?.call)
        )
          judge(seen, token, progress, report);
      },
      runEnd: () => Object.values(tokens).forEach((known) => known.clear()),
    };
  };
}

export const messageRules: Family = {
  name: 'Messages',
  rules: [
    {
      id: 'invalid-message',
      severity: 'error',
      title: 'Params or a result of the wrong shape',
      why: 'Hosts check each message against its method’s schema, and reject all of it for one wrong field. One bad item loses the whole list.',
      fix: 'Give the field the type that it has to have. Leave an optional field out, and do not send null for it.',
      spec: specPage('schema'),
      watch(report, scene) {
        const check = (seen: Seen): void => {
          const path: JsonPath = [];
          inspect(seen, scene, path, (problem, mild) => {
            const tool = toolAt(seen, scene, path);
            report(seen, `In ${seen.method}, ${formatPath(path)} ${problem}.`, {
              path,
              tool,
              key: `${seen.method} ${tool} ${path.filter((step) => typeof step === 'string').join('.')}`,
              severity: mild ? 'warning' : undefined,
              fix: mild ? `Under ${seen.revision}, send only what that revision has.` : undefined,
            });
          });
        };
        return { request: check, notification: check, response: check };
      },
    },
    ...listRules,
    outputSchemaRule,
    {
      id: 'progress-not-increasing',
      severity: 'error',
      title: 'Progress that does not go up',
      why: 'Each progress notification has to have a higher value than the last. Hosts may ignore one that does not, and time out.',
      fix: 'Count up, even when the total is unknown.',
      spec: PROGRESS,
      watch: progressWatch((seen, _token, progress, report) => {
        const value = dig(seen.message.value.params, 'progress');
        if (!progress || typeof value !== 'number') return;
        if (progress.last !== undefined && value <= progress.last)
          report(seen, `The progress of ${progress.call.method} went from ${progress.last} to ${value}.`, {
            path: ['params', 'progress'],
            key: progress.call.method,
          });
        progress.last = value;
      }),
    },
    {
      id: 'unknown-progress-token',
      severity: 'error',
      title: 'Progress for no open request',
      why: 'A host cannot tell what the progress is about, and reports it as an error.',
      fix: 'Send progress only if the request has a _meta.progressToken, with that very value, and only until the response.',
      spec: PROGRESS,
      watch: progressWatch((seen, token, progress, report) => {
        const path = ['params', 'progressToken'];
        if (!progress)
          return report(
            seen,
            `The ${seen.from} sent progress for the token ${quote(token)}, which no request gave.`,
            { path, key: '' },
          );
        const { call, lasting } = progress;
        // On another HTTP stream, progress may be overtaken by the response.
        const mayBeLate = seen.exchange !== undefined && seen.exchange.sent?.call !== call;
        if (call.state === 'answered' && !lasting && !mayBeLate)
          report(seen, `The ${seen.from} sent progress for ${call.method} after its response.`, { path });
      }),
    },
  ],
};
