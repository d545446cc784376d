import type { ChecksView } from '@shared/api/findings';
import { messageOf } from '@shared/format';
import type { ServerConfig } from '@shared/server-config';
import { RecordedConnection } from '../../api/wiring';
import type { Findings } from '../../analysis/rules/findings';
import { findingsView } from '../../analysis/rules/views';
import { Check } from './check';
import { coverageOf, probeVerdicts } from './coverage';

interface Host {
  server(): ServerConfig;
  muted(): ReadonlySet<string>;
  changed(): void;
}

/** "Run checks" for one session. It has its own connection and recording, so the user's stay as they are. */
export class SessionChecks {
  private state: Omit<ChecksView, 'report'> = {};
  private last?: { report: Omit<NonNullable<ChecksView['report']>, 'groups'>; findings: Findings };
  private running?: { done: Promise<void>; stop(): Promise<void> };

  constructor(private readonly host: Host) {}

  view(): ChecksView {
    const { last } = this;
    if (!last) return this.state;
    const { report, findings } = last;
    findings.mute([...this.host.muted()]);
    return { ...this.state, report: { ...report, ...findingsView(findings) } };
  }

  start(): void {
    if (this.running) return;
    const connection = new RecordedConnection(this.host.server(), { source: 'check', offersApps: true });
    const { recording, findings } = connection;
    const check = new Check(connection, (step) => this.show({ step }));
    let stopped = false;
    const run = async (): Promise<void> => {
      const report = await check.run();
      await connection.close();
      await findings.finish();
      const probes = probeVerdicts(report.probes, findings);
      const coverage = coverageOf(findings, probes);
      await recording.close();
      if (!stopped) this.last = { report: { ...report, probes, coverage }, findings };
    };
    const done = run().then(
      () => this.end({}),
      (error: unknown) => this.end({ error: messageOf(error) }),
    );
    const stop = (): Promise<void> => {
      stopped = true;
      check.stop();
      return connection.close();
    };
    this.running = { done, stop };
  }

  async stop(): Promise<void> {
    const { running } = this;
    await running?.stop();
    await running?.done;
  }

  private end(state: ChecksView): void {
    this.running = undefined;
    this.show(state);
  }

  private show(state: ChecksView): void {
    this.state = state;
    this.host.changed();
  }
}
