import { clientCapabilities, clientInfo, modernMeta } from '@shared/identity';
import type { JsonObject } from '@shared/json/values';
import { isModern, MODERN_VERSION, NEWEST_LEGACY_VERSION } from '@shared/protocol-versions';
import type { ServerConfig } from '@shared/server-config';

/** The `params` to start from for each method of a protocol version. Before any handshake, those of both eras are offered. */
export function rawTemplates(
  server: ServerConfig,
  protocolVersion: string | undefined,
): Map<string, JsonObject> {
  const legacy = protocolVersion ?? NEWEST_LEGACY_VERSION;
  const task = { taskId: '' };
  const common = {
    'tools/list': {},
    'tools/call': { name: '', arguments: {} },
    'resources/list': {},
    'resources/templates/list': {},
    'resources/read': { uri: '' },
    'prompts/list': {},
    'prompts/get': { name: '', arguments: {} },
    'completion/complete': { ref: { type: 'ref/prompt', name: '' }, argument: { name: '', value: '' } },
    'notifications/cancelled': { requestId: 1 },
  };
  const modernOnly = {
    'server/discover': {},
    'subscriptions/listen': { notifications: { toolsListChanged: true } },
    'tasks/get': task,
    'tasks/update': { ...task, inputResponses: {} },
    'tasks/cancel': task,
  };
  const legacyOnly = {
    ...(protocolVersion ? {} : { 'server/discover': { _meta: modernMeta(server, MODERN_VERSION, true) } }),
    initialize: {
      protocolVersion: legacy,
      capabilities: clientCapabilities(server, legacy, true),
      clientInfo: clientInfo(server),
    },
    'notifications/initialized': {},
    ping: {},
    'logging/setLevel': { level: 'debug' },
    'resources/subscribe': { uri: '' },
    'resources/unsubscribe': { uri: '' },
    'notifications/roots/list_changed': {},
    ...(legacy >= '2025-11-25'
      ? { 'tasks/list': {}, 'tasks/get': task, 'tasks/result': task, 'tasks/cancel': task }
      : {}),
  };
  return new Map(
    Object.entries<JsonObject>({ ...common, ...(isModern(protocolVersion) ? modernOnly : legacyOnly) }),
  );
}
