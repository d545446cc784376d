import type { ExportFormat } from '@shared/api/export';
import { annotationLine } from '../../recording/store/annotations';
import { har } from './har';
import { otlp } from './otlp';
import { batchesOf, type Source } from './source';
import type { Attributes } from './spans';

interface Format {
  extension: string;
  write(source: Source, resource?: Attributes): AsyncIterable<string>;
}

/** Every readable record, and the annotations as they stand now. */
async function* wirelens(source: Source): AsyncGenerator<string> {
  yield `${JSON.stringify(source.header)}\n`;
  for await (const batch of batchesOf(source))
    yield batch
      .flatMap(({ seq }) => source.read(seq) ?? [])
      .map((record) => `${JSON.stringify(record)}\n`)
      .join('');
  for (const annotation of source.annotations) yield `${annotationLine(annotation)}\n`;
}

export const FORMATS: Record<ExportFormat, Format> = {
  wirelens: { extension: '.wirelens', write: wirelens },
  har: { extension: '.har', write: har },
  otlp: { extension: '.otlp.json', write: otlp },
};
