import type { ExportFormat } from '@shared/api/export';
import { TEST_FILE_EXTENSION } from '@shared/test-results';
import { har } from './export/har';
import { otlp } from './export/otlp';
import type { RedactionRules } from './export/redaction';
import type { Report, ReportOptions } from './export/report/report';
import { recordingLines, type Source } from './export/source';
import type { Attributes } from './export/spans';

/** A report needs `findings`. A test never holds a secret, and finds them itself by `rules`. */
type WriteOptions = Partial<ReportOptions> & {
  resource?: Attributes;
  rules?: Partial<RedactionRules>;
  file?: string;
};

interface Format {
  extension: string;
  write(source: Source, options: WriteOptions): AsyncIterable<string>;
}

/** Reports are loaded late, since the window starts with this list. */
function report(load: () => Promise<(report: Report) => string>): Format['write'] {
  return async function* (source, { findings, ...options }) {
    if (!findings) throw new Error('A report needs the recording’s findings.');
    const { withReport } = await import('./export/report/report');
    yield await withReport(source, { findings, ...options }, await load());
  };
}

async function* test({ recording }: Source, { rules, file }: WriteOptions): AsyncGenerator<string> {
  const [{ makeTest }, { testFileText }] = await Promise.all([
    import('./test/making/make-test'),
    import('./test/making/write'),
  ]);
  yield testFileText(await makeTest(recording, rules), file);
}

export const FORMATS: Record<ExportFormat, Format> = {
  wirelens: { extension: '.wirelens', write: recordingLines },
  md: {
    extension: '.md',
    write: report(async () => (await import('./export/report/markdown')).markdownReport),
  },
  html: { extension: '.html', write: report(async () => (await import('./export/report/html')).htmlReport) },
  har: { extension: '.har', write: har },
  otlp: { extension: '.otlp.json', write: (source, { resource }) => otlp(source, resource) },
  test: { extension: TEST_FILE_EXTENSION, write: test },
};
