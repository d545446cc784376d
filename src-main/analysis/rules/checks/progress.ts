import { dig } from '@shared/json/values';
import { taskIn } from '@shared/messages';
import { otherSide, type Side } from '@shared/records';
import { Recent } from '../recent';
import { quote, type Rule, specPage } from '../rule';
import type { ObservedRequest, ObservedMessage } from '../observed';
import { isTerminal, taskStateIn } from './tasks';

const PROGRESS = specPage('basic/patterns/progress');

const tokenOf = (call?: ObservedRequest): unknown => dig(call?.params, '_meta', 'progressToken');

interface Progress {
  call: ObservedRequest;
  last?: number;
  /** Its call became a task, whose progress goes on under the same token. */
  lasting?: boolean;
}

/** A rule on progress notifications. `check` gets the state of the token, if a request gave it. */
function progressWatch(
  check: (
    seen: ObservedMessage,
    token: unknown,
    progress: Progress | undefined,
    report: Parameters<Rule['watch']>[0],
  ) => void,
): Rule['watch'] {
  return (report, tracker) => {
    const tokens: Record<Side, Recent<unknown, Progress>> = { client: new Recent(), server: new Recent() };
    const ofTasks = new Recent<unknown, Progress>();
    const noteTaskEnd = (seen: ObservedMessage): void => {
      const task = taskStateIn(seen);
      const progress = isTerminal(dig(task, 'status')) && ofTasks.get(dig(task, 'taskId'));
      if (progress) progress.lasting = false;
    };
    return {
      request({ from, call }) {
        if (call && tokenOf(call) !== undefined) tokens[from].set(tokenOf(call), { call });
      },
      response(seen) {
        const { call, message } = seen;
        const task = taskIn(message.value.result);
        const progress = call && task && tokens[call.from].get(tokenOf(call));
        if (progress) ofTasks.set(task.taskId, Object.assign(progress, { lasting: true }));
        noteTaskEnd(seen);
      },
      notification(seen) {
        noteTaskEnd(seen);
        if (seen.method !== 'notifications/progress') return;
        const token = dig(seen.message.value.params, 'progressToken');
        const progress = tokens[otherSide(seen.from)].get(token);
        // Hosts that share a tap may use the same token.
        if (
          token !== undefined &&
          !(tracker.crowded && progress && progress.call !== seen.exchange?.sent?.call)
        )
          check(seen, token, progress, report);
      },
      runEnd: () => Object.values(tokens).forEach((known) => known.clear()),
    };
  };
}

export const progressRules: Rule[] = [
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
      if (call.state === 'responded' && !lasting && !mayBeLate)
        report(
          seen,
          `The ${seen.from} sent progress for ${call.method} after its ${lasting === false ? 'task had ended' : 'response'}.`,
          { path },
        );
      else if (seen.modern && mayBeLate && !lasting)
        report(seen, `The progress of ${call.method} came on the stream of another request.`, { path });
    }),
  },
  {
    id: 'duplicate-progress-token',
    severity: 'error',
    title: 'One progress token on two open requests',
    why: 'The token is all that ties progress to its request.',
    fix: 'Use the request’s id as its token.',
    spec: PROGRESS,
    watch(report, tracker) {
      const holders: Record<Side, Recent<unknown, ObservedRequest>> = {
        client: new Recent(),
        server: new Recent(),
      };
      return {
        request(seen) {
          const { from, call, method } = seen;
          const token = tokenOf(call);
          if (!call || token === undefined || tracker.crowded) return;
          const holder = holders[from].get(token);
          if (holder?.state === 'open')
            report(
              seen,
              `${method} has the progress token ${quote(token)}, which ${holder.method} is still using.`,
              {
                path: ['params', '_meta', 'progressToken'],
                key: '',
              },
            );
          holders[from].set(token, call);
        },
      };
    },
  },
];
