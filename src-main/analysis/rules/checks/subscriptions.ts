import { asArray, dig } from '@shared/json/values';
import { META } from '@shared/protocol-versions';
import { Recent } from '../recent';
import { quote, type Rule, specPage } from '../rule';

const ACKNOWLEDGED = 'notifications/subscriptions/acknowledged';
/** The field of a listener's filter that asks for each notification. */
const FILTER_FIELDS = new Map([
  ['notifications/tools/list_changed', 'toolsListChanged'],
  ['notifications/prompts/list_changed', 'promptsListChanged'],
  ['notifications/resources/list_changed', 'resourcesListChanged'],
  ['notifications/resources/updated', 'resourceSubscriptions'],
]);

export const subscriptionRules: Rule[] = [
  {
    id: 'unrequested-log',
    severity: 'error',
    title: 'A log message that nobody asked for',
    why: 'From 2026-07-28 a server logs only for a request that sets a level, and only while that request is open.',
    fix: `Send notifications/message only for a request with "${META.logLevel}" in its _meta. Write other logs to stderr.`,
    spec: specPage('server/utilities/logging'),
    watch(report) {
      /** The slots of the requests that set a level. One that was cancelled stays, since logs may cross the cancellation. */
      const wantingLogs = new Set<number>();
      return {
        request({ call, slot }) {
          if (
            dig(call?.params, '_meta', META.logLevel) !== undefined &&
            call?.method !== 'subscriptions/listen'
          )
            wantingLogs.add(slot);
        },
        response: ({ call }) => void (call && wantingLogs.delete(call.slot)),
        notified: ['notifications/message'],
        notification(seen) {
          if (!seen.modern) return;
          const carrier = seen.exchange?.sent?.call;
          if (carrier ? !wantingLogs.has(carrier.slot) : wantingLogs.size === 0)
            report(seen, 'The server sent a log message, but no open request has set a log level.');
        },
        runEnd: () => wantingLogs.clear(),
      };
    },
  },
  {
    id: 'subscription-order',
    severity: 'error',
    title: 'A change notice outside its subscription',
    why: 'From 2026-07-28 notices come only on a subscriptions/listen stream, after its acknowledgement and tagged with its id. A client drops any other.',
    fix: `Send ${ACKNOWLEDGED} first, then only what the filter asks for, each with "${META.subscriptionId}" in its _meta.`,
    spec: specPage('basic/patterns/subscriptions'),
    watch(report, tracker) {
      const listeners = new Recent<unknown, { filter: unknown; acknowledged: boolean }>(1000);
      return {
        request({ method, message, call }) {
          if (method === 'subscriptions/listen')
            listeners.set(message.value.id, {
              filter: dig(call?.params, 'notifications'),
              acknowledged: false,
            });
        },
        notified: [ACKNOWLEDGED, ...FILTER_FIELDS.keys()],
        notification(seen) {
          const { method, modern, from, message } = seen;
          const field = FILTER_FIELDS.get(method);
          if (!modern || from !== 'server') return;
          const path = ['params', '_meta', META.subscriptionId];
          const id = dig(message.value, ...path);
          const listener = listeners.get(id);
          if (id === undefined)
            return report(seen, `${method} has no subscription id in its _meta.`, { path });
          if (!listener)
            return report(
              seen,
              `${method} names the subscription ${quote(id)}, which the client never opened.`,
              { path, key: method },
            );
          if (!field) return void (listener.acknowledged = true);
          if (tracker.crowded) return;
          const wanted = dig(listener.filter, field);
          if (!listener.acknowledged)
            report(seen, `${method} came before its subscription was acknowledged.`);
          else if (wanted !== true && asArray(wanted).length === 0)
            report(seen, `The server sent ${method}, but the subscription did not ask for ${field}.`);
        },
      };
    },
  },
];
