import type { loadProcedures, LoadView } from '@shared/api/load';
import type { Handlers } from '@shared/api/procedure';
import type { LoadTest } from '../../workflows/load/load-test';
import type { Session } from './session';
import type { Workspace } from './workspace';

/** A minute of the chart. */
const SAMPLES_KEPT = 240;

export function loadHandlers(workspace: Workspace): Handlers<typeof loadProcedures> {
  const runs = new WeakMap<Session, { test: LoadTest; view: Omit<LoadView, 'calls'> }>();
  return {
    async startLoad({ session, confirmed, ...plan }) {
      const live = workspace.live(session);
      const [{ LoadTest }, { watchFindings }] = await Promise.all([
        import('../../workflows/load/load-test'),
        import('../../workflows/load/run-findings'),
        live.connection.ready(),
      ]);
      const earlier = runs.get(live);
      if (earlier && !earlier.view.report) throw new Error('A run is under way.');
      const view: Omit<LoadView, 'calls'> = { tool: plan.tool, samples: [] };
      const change = (changed: Partial<LoadView>): void => {
        Object.assign(view, changed);
        workspace.changed(`calls:${session}`);
      };
      const found = watchFindings([live.findings]);
      const test = new LoadTest([live.connection], plan, {
        confirmed,
        onSample: (sample) => change({ samples: [...view.samples, sample].slice(-SAMPLES_KEPT) }),
      });
      if (!earlier) live.dependents.add({ close: async () => runs.get(live)?.test.stop() });
      runs.set(live, { test, view });
      change({});
      void test.report.then(async (report) => change({ report, findings: await found() }));
    },
    load({ session }) {
      const run = runs.get(workspace.session(session));
      return run && { ...run.view, calls: run.test.measurements.calls };
    },
    stopLoad: ({ session }) => runs.get(workspace.session(session))?.test.stop(),
  };
}
