import type { Flow } from '../recording/flows/flow';
import { flows } from '../recording/flows/flows';
import { publicFindings } from './findings';
import { type FlowTexts, PublicFlow, readTexts } from './flow';
import type * as Public from './public';
import { type CheckedRecording, openWithFindings } from './wiring';

/** Closes the files of recordings that were dropped without `close()`. */
const dropped = new FinalizationRegistry<CheckedRecording>(
  ({ recording }) => void recording.close().catch(() => {}),
);

export const openRecording: typeof Public.openRecording = async (path) => {
  const opened = await openWithFindings(path);
  await opened.recording.load();
  return new PublicRecording(opened);
};

class PublicRecording implements Public.Recording {
  readonly warnings: string[];
  readonly #opened: CheckedRecording;
  #finishing?: Promise<void>;
  #closing?: Promise<void>;

  constructor(opened: CheckedRecording) {
    this.#opened = opened;
    this.warnings = [...opened.recording.notices];
    dropped.register(this, opened, this);
  }

  flows(): Public.Flow[] {
    // Through this function each flow keeps the recording from being collected.
    const read = (flow: Flow): FlowTexts => {
      this.#checkOpen();
      return readTexts(flow);
    };
    this.#checkOpen();
    return Array.from(flows(this.#opened.recording), (flow) => new PublicFlow(flow, read));
  }

  async findings(): Promise<Public.Finding[]> {
    if (!this.#finishing) this.#checkOpen();
    await (this.#finishing ??= this.#opened.findings.finish());
    return publicFindings(this.#opened.findings);
  }

  close(): Promise<void> {
    dropped.unregister(this);
    const { recording, findings } = this.#opened;
    return (this.#closing ??= Promise.allSettled([this.#finishing]).then(() => {
      findings.stop();
      return recording.close();
    }));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #checkOpen(): void {
    if (this.#closing) throw new Error(`The recording ${this.#opened.recording.path} is closed.`);
  }
}
