import { listedTool } from '../../src-main/analysis/hosts/input';
import { predict } from '../../src-main/analysis/hosts/predict';
import { PROFILES } from '../../src-main/analysis/hosts/profile-list';

export const toolWith = (name: string, properties = {}, root = {}, more = {}) => ({
  name,
  description: `Does ${name}.`,
  inputSchema: { type: 'object', properties, ...root },
  ...more,
});

/** Each host's report by its id, for a server named `srv`. The result is the first tool's. */
export async function predicted(tools, result?: object, ids = PROFILES.map(({ id }) => id)) {
  const text = JSON.stringify(result);
  const hosts = await predict(
    {
      serverName: 'srv',
      protocolVersion: '2025-11-25',
      tools: tools.map((tool) => listedTool(JSON.stringify(tool))),
      results: result ? [{ seq: 1, tool: tools[0].name, value: JSON.parse(text), text }] : [],
    },
    PROFILES.filter(({ id }) => ids.includes(id)),
  );
  return Object.fromEntries(hosts.map((host) => [host.id, host]));
}
