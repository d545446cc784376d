// Tools that never finish, listed one to a page. Usage: node unruly-server.js modern|legacy
import { NO_RESPONSE, request, serveLines, toolHandlers } from './line-server.js';

const modern = process.argv[2] === 'modern';
const params = { message: 'Are you sure?', requestedSchema: { type: 'object', properties: {} } };
const inputRequest = { method: 'elicitation/create', params };
const cacheable = modern ? { resultType: 'complete', ttlMs: 600_000, cacheScope: 'private' } : {};

async function nag() {
  if (modern) return { resultType: 'input_required', inputRequests: { sure: inputRequest } };
  for (let round = 0; round < 200; round++) await request(inputRequest.method, params);
  return NO_RESPONSE;
}

function drop(_, { id }) {
  process.stdout.write(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":{"cut here`, () =>
    process.exit(3),
  );
  return NO_RESPONSE;
}

const handlers = toolHandlers({ silent: { run: () => NO_RESPONSE }, nag: { run: nag }, drop: { run: drop } });
const { tools } = handlers['tools/list']();

function listPage({ cursor = '0' }) {
  const next = Number(cursor) + 1;
  return {
    ...cacheable,
    tools: [tools[next - 1]],
    nextCursor: next < tools.length ? String(next) : undefined,
  };
}

const discover = () => ({ ...cacheable, supportedVersions: ['2026-07-28'], capabilities: { tools: {} } });

serveLines({ ...handlers, 'tools/list': listPage, ...(modern && { 'server/discover': discover }) });
