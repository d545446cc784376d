// Rules on what `check` provokes. They read the recording like any other, so a check's file gives the same findings.
import { formatDuration } from '@shared/format';
import { dig } from '@shared/json/values';
import { LISTS } from '@shared/lists';
import { isModern } from '@shared/protocol-versions';
import { type Family, specPage } from '../rule';
import type { Spot } from '../observed';
import { eachPage } from './lists';
import { PROBE, probeRequestRules } from './probe-requests';

export const probeRules: Family = {
  name: 'Probes',
  rules: [
    ...probeRequestRules,
    {
      id: 'unstable-list-order',
      severity: 'warning',
      title: 'Tools that come in a different order each time',
      why: 'The tools are part of the model’s prompt, so a new order defeats the prompt cache, which costs time and money.',
      fix: 'Sort the list, or keep it in the order of registration.',
      spec: specPage('server/tools#listing-tools'),
      watch(report) {
        let previous: string[] | undefined;
        let names: string[] = [];
        const sorted = (list: string[]): string => list.toSorted().join('\n');
        return {
          ...eachPage(({ seen, list, items, first, nextCursor }) => {
            if (list !== LISTS.tools) return;
            if (first) names = [];
            for (const tool of items) names.push(JSON.stringify(dig(tool, 'name')));
            if (nextCursor !== undefined) return;
            if (previous && previous.join() !== names.join() && sorted(previous) === sorted(names))
              // Only 2026-07-28 asks for a fixed order.
              report(seen, 'tools/list gave the same tools as before, in another order.', {
                path: ['result', 'tools'],
                severity: isModern(seen.protocolVersion) ? undefined : 'info',
              });
            previous = [...names];
          }),
          notified: ['notifications/tools/list_changed'],
          notification: () => void (previous = undefined),
          runEnd: () => void (previous = undefined),
        };
      },
    },
    {
      id: 'ignores-stdin-close',
      severity: 'warning',
      title: 'The server outlives its stdin',
      why: 'Closing stdin is how a host asks a server to stop. One that stays has to be killed, and is left behind when the host crashes.',
      fix: 'Exit when stdin ends. Look for a timer, a connection pool or a listener that keeps the process alive.',
      spec: specPage('basic/transports/stdio#shutdown'),
      seesProbes: true,
      watch: (report, tracker) => ({
        event(record, slot) {
          const { probe } = tracker;
          // A timer may fire a moment early by the recording's clock.
          if (
            record.type === 'process-exit' &&
            probe?.name === 'stdin-close' &&
            record.t - probe.t >= PROBE.exitWaitMs - 20
          )
            report(
              { slot, from: 'server' },
              `The server was still running ${formatDuration(PROBE.exitWaitMs)} after its stdin was closed.`,
            );
        },
      }),
    },
    {
      id: 'discover-breaks-server',
      severity: 'warning',
      title: 'The server exits on server/discover',
      why: 'Hosts that know 2026-07-28 send it first, to learn the server’s era. With this server they fail, or have to start it twice.',
      fix: 'Respond to an unknown request with the error -32601 and keep running, before initialize too. A newer SDK usually does.',
      spec: specPage('basic/transports/stdio#backward-compatibility'),
      watch(report, tracker) {
        /** The exit may have had another cause, until a run without server/discover has worked. */
        let suspect: Spot | undefined;
        return {
          event(record, slot) {
            if (record.type === 'process-exit' && !record.requested)
              suspect =
                tracker.triedModern && !tracker.protocolVersion ? { slot, from: 'server' } : undefined;
          },
          response({ method, message }) {
            if (method !== 'initialize' || message.value.result === undefined) return;
            if (suspect && !tracker.triedModern)
              report(
                suspect,
                'The server exited after server/discover, and worked when it was started again without it.',
              );
            suspect = undefined;
          },
        };
      },
    },
  ],
};
