import { asArray, asString, dig } from '@shared/json/values';
import { decodeHeaderValue, headerAnnotations, mirroredHeaders } from '@shared/mcp-headers';
import { type HeaderList, headerValue } from '@shared/records';
import { isProtocolVersion } from '@shared/protocol-versions';
import { quote, type Rule, specPage } from '../rule';
import type { ConnectionTracker } from '../connection-tracker';
import type { ObservedRequest } from '../observed';

const STREAMABLE = specPage('basic/transports/streamable-http');

function sameValue(name: string, sent: string, wanted: string): boolean {
  const [one, other] = [decodeHeaderValue(sent), decodeHeaderValue(wanted)];
  return one === other || (name.startsWith('Mcp-Param-') && one !== '' && Number(one) === Number(other));
}

function modernProblems(
  { method, params }: ObservedRequest,
  headers: HeaderList,
  tracker: ConnectionTracker,
): [header: string, problem: string][] {
  const schema =
    method === 'tools/call' ? dig(tracker.tools.get(dig(params, 'name')), 'inputSchema') : undefined;
  const wanted = mirroredHeaders({ kind: 'request', method, value: { params }, path: [] }, '', schema);
  const wrong = Object.entries(wanted).flatMap(([name, value]): [string, string][] => {
    const sent = headerValue(headers, name);
    if (sent === undefined) return [[name, `${method} went out without the header ${name}: ${value}.`]];
    if (sameValue(name, sent, value)) return [];
    return [
      [name, `The header ${name} says ${quote(sent)}, but the body of ${method} calls for ${quote(value)}.`],
    ];
  });
  const needless = headerAnnotations(schema)
    .mirrored.map(({ header }) => `Mcp-Param-${header}`)
    .filter((name) => !(name in wanted) && headerValue(headers, name) !== undefined);
  return [
    ...wrong,
    ...needless.map((name): [string, string] => [
      name,
      `${method} has the header ${name}, but no argument for it.`,
    ]),
  ];
}

export const mirroredHeaderRules: Rule[] = [
  {
    id: 'header-mismatch',
    severity: 'error',
    title: 'An HTTP header that does not match the message',
    why: 'Gateways route by these headers, so a server must refuse a request whose headers are missing or differ from its body (-32020).',
    fix: 'Send MCP-Protocol-Version. From 2026-07-28, also send Mcp-Method, Mcp-Name, and an Mcp-Param header for each argument marked x-mcp-header.',
    spec: STREAMABLE,
    watch: (report, tracker) => ({
      event(record, _slot, exchange) {
        const call = exchange?.sent?.call;
        if (record.type !== 'http-request' || tracker.transport !== 'http' || call?.state !== 'open') return;
        if (call.claim) {
          for (const [key, problem] of modernProblems(call, record.headers, tracker))
            report(call, problem, { key });
          return;
        }
        // The header came with 2025-06-18.
        const { protocolVersion, method } = call;
        if (
          method === 'initialize' ||
          tracker.crowded ||
          !isProtocolVersion(protocolVersion) ||
          protocolVersion < '2025-06-18'
        )
          return;
        const sent = headerValue(record.headers, 'mcp-protocol-version');
        if (sent === undefined)
          report(call, `${method} went out without the header MCP-Protocol-Version: ${protocolVersion}.`, {
            key: '',
          });
        else if (sent !== protocolVersion)
          report(
            call,
            `The header MCP-Protocol-Version says ${quote(sent)}, but the two sides settled on ${protocolVersion}.`,
            { severity: 'warning' },
          );
      },
    }),
  },
  {
    id: 'invalid-header-annotation',
    severity: 'error',
    title: 'An invalid x-mcp-header',
    why: 'A client on HTTP has to leave such a tool out of its list.',
    fix: 'Give a unique, valid header name, on a string, integer or boolean property that is reached through "properties" alone.',
    spec: STREAMABLE,
    watch: (report) => ({
      response(seen) {
        if (!seen.modern || seen.method !== 'tools/list' || !seen.parsed.json?.includes('x-mcp-header'))
          return;
        asArray(dig(seen.message.value.result, 'tools')).forEach((definition, position) => {
          const { invalid } = headerAnnotations(dig(definition, 'inputSchema'));
          const tool = asString(dig(definition, 'name'));
          if (invalid)
            report(seen, `In the inputSchema of ${quote(tool)}, ${invalid.reason}`, {
              path: ['result', 'tools', position, 'inputSchema', ...invalid.path],
              tool,
            });
        });
      },
    }),
  },
];
