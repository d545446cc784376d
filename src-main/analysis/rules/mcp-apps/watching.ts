// What the rules on MCP Apps look at.
import { asString, dig } from '@shared/json/values';
import { LISTS } from '@shared/lists';
import { viewUriOf } from '@shared/mcp-apps/definitions';
import { type ViewResource, viewResourceIn } from '../../../recording/flows/view-resource';
import { eachPage, type Item, itemsOf } from '../checks/lists';
import type { ConnectionTracker } from '../connection-tracker';
import type { ObservedMessage } from '../observed';
import type { Hooks } from '../rule';

export const appsPage = (section: string): string =>
  `https://github.com/modelcontextprotocol/ext-apps/blob/main/specification/2026-01-26/apps.mdx#${section}`;

export function eachToolWithMeta(check: (item: Item) => void): Hooks {
  return eachPage((page) => {
    if (page.list !== LISTS.tools) return;
    for (const item of itemsOf(page)) if (item.item._meta !== undefined) check(item);
  });
}

export interface ViewRead {
  seen: ObservedMessage;
  uri: string;
  /** The first tool that names it. */
  tool?: string;
  /** Undefined for an error, or a result with no HTML. */
  resource?: ViewResource;
}

/** Responses to `resources/read` for a URI that a listed tool names as its view. */
export function eachViewRead(tracker: ConnectionTracker, check: (read: ViewRead) => void): Hooks {
  return {
    response(seen) {
      if (seen.method !== 'resources/read' || seen.from !== 'server') return;
      const uri = asString(dig(seen.call?.params, 'uri'));
      const { result } = seen.message.value;
      if (uri === undefined || (dig(result, 'resultType') ?? 'complete') !== 'complete') return;
      for (const [name, tool] of tracker.tools)
        if (viewUriOf(tool) === uri)
          return check({
            seen,
            uri,
            tool: asString(name),
            resource: viewResourceIn(tracker.recording, uri, result),
          });
    },
  };
}
