import type { SessionSummary } from '@shared/api/workspace';
import { outlineOf } from '../../recording/flows/outline';
import { filesInUse } from '../../recording/store/holds';
import type { OpenedRecording } from '../../recording/store/opened-recording';
import { Session } from './session';

const PROGRESS_EVERY_MS = 400;
/** Indexing takes a whole core, so it lets the page draw the first rows before it goes on. */
const FIRST_ROWS_MS = 120;

/** An opened file. Its first rows show while the rest is indexed, and it follows a file that grows. */
export class FileSession extends Session {
  declare readonly recording: OpenedRecording;
  private indexing = true;

  async load(): Promise<void> {
    const ticker = setInterval(() => this.changed('workspace'), PROGRESS_EVERY_MS);
    await this.recording.load(FIRST_ROWS_MS);
    clearInterval(ticker);
    this.indexing = false;
    if (filesInUse().get(this.recording.path) !== 'writing') this.outline = outlineOf(this.recording);
    this.changedAll();
    let notices = this.recording.notices.join();
    this.recording.follow(() => {
      if (notices !== (notices = this.recording.notices.join())) this.changed('workspace');
    });
  }

  override summary(): SessionSummary {
    return { ...super.summary(), indexed: this.indexing ? this.recording.progress : undefined };
  }

  override close(): Promise<void> {
    this.findings.stop();
    return this.recording.close();
  }
}
