// What tools and resources say about their views, by the MCP Apps extension.
import { asString, dig } from '../json/values';

export const APPS_EXTENSION = 'io.modelcontextprotocol/ui';
export const VIEW_MIME_TYPE = 'text/html;profile=mcp-app';
/** The deprecated spelling of `ui.resourceUri`, which hosts still read. */
export const FLAT_URI_KEY = 'ui/resourceUri';

export const CALLERS = ['model', 'app'] as const;
type Caller = (typeof CALLERS)[number];

export function viewUriOf(tool: unknown): string | undefined {
  return asString(dig(tool, '_meta', 'ui', 'resourceUri') ?? dig(tool, '_meta', FLAT_URI_KEY));
}

export function callersOf(tool: unknown): Caller[] {
  const visibility = dig(tool, '_meta', 'ui', 'visibility');
  return CALLERS.filter((caller) => !Array.isArray(visibility) || visibility.includes(caller));
}

/** Such as "app only". Undefined for a tool that everyone may call. */
export function callersMarkOf(tool: unknown): string | undefined {
  const [first, second] = callersOf(tool);
  if (second) return undefined;
  return first ? `${first} only` : 'no caller';
}

export function declaresApps(clientCapabilities: unknown): boolean {
  return dig(clientCapabilities, 'extensions', APPS_EXTENSION) !== undefined;
}

export const DISPLAY_MODES = ['inline', 'fullscreen', 'pip'] as const;
export type DisplayMode = (typeof DISPLAY_MODES)[number];
