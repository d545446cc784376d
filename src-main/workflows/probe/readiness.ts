// What a legacy server relies on that 2026-07-28 has removed.
import type { ReadinessItem } from '@shared/api/findings';
import { dig } from '@shared/json/values';
import { headerValue, type WireRecord } from '@shared/records';
import { isModern } from '@shared/protocol-versions';
import { REPLACEMENTS } from '../../analysis/rules/checks/modern';
import { type RecordSummary, summaries, summaryAt } from '../../recording/store/summaries';
import type { Recording } from '../../recording/store/recording';
import { connectionState } from '../../recording/flows/peer';

/** Sessions and event ids show in the first exchanges, or not at all. */
const RECORDS_READ = 100;

/** Empty if the recording shows no handshake. */
export function readinessOf(recording: Recording): ReadinessItem[] {
  const { peer, transport } = connectionState(recording);
  if (!peer || isModern(peer.protocolVersion)) return [];
  const early = [...summaries(recording, { after: peer.seq - 11, before: peer.seq - 10 + RECORDS_READ })]
    .filter(({ seq, size }) => transport !== 'stdio' && size < 1e6 && seq <= (recording.horizon ?? Infinity))
    .flatMap(({ seq }) => recording.read(seq) ?? []);
  const seqOf = (test: (record: WireRecord) => unknown): number | undefined => early.find(test)?.seq;
  let ping: RecordSummary | undefined;
  let asked: RecordSummary | undefined;
  for (const request of summaries(recording, { kinds: ['request'] })) {
    // A check's own ping is a probe, and nothing that the server relies on.
    if (recording.header.source === 'check' && request.from === 'client') continue;
    if (request.method === 'ping') ping ??= request;
    else if (request.from === 'server') asked ??= request;
  }
  const declares = (...path: string[]): number | undefined =>
    dig(peer.capabilities, ...path) ? peer.seq : undefined;
  const announcing = ['tools', 'prompts', 'resources'].filter((list) => declares(list, 'listChanged'));

  const overHttp = [
    item(
      'Mcp-Session-Id',
      REPLACEMENTS.session,
      seqOf((record) => record.type === 'http-response' && headerValue(record.headers, 'mcp-session-id')),
      'The server gives out session ids.',
      'It gives out no session id.',
    ),
    item(
      'Resumption',
      REPLACEMENTS.resumption,
      seqOf((record) => (record.type === 'sse' && record.id) || (record.type === 'frame' && record.sse?.id)),
      'Its events have ids, for Last-Event-ID.',
      'Its events have no ids.',
    ),
    item(
      'The GET stream',
      transport === 'sse'
        ? `Serve Streamable HTTP in place of HTTP+SSE. ${REPLACEMENTS.listen}`
        : REPLACEMENTS.listen,
      seqOf(
        (record) =>
          record.type === 'http-request' &&
          record.method === 'GET' &&
          !record.oauth &&
          // A server may hold back the headers of a stream until it has something to say.
          (summaryAt(recording, record.seq)?.status ?? 0) <= 200,
      ),
      'It keeps a GET request open as a stream.',
      'It served no stream on GET.',
    ),
  ];
  return [
    item(
      'The initialize handshake',
      REPLACEMENTS.handshake,
      peer.seq,
      `It opened with initialize, in ${peer.protocolVersion}.`,
      '',
    ),
    ...(transport === 'http' || transport === 'sse' ? overHttp : []),
    item(
      'Change notices that nobody asked for',
      REPLACEMENTS.listen,
      announcing.length > 0 ? peer.seq : undefined,
      `It declares listChanged for ${announcing.join(', ')}.`,
      'It declares no listChanged.',
    ),
    item(
      'resources/subscribe',
      REPLACEMENTS.subscribe,
      declares('resources', 'subscribe'),
      'It declares resources.subscribe.',
      'It does not declare it.',
    ),
    item(
      'logging/setLevel',
      REPLACEMENTS.setLevel,
      declares('logging'),
      'It declares logging.',
      'It does not declare logging.',
    ),
    ping === undefined
      ? {
          feature: 'ping',
          state: 'not-seen',
          evidence: 'Neither side sent one.',
          replacement: REPLACEMENTS.ping,
        }
      : item('ping', REPLACEMENTS.ping, ping.seq, `The ${ping.from} sent one.`, ''),
    asked === undefined
      ? {
          feature: 'Requests from the server',
          state: 'not-seen',
          evidence: 'None came. Most come only while a tool runs.',
          replacement: REPLACEMENTS.serverRequests,
        }
      : item(
          'Requests from the server',
          REPLACEMENTS.serverRequests,
          asked.seq,
          `It sent ${asked.method}.`,
          '',
        ),
  ];
}

function item(
  feature: string,
  replacement: string,
  seq: number | undefined,
  relies: string,
  clear: string,
): ReadinessItem {
  return {
    feature,
    state: seq === undefined ? 'clear' : 'relies',
    evidence: seq === undefined ? clear : relies,
    replacement,
    seq,
  };
}
