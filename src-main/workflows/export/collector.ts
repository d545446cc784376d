// Sends a recording's spans to an OpenTelemetry collector, over OTLP/HTTP.
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { clip, messageOf, plural } from '@shared/format';
import { asString, dig, tryParse } from '@shared/json/values';
import { maskUrl } from '@shared/masking';
import { basicAuthorization, mergeHeaders } from '../../connect/transports/network/request-headers';
import { Network } from '../../connect/transports/network/network';
import { ConnectionError } from '../../connect/transports/transport';
import { ExportError } from './export-error';
import { encodedSpans, envelope } from './otlp';
import type { Source } from './source';
import type { Attributes } from './spans';

export interface Collector {
  url: string;
  headers: Record<string, string>;
  resource?: Attributes;
}

/** The collector was reached, and said no. */
export class CollectorRefusal extends Error {}

const SPANS_PER_REQUEST = 1000;
const TIMEOUT_MS = 30_000;
/** The statuses after which OTLP asks for another try. */
const BUSY = new Set([429, 502, 503, 504]);
const TRIES = 3;

/** An address with no path gets the standard one. Throws an `ExportError`. */
function collectorUrl(address: string): URL {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new ExportError(
      `A collector has an http or https URL, such as http://localhost:4318, not "${maskUrl(address)}".`,
    );
  if (url.pathname === '/') url.pathname = '/v1/traces';
  return url;
}

/** Gives the number of spans. Throws a `ConnectionError` or a `CollectorRefusal`. */
export async function sendToCollector(source: Source, collector: Collector): Promise<number> {
  const url = collectorUrl(collector.url);
  const own = { 'content-type': 'application/json', authorization: basicAuthorization(url) };
  const headers = mergeHeaders(own, collector.headers);
  url.username = url.password = '';
  const [before, after] = envelope(source, collector.resource);
  const network = new Network({ url: url.href });
  let sent = 0;
  const sofar = (): string => (sent > 0 ? ` It had taken ${plural(sent, 'span')}.` : '');

  const post = async (body: string, tried = 1): Promise<{ status: number; responseText: string }> => {
    const route = await network.routeTo(url);
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await route.send({ method: 'POST', url, headers, body: Buffer.from(body), signal });
    const { statusCode: status = 0 } = response;
    const responseText = await text(response);
    if (!BUSY.has(status) || tried === TRIES) return { status, responseText };
    const seconds = Number(response.headers['retry-after'] ?? tried);
    await setTimeout(Math.min(seconds, 10) * 1000);
    return post(body, tried + 1);
  };
  const send = async (spans: string[]): Promise<void> => {
    const { status, responseText } = await post(before + spans.join(',') + after).catch((error: unknown) => {
      const cause = messageOf(error) || (asString(dig(error, 'code')) ?? 'no reason given');
      throw new ConnectionError({
        stage: 'tcp',
        message: `Cannot reach the collector at ${maskUrl(url.href)}: ${cause}.${sofar()}`,
        advice: 'OTLP over HTTP is usually on port 4318. Port 4317 is gRPC.',
      });
    });
    const refusal = refusalIn(status, responseText);
    if (refusal) throw new CollectorRefusal(`The collector at ${maskUrl(url.href)} ${refusal}${sofar()}`);
    sent += spans.length;
  };

  try {
    const waiting: string[] = [];
    for await (const spans of encodedSpans(source))
      for (const span of spans) if (waiting.push(span) === SPANS_PER_REQUEST) await send(waiting.splice(0));
    if (waiting.length > 0) await send(waiting);
    return sent;
  } finally {
    await network.close();
  }
}

function refusalIn(status: number, responseText: string): string | undefined {
  const parsed = tryParse(responseText);
  if (status >= 300)
    return `responded with ${status}: ${clip(asString(dig(parsed, 'message')) ?? responseText.trim(), 300) || 'no reason given'}.`;
  // Jaeger's and Grafana's web pages give 200 to any path.
  if (/^\s*</.test(responseText)) return 'responded with a web page, so it is no OTLP endpoint.';
  const rejected = Number(dig(parsed, 'partialSuccess', 'rejectedSpans') ?? 0);
  const reason = asString(dig(parsed, 'partialSuccess', 'errorMessage')) || 'no reason given';
  return rejected > 0 ? `rejected ${plural(rejected, 'span')}: ${clip(reason, 300)}.` : undefined;
}
