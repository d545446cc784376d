// What Wirelens says of itself.
import { version } from '../package.json';
import { asObject, type JsonObject } from './json/values';
import { APPS_EXTENSION, VIEW_MIME_TYPE } from './mcp-apps/definitions';
import { isModern, META, TASKS_EXTENSION } from './protocol-versions';
import type { ServerConfig } from './server-config';

export const WIRELENS_VERSION: string = version;

export function clientInfo(server: ServerConfig): JsonObject {
  return { name: server.clientName || 'wirelens', version: WIRELENS_VERSION };
}

/** Everything that the protocol version lets a client offer, unless the user declared otherwise. */
export function clientCapabilities(
  server: ServerConfig,
  protocolVersion: string,
  offersApps = false,
): JsonObject {
  const capabilities = server.capabilities ?? defaultCapabilities(protocolVersion);
  const withApps = server.apps ?? (offersApps && !server.capabilities);
  if (!server.extensions && !withApps) return capabilities;
  const apps = withApps && { [APPS_EXTENSION]: { mimeTypes: [VIEW_MIME_TYPE] } };
  return {
    ...capabilities,
    extensions: { ...asObject(capabilities.extensions), ...apps, ...server.extensions },
  };
}

function defaultCapabilities(protocolVersion: string): JsonObject {
  const inputs = { sampling: { tools: {} }, elicitation: { form: {}, url: {} } };
  if (isModern(protocolVersion)) return { roots: {}, ...inputs, extensions: { [TASKS_EXTENSION]: {} } };
  const roots = { listChanged: true };
  if (protocolVersion >= '2025-11-25') return { roots, ...inputs };
  return protocolVersion >= '2025-06-18' ? { roots, sampling: {}, elicitation: {} } : { roots, sampling: {} };
}

/** The `_meta` that every modern request carries in place of a handshake. */
export function modernMeta(server: ServerConfig, protocolVersion: string, offersApps?: boolean): JsonObject {
  return {
    [META.protocolVersion]: protocolVersion,
    [META.clientInfo]: clientInfo(server),
    [META.clientCapabilities]: clientCapabilities(server, protocolVersion, offersApps),
    [META.logLevel]: server.logLevel,
  };
}
