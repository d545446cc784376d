import { WIRELENS_VERSION } from '@shared/identity';
import type { JsonObject } from '@shared/json/values';
import { type SandboxContents, VIEW_LIMITS } from '@shared/mcp-apps/sandbox';

const APPS_PROTOCOL_VERSION = '2026-01-26';
const CONTENT = { text: {}, image: {}, audio: {}, resource: {}, resourceLink: {}, structuredContent: {} };

/** The result of `ui/initialize`. */
export function initializeResult({ csp, permissions }: SandboxContents, context: JsonObject): JsonObject {
  return {
    protocolVersion: APPS_PROTOCOL_VERSION,
    hostInfo: { name: 'wirelens', version: WIRELENS_VERSION },
    hostCapabilities: {
      openLinks: {},
      downloadFile: {},
      serverTools: {},
      serverResources: {},
      logging: {},
      message: CONTENT,
      updateModelContext: CONTENT,
      viewState: { maxBytes: VIEW_LIMITS.stateBytes },
      sandbox: { csp, permissions: Object.fromEntries(permissions.map((key) => [key, {}])) },
    },
    hostContext: {
      timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      userAgent: `wirelens/${WIRELENS_VERSION}`,
      deviceCapabilities: { touch: false, hover: true },
      ...context,
    },
  };
}
