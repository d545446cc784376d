import type { HostReport } from '@shared/host-report';
import { totalTokens } from '@shared/tokens';
import { countTokens } from '../tokens/count';

/** Fills in every `tokens`. A client has no model, so it has none. */
export async function withTokens(hosts: HostReport[]): Promise<HostReport[]> {
  const counted = hosts.filter(({ kind }) => kind !== 'client');
  const groups = counted.flatMap(({ instructions, tools, results }) => [
    [instructions ?? ''],
    ...tools.map(({ seen }) => (seen ? [seen.name, seen.description, seen.inputSchema] : [])),
    ...results.map(({ seen }) => [seen ?? '']),
  ]);
  const counts = (await countTokens(groups)).values();
  const next = (): number | null => counts.next().value ?? null;
  return hosts.map((host) => {
    if (!counted.includes(host)) return host;
    const instructions = next();
    const tools = host.tools.map((tool) => ({ ...tool, tokens: next() }));
    const results = host.results.map((result) => ({ ...result, tokens: next() }));
    const tokens = totalTokens([instructions, ...tools.map((tool) => tool.tokens)]);
    return { ...host, tokens, tools, results };
  });
}
