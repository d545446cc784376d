// HTTP Archive 1.2: one entry for each HTTP request.
import { type HeaderList, headerValue, type HttpRequestEntry, type WireRecord } from '@shared/records';
import { version } from '../../../package.json';
import { bytesOf, payloadOf, textOf } from '../../recording/store/payload';
import type { Recording } from '../../recording/store/recording';
import { summaries } from '../../recording/store/summaries';
import { ExportError } from './export-error';
import { batchesOf, type Source } from './source';

const UNKNOWN = -1;

export function hasHttp(recording: Recording): boolean {
  return !summaries(recording, { kinds: ['httpRequest'], before: Infinity }).next().done;
}

export function har(source: Source): AsyncIterable<string> {
  if (!hasHttp(source.recording))
    throw new ExportError(
      'HAR is for HTTP traffic, and this recording has none. Export it as wirelens or otlp.',
    );
  return write(source);
}

async function* write(source: Source): AsyncGenerator<string> {
  const exchanges = new Map<number, number[]>();
  /** By a request's frame, the record of what the server got in its place. */
  const edits = new Map<number, number>();
  for await (const batch of batchesOf(source))
    for (const { seq } of batch) {
      const record = source.read(seq);
      if (record?.type === 'http-request') exchanges.set(seq, []);
      if (record?.type === 'intercept' && record.to === 'server') edits.set(record.frame, seq);
      if (record && 'http' in record) exchanges.get(record.http ?? 0)?.push(seq);
    }
  yield `{"log":{"version":"1.2","creator":${JSON.stringify({ name: 'Wirelens', version })},"entries":[`;
  let separator = '\n';
  for (const [seq, following] of exchanges) {
    const request = source.read(seq) as WireRecord<HttpRequestEntry>;
    const received = following.flatMap((each) => source.read(each) ?? []);
    const frame = source.read(edits.get(request.frame ?? 0) ?? request.frame ?? 0);
    const sent = frame?.type === 'frame' || frame?.type === 'intercept' ? textOf(frame) : request.body;
    yield separator + JSON.stringify(entryOf(source, request, sent, received));
    separator = ',\n';
  }
  yield '\n]}}\n';
}

const named = (pairs: Iterable<[string, string]>): object[] =>
  [...pairs].map(([name, value]) => ({ name, value }));
const mimeTypeOf = (headers: HeaderList): string => headerValue(headers, 'content-type') ?? 'x-unknown';
const rounded = (milliseconds: number): number => Math.max(0, Math.round(milliseconds * 100) / 100);

function entryOf(
  source: Source,
  request: WireRecord<HttpRequestEntry>,
  sent: string | undefined,
  received: WireRecord[],
): object {
  const response = received.find((record) => record.type === 'http-response');
  const end = received.findLast((record) => record.type === 'http-end');
  const headers = response?.headers ?? [];
  const body = Buffer.concat(received.map((record) => bodyPart(record, mimeTypeOf(headers))));
  const { text, base64 } = payloadOf(body);
  const lastT = received.at(-1)?.t ?? request.t;
  const wait = rounded((response?.t ?? lastT) - request.t);
  const receive = rounded(lastT - (response?.t ?? lastT));
  const clipped = received.some((record) => 'fullSize' in record);
  const common = { httpVersion: 'HTTP/1.1', cookies: [], headersSize: UNKNOWN };
  return {
    startedDateTime: new Date(Date.parse(source.header.started) + request.t).toISOString(),
    time: rounded(wait + receive),
    request: {
      method: request.method,
      url: request.url,
      ...common,
      headers: named(request.headers),
      queryString: named(URL.canParse(request.url) ? new URL(request.url).searchParams : []),
      postData: sent === undefined ? undefined : { mimeType: mimeTypeOf(request.headers), text: sent },
      bodySize: Buffer.byteLength(sent ?? ''),
    },
    response: {
      // As browsers do, 0 for a request that got no response.
      status: response?.status ?? 0,
      statusText: response?.statusText ?? '',
      ...common,
      headers: named(headers),
      content: {
        size: body.length,
        mimeType: mimeTypeOf(headers),
        text: text ?? base64,
        encoding: base64 && 'base64',
        comment: clipped ? 'Only the start of this body was kept.' : undefined,
      },
      redirectURL: headerValue(headers, 'location') ?? '',
      bodySize: UNKNOWN,
    },
    cache: {},
    timings: { send: 0, wait, receive },
    comment: end?.by === 'error' ? end.message : undefined,
  };
}

/** A recording keeps a stream's events and not its bytes, so the stream is written out afresh. */
function bodyPart(record: WireRecord, mimeType: string): Buffer {
  if (record.type === 'http-body') return bytesOf(record);
  if (record.type === 'frame')
    return record.sse || /^text\/event-stream/i.test(mimeType)
      ? eventOf(record.sse ?? {}, textOf(record))
      : bytesOf(record);
  if (record.type !== 'sse') return Buffer.alloc(0);
  if (record.kind === 'event') return eventOf(record, textOf(record));
  const prefix = record.kind === 'comment' ? ': ' : record.kind === 'retry' ? 'retry: ' : '';
  return Buffer.from(`${prefix}${textOf(record)}\n\n`);
}

function eventOf({ event, id }: { event?: string; id?: string }, data: string): Buffer {
  const lines = [
    ...(event === undefined ? [] : [`event: ${event}`]),
    ...(id === undefined ? [] : [`id: ${id}`]),
    ...data.split('\n').map((line) => `data: ${line}`),
  ];
  return Buffer.from(`${lines.join('\n')}\n\n`);
}
