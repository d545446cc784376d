/** Oldest first. Versions are dates, so they compare as strings. */
export const PROTOCOL_VERSIONS = [
  '2024-11-05',
  '2025-03-26',
  '2025-06-18',
  '2025-11-25',
  '2026-07-28',
] as const;
export type ProtocolVersion = (typeof PROTOCOL_VERSIONS)[number];

export const MODERN_VERSION = '2026-07-28' satisfies ProtocolVersion;
export const NEWEST_LEGACY_VERSION = '2025-11-25' satisfies ProtocolVersion;

export function isProtocolVersion(version: unknown): version is ProtocolVersion {
  return PROTOCOL_VERSIONS.some((protocolVersion) => protocolVersion === version);
}

/** The modern era is stateless: no `initialize`, and the version travels in each request. */
export function isModern(version: string | undefined): boolean {
  return version !== undefined && version >= MODERN_VERSION && /^\d{4}-/.test(version);
}

export const META = {
  protocolVersion: 'io.modelcontextprotocol/protocolVersion',
  clientInfo: 'io.modelcontextprotocol/clientInfo',
  clientCapabilities: 'io.modelcontextprotocol/clientCapabilities',
  serverInfo: 'io.modelcontextprotocol/serverInfo',
  logLevel: 'io.modelcontextprotocol/logLevel',
  subscriptionId: 'io.modelcontextprotocol/subscriptionId',
  relatedTask: 'io.modelcontextprotocol/related-task',
} as const;

export const TASKS_EXTENSION = 'io.modelcontextprotocol/tasks';
export const SKILLS_EXTENSION = 'io.modelcontextprotocol/skills';

export const ERROR_CODES = {
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
  headerMismatch: -32020,
  missingCapability: -32021,
  unsupportedVersion: -32022,
  urlElicitationRequired: -32042,
} as const;

export const LOG_LEVELS = [
  'debug',
  'info',
  'notice',
  'warning',
  'error',
  'critical',
  'alert',
  'emergency',
] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** The request that opens a conversation, in either era. */
export function isHandshakeMethod(method: string | undefined): boolean {
  return method === 'initialize' || method === 'server/discover';
}
