// Which tools and arguments the recordings of a run have used.
import { asObject, asString, dig } from '@shared/json/values';
import type { TestCoverage } from '@shared/test-results';
import { latestFlows } from '../../recording/flows/flows';
import { keyOf } from '../../recording/flows/list-view';
import { listings } from '../../recording/flows/listing';
import { connectionState } from '../../recording/flows/peer';
import type { Recording } from '../../recording/store/recording';

/** Arguments by tool. */
type Arguments = Map<string, Set<string>>;

function note(all: Arguments, tool: string, holder: unknown): void {
  const names = all.get(tool) ?? new Set();
  all.set(tool, names);
  for (const name of Object.keys(asObject(holder))) names.add(name);
}

export class ToolUse {
  /** By the name that a server gives itself, since files may start one server in different ways. */
  private readonly servers = new Map<string, { listed?: Arguments; sent: Arguments }>();

  add(recording: Recording): void {
    const { peer } = connectionState(recording);
    if (!peer) return;
    const name = asString(peer.serverInfo?.name) ?? recording.header.server.name;
    const server = this.servers.get(name) ?? { listed: undefined, sent: new Map() };
    this.servers.set(name, server);
    if (!peer.capabilities.tools) server.listed ??= new Map();
    for (const { items, finished, problem } of listings(recording, 'tools')) {
      if (!finished || problem) continue;
      server.listed ??= new Map();
      for (const item of items)
        note(server.listed, keyOf(item, 'tools'), dig(item.value, 'inputSchema', 'properties'));
    }
    for (const flow of latestFlows(recording, 'tools/call'))
      note(server.sent, flow.name, dig(flow.request.message.value, 'params', 'arguments'));
  }

  coverage(): TestCoverage {
    const servers = [...this.servers.values()];
    const tools = servers.flatMap(({ listed = new Map<string, Set<string>>(), sent }) =>
      [...listed].map(([tool, names]) => ({ tool, names, sent: sent.get(tool) })),
    );
    const isKnown = servers.length > 0 && servers.every(({ listed }) => listed);
    return {
      tools: isKnown ? tools.length : null,
      untested: isKnown ? tools.filter(({ sent }) => !sent).map(({ tool }) => tool) : null,
      unsentArguments: tools.flatMap(({ tool, names, sent }) => {
        const unsent = [...names].filter((name) => sent && !sent.has(name));
        return unsent.length > 0 ? { tool, arguments: unsent } : [];
      }),
      unlisted: servers.flatMap(({ listed, sent }) =>
        [...sent.keys()].filter((tool) => listed && !listed.has(tool)),
      ),
    };
  }
}
