// Spans as OTLP's JSON encoding has them.
import { version } from '../../../package.json';
import type { Source } from './source';
import { type Attributes, type Span, spansOf } from './spans';

const SPAN_KINDS = { internal: 1, server: 2, client: 3 };
const STATUS_ERROR = 2;

function keyValues(attributes: Attributes): object[] {
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined
      ? []
      : { key, value: typeof value === 'number' ? { intValue: String(value) } : { stringValue: value } },
  );
}

/** Each span as JSON text, in batches. */
export async function* encodedSpans(source: Source): AsyncGenerator<string[]> {
  const started = BigInt(Date.parse(source.header.started)) * 1_000_000n;
  const nanoseconds = (t: number): string => String(started + BigInt(Math.round(t * 1000)) * 1000n);
  const encode = ({ kind, start, end, attributes, failure, ...rest }: Span): string =>
    JSON.stringify({
      ...rest,
      kind: SPAN_KINDS[kind],
      startTimeUnixNano: nanoseconds(start),
      endTimeUnixNano: nanoseconds(Math.max(start, end)),
      attributes: keyValues(attributes),
      status: failure === undefined ? {} : { code: STATUS_ERROR, message: failure },
    });
  for await (const spans of spansOf(source)) if (spans.length > 0) yield spans.map(encode);
}

/** The text of an export request before its spans, and after them. */
export function envelope({ header }: Source, resource: Attributes = {}): [before: string, after: string] {
  const attributes = keyValues({ 'service.name': header.server.name, ...resource });
  const scope = JSON.stringify({ name: 'wirelens', version });
  return [
    `{"resourceSpans":[{"resource":${JSON.stringify({ attributes })},"scopeSpans":[{"scope":${scope},"spans":[`,
    ']}]}]}',
  ];
}

/** One line, which is what both a JSON reader and the Collector's file receiver take. */
export async function* otlp(source: Source, resource?: Attributes): AsyncGenerator<string> {
  const [before, after] = envelope(source, resource);
  let separator = before;
  for await (const spans of encodedSpans(source)) {
    yield separator + spans.join(',');
    separator = ',';
  }
  yield `${after}\n`;
}
