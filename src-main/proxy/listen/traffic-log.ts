import { messageOf } from '@shared/format';
import type { Entry, Failure, RecordedServer } from '@shared/records';
import { newRecordingPath } from '../../recording/store/library';
import { RecordingWriter } from '../../recording/store/writer';
import type { Recorder } from '../intercept/journal';

export type { Recorder };

export interface TrafficLogOptions {
  source: 'tap' | 'mock';
  server: RecordedServer;
  /** In place of the library. */
  path?: string;
  /** Called at most once. */
  onFailure(reason: string): void;
  /** Told when the records are not at `path`. */
  onNotice?(message: string): void;
}

/** The recording of a tap or a mock. It keeps no index, and whatever goes wrong with it, the traffic goes on. */
export class TrafficLog implements Recorder {
  readonly path?: string;
  private writer?: RecordingWriter;
  private seq = 0;

  constructor(private readonly options: TrafficLogOptions) {
    const { source, server, path, onNotice } = options;
    try {
      const chosen = path ?? newRecordingPath(server.name);
      const overwrite = path !== undefined;
      this.writer = new RecordingWriter({ path: chosen, source, server, overwrite, onNotice });
      this.writer.onFailure = (reason) => this.giveUp(reason);
      this.path = this.writer.file.waitsToReplace ? chosen : this.writer.file.path;
    } catch (error) {
      options.onFailure(messageOf(error));
    }
  }

  record(entry: Entry, arrivedAt?: number): number {
    try {
      this.writer?.append(entry, arrivedAt);
    } catch (error) {
      this.giveUp(`Cannot write the recording: ${messageOf(error)}`);
    }
    return ++this.seq;
  }

  /** Writes the last record, by which readers know that no more will come. */
  end(failure?: Failure): void {
    this.record(
      failure
        ? { type: 'connection', event: 'failed', message: failure.message, failure }
        : { type: 'connection', event: 'closed', message: `The ${this.options.source} ended.` },
    );
    this.writer?.flush();
    if (this.writer?.failure) this.giveUp(this.writer.failure);
    this.close();
  }

  private giveUp(reason: string): void {
    if (!this.writer) return;
    this.close();
    this.options.onFailure(reason);
  }

  private close(): void {
    const { writer } = this;
    this.writer = undefined;
    writer?.close();
  }
}
