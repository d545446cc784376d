// The one place where a recording, a connection and the findings are put together.
import type { ServerConfig } from '@shared/server-config';
import { Findings } from '../analysis/rules/findings';
import { Connection, type ConnectionOptions } from '../connect/client/connection';
import { LiveRecording } from '../recording/store/live-recording';
import { OpenedRecording } from '../recording/store/opened-recording';
import type { WriterOptions } from '../recording/store/writer';

export interface RecordedConnectionOptions
  extends Omit<ConnectionOptions, 'recording'>, Pick<WriterOptions, 'replaceOnClose' | 'onNotice'> {
  /** The recording's file. Without one, it goes into the library. */
  record?: string;
  /** The `source` in the recording's header. */
  source?: string;
}

/** A connection with a recording of its own, which the rules check as it grows. */
export class RecordedConnection extends Connection {
  readonly findings: Findings;

  /** Nothing is started before `open()`. Throws a `RecordingError`. */
  constructor(
    server: ServerConfig,
    { record, source, replaceOnClose, onNotice, ...options }: RecordedConnectionOptions = {},
  ) {
    super(server, {
      ...options,
      recording: new LiveRecording(server, { path: record, source, replaceOnClose, onNotice }),
    });
    this.findings = new Findings(this.recording);
  }

  /** Disconnects for good, completes the findings and closes the recording. */
  async finish(): Promise<void> {
    try {
      await this.close();
      await this.findings.finish();
    } finally {
      await this.recording.close();
    }
  }
}

export interface CheckedRecording {
  recording: OpenedRecording;
  findings: Findings;
}

/** Reads the header alone. The rules see each record that `recording.load()` indexes. Throws a `RecordingError`. */
export async function openWithFindings(path: string): Promise<CheckedRecording> {
  const recording = await OpenedRecording.open(path);
  return { recording, findings: new Findings(recording) };
}
