// Codex puts a server's tools in a namespace. A name is given here as `NAMESPACE__NAME`.
import { createHash } from 'node:crypto';
import { pushTo } from '@shared/push-to';
import { type Draft, type Losses, sentTools, type ToolDraft } from '../profile';

const MOST_CHARACTERS = 128;
const HASH_CHARACTERS = 12;

const plain = (name: string): string => name.replaceAll(/\W/gu, '_') || '_';

export const codexNamespace = (serverName: string): string => plain(serverName).replace(/^(mcp__)?/, 'mcp__');

/** Its configuration refuses other characters. */
export const codexServerName = (name: string): string => name.replaceAll(/[^\w-]/gu, '_');

export function nameTools(draft: Draft, losses: Losses): void {
  const serverName = codexServerName(draft.serverName);
  const byName = new Map<string, ToolDraft[]>();
  for (const tool of sentTools(draft))
    pushTo(byName, `${codexNamespace(serverName)}__${plain(tool.name)}`, tool);
  for (const [name, tools] of byName)
    for (const tool of tools) {
      const other = tools.find((each) => each !== tool);
      tool.name = name;
      if (!other && name.length <= MOST_CHARACTERS) continue;
      const identity = [serverName, serverName, '', tool.listed.name, tool.listed.name].join('\0');
      const hash = `_${createHash('sha1').update(identity).digest('hex').slice(0, HASH_CHARACTERS)}`;
      tool.name = name.slice(0, MOST_CHARACTERS - hash.length) + hash;
      losses.alter(tool, {
        rule: other ? 'name-hashed' : 'name-cut',
        path: ['name'],
        message: other
          ? `It and ${JSON.stringify(other.listed.name)} become the same name, so only a hash tells them apart.`
          : `The name has ${name.length} characters with its prefix, and is cut to ${MOST_CHARACTERS} with a hash.`,
        fix: other
          ? 'Give them names that differ in a letter or a digit.'
          : `Shorten it by ${name.length - MOST_CHARACTERS} or more.`,
      });
    }
}
