// Rules on what a view did while it ran in the window.
import { asString, dig } from '@shared/json/values';
import type { AppEventEntry } from '@shared/records';
import { flowAt } from '../../../recording/flows/flows';
import type { Particulars, Rule } from '../rule';
import { appsPage } from './watching';

/** Reports each record of one event in the host's words, against the tool whose view it was. */
function onEvent(
  event: AppEventEntry['event'],
  particulars?: (record: AppEventEntry) => Particulars,
): Rule['watch'] {
  return (report, { recording }) => ({
    event(record, slot) {
      if (record.type !== 'app-event' || record.event !== event || record.event === 'opened') return;
      const opened = recording.read(record.view);
      const call = opened?.type === 'app-event' && opened.event === 'opened' ? opened.call : 0;
      const tool = flowAt(recording, call)?.name;
      report({ slot, from: 'server' }, record.message, {
        tool,
        key: `${tool} ${record.message}`,
        ...particulars?.(record),
      });
    },
  });
}

export const runningViewRules: Rule[] = [
  {
    id: 'app-never-initializes',
    severity: 'warning',
    title: 'A view that does not initialize',
    why: 'Hosts send a view nothing before ui/notifications/initialized, and some keep it hidden until then.',
    fix: 'Send ui/initialize and then ui/notifications/initialized, as the SDK’s app.connect() does. Look for an exception before it.',
    spec: appsPage('lifecycle'),
    watch: onEvent('stalled'),
  },
  {
    id: 'app-forbidden-tool',
    severity: 'error',
    title: 'A view calls a tool that it may not',
    why: 'Hosts must reject a view’s call to a tool whose visibility has no "app".',
    fix: 'List the tool, with "app" in its _meta.ui.visibility.',
    spec: appsPage('visibility'),
    watch: onEvent('refused'),
  },
  {
    id: 'app-blocked-request',
    severity: 'warning',
    title: 'A view’s request was blocked',
    why: 'Hosts let a view reach only the origins that its resource declares, and never let it navigate.',
    fix: 'Declare the origin in _meta.ui.csp of the resource. Open links with ui/open-link.',
    spec: appsPage('host-behavior'),
    watch: onEvent('blocked', (record) => {
      const [source, list] = ['source', 'list'].map((key) => asString(dig(record, key)));
      return source
        ? { key: `${list} ${source}`, fix: `Add "${source}" to _meta.ui.csp.${list} of the resource.` }
        : {};
    }),
  },
  {
    id: 'app-exception',
    severity: 'warning',
    title: 'An uncaught exception in a view',
    why: 'Hosts show no error for it. The user sees a view that is empty or does not react.',
    fix: 'Open the view’s DevTools, and reload it to see the stack.',
    spec: appsPage('lifecycle'),
    watch: onEvent('exception'),
  },
];
