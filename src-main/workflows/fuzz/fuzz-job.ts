// A fuzz run in the window.
import type { FuzzView } from '@shared/api/tests';
import { messageOf } from '@shared/format';
import type { ServerConfig } from '@shared/server-config';
import { Fuzzer, type FuzzOptions } from './fuzzer';
import { saveFailure } from './save';

export class FuzzJob {
  readonly view: FuzzView;
  private readonly fuzzer: Fuzzer;
  private readonly done: Promise<void>;

  /** It starts at once, on a connection of its own. */
  constructor(server: ServerConfig, options: FuzzOptions, muted: string[], changed: () => void) {
    const fuzzer = (this.fuzzer = new Fuzzer(server, {
      ...options,
      onProgress(progress) {
        view.progress = progress;
        changed();
      },
    }));
    const view: FuzzView = (this.view = { state: 'running', report: fuzzer.report, saved: {} });
    fuzzer.connection.findings.mute(muted);
    this.done = fuzzer
      .run()
      .finally(() => fuzzer.connection.finish())
      .then(() => fuzzer.halted?.message, messageOf)
      .then((problem) => {
        Object.assign(view, { state: 'ended', progress: undefined, problem });
        changed();
      });
  }

  stop(): Promise<void> {
    this.fuzzer.stop();
    return this.done;
  }

  async save(position: number, folder: string): Promise<void> {
    const failure = this.view.report.failures[position];
    if (!failure) throw new Error('The run has no such failure.');
    this.view.saved[position] = await saveFailure(this.fuzzer, failure, folder);
  }
}
