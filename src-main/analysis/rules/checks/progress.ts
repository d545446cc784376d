import { dig } from '@shared/json/values';
import { otherSide } from '@shared/records';
import type { ObservedRequest, ObservedMessage } from '../observed';
import { tokenOf } from '../progress-tokens';
import { quote, type Report, type Rule, specPage } from '../rule';

const PROGRESS = specPage('basic/patterns/progress');

/** A rule on progress notifications. `check` gets the request that gave the token, if one did. */
function progressWatch(
  check: (seen: ObservedMessage, token: unknown, call: ObservedRequest | undefined, report: Report) => void,
): Rule['watch'] {
  return (report, tracker) => ({
    notified: ['notifications/progress'],
    notification(seen) {
      const token = dig(seen.message.value.params, 'progressToken');
      const call = tracker.progress.givenBy[otherSide(seen.from)].get(token);
      // Hosts that share a tap may use the same token.
      if (token !== undefined && !(tracker.crowded && call && call !== seen.exchange?.sent?.call))
        check(seen, token, call, report);
    },
  });
}

export const progressRules: Rule[] = [
  {
    id: 'progress-not-increasing',
    severity: 'error',
    title: 'Progress that does not go up',
    why: 'Each progress notification has to have a higher value than the last. Hosts may ignore one that does not, and time out.',
    fix: 'Count up, even when the total is unknown.',
    spec: PROGRESS,
    watch: progressWatch((seen, _token, call, report) => {
      const value = dig(seen.message.value.params, 'progress');
      if (!call || typeof value !== 'number') return;
      if (call.progress !== undefined && value <= call.progress)
        report(seen, `The progress of ${call.method} went from ${call.progress} to ${value}.`, {
          path: ['params', 'progress'],
          key: call.method,
        });
      call.progress = value;
    }),
  },
  {
    id: 'unknown-progress-token',
    severity: 'error',
    title: 'Progress for no open request',
    why: 'A host cannot tell what the progress is about, and reports it as an error.',
    fix: 'Send progress only if the request has a _meta.progressToken, with that very value, and only until the response.',
    spec: PROGRESS,
    watch: progressWatch((seen, token, call, report) => {
      const path = ['params', 'progressToken'];
      if (!call)
        return report(
          seen,
          `The ${seen.from} sent progress for the token ${quote(token)}, which no request gave.`,
          { path, key: '' },
        );
      const lasting = call.task === 'running';
      // On another HTTP stream, progress may be overtaken by the response.
      const mayBeLate = seen.exchange !== undefined && seen.exchange.sent?.call !== call;
      if (call.state === 'responded' && !lasting && !mayBeLate)
        report(
          seen,
          `The ${seen.from} sent progress for ${call.method} after its ${call.task ? 'task had ended' : 'response'}.`,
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
    watch: (report, tracker) => ({
      request(seen) {
        const token = tokenOf(seen.call);
        const holder = tracker.progress.givenBy[seen.from].get(token);
        if (holder?.state === 'open' && !tracker.crowded)
          report(
            seen,
            `${seen.method} has the progress token ${quote(token)}, which ${holder.method} is still using.`,
            { path: ['params', '_meta', 'progressToken'], key: '' },
          );
      },
    }),
  },
];
