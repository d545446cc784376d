import type { Entry } from '@shared/records';
import { maskServer } from '@shared/masking';
import type { ServerConfig } from '@shared/server-config';
import { newRecordingPath } from './library';
import { Recording } from './recording';
import { RecordingWriter, type WriterOptions } from './writer';

/** A recording that this process is writing. */
export class LiveRecording extends Recording {
  readonly writer: RecordingWriter;

  /** Without a `path`, the file goes into the library. Throws a `RecordingError`. */
  constructor(server: ServerConfig, options: Partial<Omit<WriterOptions, 'server' | 'overwrite'>> = {}) {
    const path = options.path ?? newRecordingPath(server.name);
    const writer = new RecordingWriter({
      ...options,
      path,
      source: options.source ?? 'client',
      server: maskServer(server),
      overwrite: options.path !== undefined,
    });
    super(writer.file.path, writer.header, writer.descriptor);
    this.writer = writer;
    writer.onShift = (from, by) => {
      const { offset, count } = this.index;
      for (let slot = count - 1; (offset[slot] ?? -1) >= from; slot--)
        offset[slot] = (offset[slot] ?? 0) + by;
    };
  }

  override get notices(): string[] {
    return [this.writer.failure, this.writer.file.notice].filter((notice) => notice !== undefined);
  }

  /** Spares the recording that this one was to replace. */
  keepEarlier(): void {
    this.writer.keepEarlier = true;
  }

  /** Writes, indexes and announces a record, and gives its `seq`. */
  append(entry: Entry, arrivedAt?: number): number {
    const { record, place } = this.writer.append(entry, arrivedAt);
    this.path = this.writer.file.path;
    if (place) this.add(record, place);
    return record.seq;
  }

  override flush(): void {
    this.writer.flush();
  }

  override async close(): Promise<void> {
    this.writer.close();
    this.path = this.writer.file.path;
  }
}
