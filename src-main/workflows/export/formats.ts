import type { ExportFormat } from '@shared/api/export';
import { har } from './har';
import { otlp } from './otlp';
import type { Report, ReportOptions } from './report/report';
import { recordingLines, type Source } from './source';
import type { Attributes } from './spans';

/** A report needs `findings`. */
type WriteOptions = Partial<ReportOptions> & { resource?: Attributes };

interface Format {
  extension: string;
  write(source: Source, options: WriteOptions): AsyncIterable<string>;
}

/** Reports are loaded late, since the window starts with this list. */
function report(load: () => Promise<(report: Report) => string>): Format['write'] {
  return async function* (source, { findings, ...options }) {
    if (!findings) throw new Error('A report needs the recording’s findings.');
    const { withReport } = await import('./report/report');
    yield await withReport(source, { findings, ...options }, await load());
  };
}

export const FORMATS: Record<ExportFormat, Format> = {
  wirelens: { extension: '.wirelens', write: recordingLines },
  md: { extension: '.md', write: report(async () => (await import('./report/markdown')).markdownReport) },
  html: { extension: '.html', write: report(async () => (await import('./report/html')).htmlReport) },
  har: { extension: '.har', write: har },
  otlp: { extension: '.otlp.json', write: (source, { resource }) => otlp(source, resource) },
};
