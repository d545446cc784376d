// The line loop of a hand-written stdio server in the legacy era, with no dependencies.
import { once } from 'node:events';
import { createInterface } from 'node:readline';

const LEGACY_VERSIONS = ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'];

/** Thrown by a handler to respond with a JSON-RPC error. */
export class RpcError extends Error {
  constructor(code, message, data) {
    super(message);
    Object.assign(this, { code, data });
  }
}

/** Returned by a handler that has written its own response, or gives none. */
export const NO_RESPONSE = Symbol('no response');

/** Writes any text as one line, and resolves once the reader has room for more. */
export async function writeLine(text) {
  if (!process.stdout.write(`${text}\n`)) await once(process.stdout, 'drain');
}

export const send = (message) => writeLine(JSON.stringify({ jsonrpc: '2.0', ...message }));
export const notify = (method, params) => send({ method, params });
export const textResult = (text) => ({ content: [{ type: 'text', text }] });

const awaitingResponse = new Map();
let requestCount = 0;

/** Asks the client, and resolves with its whole response: `result` or `error`. */
export function request(method, params) {
  const id = `server-${++requestCount}`;
  void send({ id, method, params });
  return new Promise((resolve) => awaitingResponse.set(id, resolve));
}

/** An `initialize` handler that takes the client's protocol version if it is among `versions`, else the last of them. */
export function initializeAs(name, capabilities = { tools: {} }, versions = LEGACY_VERSIONS) {
  return ({ protocolVersion }) => ({
    protocolVersion: versions.includes(protocolVersion) ? protocolVersion : versions.at(-1),
    capabilities,
    serverInfo: { name, version: '1.0.0' },
  });
}

async function handle(handlers, line) {
  let message;
  try {
    message = JSON.parse(line);
  } catch {
    return send({ id: null, error: { code: -32700, message: 'Parse error' } });
  }
  const { id, method, params = {} } = message ?? {};
  if (method === undefined) return awaitingResponse.get(id)?.(message);
  try {
    if (!Object.hasOwn(handlers, method)) throw new RpcError(-32601, 'Method not found');
    const result = await handlers[method](params, { id, line });
    if (id !== undefined && result !== NO_RESPONSE) await send({ id, result });
  } catch (error) {
    const code = error instanceof RpcError ? error.code : -32603;
    if (id !== undefined) await send({ id, error: { code, message: error.message, data: error.data } });
  }
}

/**
 * Serves until stdin closes. `handlers` maps a method to `(params, { id, line }) => result`.
 * `initialize` and `ping` have defaults.
 */
export function serveLines(handlers) {
  const all = { initialize: initializeAs('line-server'), ping: () => ({}), ...handlers };
  process.stdout.on('error', () => process.exit());
  createInterface(process.stdin)
    .on('line', (line) => void handle(all, line))
    .on('close', () => setImmediate(() => process.stdout.write('', () => process.exit())));
}

/** The `tools/list` and `tools/call` handlers for `{ name: { run, ...definition } }`. */
export function toolHandlers(tools) {
  return {
    'tools/list': () => ({
      tools: Object.entries(tools).map(([name, tool]) => ({
        name,
        inputSchema: { type: 'object' },
        ...tool,
      })),
    }),
    'tools/call': (params, context) => {
      if (!Object.hasOwn(tools, params.name)) throw new RpcError(-32602, `Unknown tool: ${params.name}`);
      return tools[params.name].run(params.arguments ?? {}, { ...context, params });
    },
  };
}
