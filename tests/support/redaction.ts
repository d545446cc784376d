import { OpenedRecording } from '../../src-main/recording/store/opened-recording';
import { previewRedaction, redacted } from '../../src-main/workflows/export/redaction';
import { sourceOf } from '../../src-main/workflows/export/source';
import { frame, writeRecording } from './log-samples';

export async function redact(entries, { known = [], patterns = [], keepLabel = '' }: any = {}) {
  const recording = await OpenedRecording.read(writeRecording(entries));
  try {
    const preview = await previewRedaction(sourceOf(recording), { known, patterns });
    const keep = preview.masked.filter(({ label }) => label === keepLabel).map(({ id }) => id);
    const source = await redacted(sourceOf(recording), { known, patterns, keep });
    const records: any[] = entries.map((_, at) => source.read(at + 1));
    return { preview, records, texts: records.map(({ text }) => text) };
  } finally {
    await recording.close();
  }
}

export const masked = async (text: string, rules?: object) =>
  (await redact([frame('server', text)], rules)).texts[0];
