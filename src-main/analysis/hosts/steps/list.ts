import { formatCount } from '@shared/format';
import type { Evidence } from '@shared/host-report';
import { dig } from '@shared/json/values';
import { sentTools, type Step, type ToolDraft } from '../profile';
import { dropsTool, eachTool } from './step';

export const readsFirstPageOnly = (evidence: Evidence): Step =>
  dropsTool(evidence, 'list', ({ listed: { page } }) =>
    page === 0
      ? undefined
      : {
          rule: 'later-page',
          message: `It is on page ${page + 1} of tools/list, and only the first page is requested.`,
          fix: 'Return every tool in one page.',
        },
  );

/** `excess` says what goes when there are more than `most`: the later tools, or all of them. */
export function limitsToolCount(evidence: Evidence, most: number, excess: 'later' | 'all'): Step {
  return {
    aspects: ['list'],
    evidence,
    apply(draft, losses) {
      const tools = sentTools(draft);
      if (tools.length <= most) return;
      const problem = {
        rule: 'too-many-tools',
        message: `There are ${formatCount(tools.length)} tools, and the limit is ${formatCount(most)}.`,
        fix: 'Merge related tools, or let the user choose which groups of tools the server lists.',
      };
      for (const part of excess === 'all' ? [draft] : tools.slice(most)) losses.reject(part, problem);
    },
  };
}

/** MCP Apps: its visibility leaves out `model`. */
export function isForAppsOnly({ listed }: ToolDraft): boolean {
  const visibility = dig(listed.value, '_meta', 'ui', 'visibility');
  return Array.isArray(visibility) && !visibility.includes('model');
}

/** The server asked for it, so this is no loss. */
export const hidesAppTools = (evidence: Evidence): Step =>
  eachTool(evidence, 'list', (tool) => {
    tool.sent = !isForAppsOnly(tool);
  });
