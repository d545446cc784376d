// The probes that go out on the check's own connection, in their order. Each is harmless to a correct server.
import { declares, LISTS } from '@shared/lists';
import type { ProbeName } from '@shared/records';
import { META } from '@shared/protocol-versions';
import { PROBE } from '../../analysis/rules/checks/probe-requests';
import type { Conversation } from '../../connect/client/conversation';
import type { HeaderOverrides } from '../../connect/client/message-sender';
import type { SentFrame } from '../../connect/client/sent-frame';

interface RequestProbe {
  rule: string;
  title: string;
  /** Why it does not apply, where that is worth a line in the report. */
  skipped?: string | false;
  /** `step` is for the log. */
  requests: { name: ProbeName; step: string; send(): SentFrame }[];
}

/** A request that changes nothing. Discovery comes last, since a server may respond to it whatever the version. */
export function harmlessMethod({ peer, sender }: Conversation): string {
  const list = Object.values(LISTS).find((each) => declares(peer?.capabilities, each));
  return sender.modern ? (list?.method ?? 'server/discover') : 'ping';
}

/** Leaves out those that the protocol version or the server's capabilities have no use for. */
export function requestProbes(conversation: Conversation): RequestProbe[] {
  const { sender, peer } = conversation;
  const { modern, protocolVersion = '', channel } = sender;
  const method = harmlessMethod(conversation);
  const withHeaders = (
    name: ProbeName,
    step: string,
    headers: HeaderOverrides,
  ): RequestProbe['requests'][number] => ({
    name,
    step,
    send: () => sender.sendText(sender.compose(method), headers),
  });
  const probes: (RequestProbe | false)[] = [
    !modern && {
      rule: 'ping-failed',
      title: 'Responds to ping',
      requests: [{ name: 'ping', step: 'Sending a ping', send: () => sender.request('ping') }],
    },
    {
      rule: 'origin-not-checked',
      title: 'Refuses a foreign Origin',
      skipped: channel.kind !== 'http' && channel.kind !== 'sse' && 'only for HTTP',
      requests: [withHeaders('origin', 'Sending a request with a foreign Origin', { Origin: PROBE.origin })],
    },
    channel.kind === 'http' &&
      protocolVersion >= '2025-06-18' && {
        rule: 'wrong-header-accepted',
        title: 'Refuses a wrong MCP header',
        requests: [
          withHeaders('wrong-version-header', 'Sending a wrong MCP-Protocol-Version', {
            'MCP-Protocol-Version': PROBE.version,
          }),
          ...(modern
            ? [
                withHeaders('wrong-method-header', 'Sending a wrong Mcp-Method', {
                  'Mcp-Method': PROBE.method,
                }),
                withHeaders('missing-method-header', 'Leaving out Mcp-Method', { 'Mcp-Method': null }),
              ]
            : []),
        ],
      },
    modern && {
      rule: 'missing-meta-accepted',
      title: 'Refuses an incomplete _meta',
      requests: [
        {
          name: 'missing-meta',
          step: 'Leaving out the client’s capabilities',
          send: () => sender.request(method, { _meta: { [META.clientCapabilities]: undefined } }),
        },
      ],
    },
    Boolean(peer?.capabilities.resources) && {
      rule: 'unknown-resource-accepted',
      title: 'Refuses an unknown resource',
      requests: [
        {
          name: 'unknown-resource',
          step: 'Reading a resource that does not exist',
          send: () => sender.request('resources/read', { uri: PROBE.resource }),
        },
      ],
    },
    protocolVersion === '2025-03-26' && {
      rule: 'batch-refused',
      title: 'Accepts a batch',
      requests: [
        {
          name: 'batch',
          step: 'Sending a batch',
          send: () => sender.sendText(`[${sender.compose('ping')}]`),
        },
      ],
    },
    {
      rule: 'unknown-method-accepted',
      title: 'Refuses an unknown method',
      requests: [
        {
          name: 'unknown-method',
          step: 'Asking for a method that does not exist',
          send: () => sender.request(PROBE.method),
        },
      ],
    },
  ];
  return probes.filter((probe) => probe !== false);
}
