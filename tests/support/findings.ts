import { onTestFinished } from 'vitest';
import { Findings } from '../../src-main/analysis/rules/findings';
import { OpenedRecording } from '../../src-main/recording/store/opened-recording';
import type { Entry } from '../../src-shared/records';
import { META, TASKS_EXTENSION } from '../../src-shared/protocol-versions';
import { frame } from './log-samples';
import { tempFile } from './temp';

/** A record, 1 ms after the last unless it has a `wait`. A negative `http`, `frame` or `request` counts back from it. */
export type Scripted = Entry & { wait?: number };
export type Script = (Scripted | Script)[];

export interface Setting {
  transport?: string;
  source?: string;
  command?: string;
}

function scriptFile(script: Script, { source = 'tap', command = 'node', transport = 'stdio' }: Setting = {}) {
  const header = { format: 'wirelens', version: 1, source, server: { name: 'orders', transport, command } };
  let t = 0;
  const records = script.flat(9).map(({ wait = 1, ...entry }, slot) => {
    for (const link of ['http', 'frame', 'request']) if (entry[link] < 0) entry[link] += slot + 1;
    return { seq: slot + 1, t: (t += wait), ...entry };
  });
  return tempFile(
    'script.wirelens',
    [header, ...records].map((line) => `${JSON.stringify(line)}\n`).join(''),
  );
}

export async function findingsInFile(path: string): Promise<Findings> {
  const recording = await OpenedRecording.open(path);
  onTestFinished(() => recording.close());
  const findings = new Findings(recording);
  await recording.load();
  await findings.finish();
  if (findings.fault) throw new Error(findings.fault);
  return findings;
}

export const findingsIn = (script: Script, setting?: Setting) => findingsInFile(scriptFile(script, setting));
export const rulesOf = (findings: Findings) => [...new Set(findings.list().map(({ rule }) => rule))];

export const client = (message: object | string, more?: object): Scripted => frame('client', message, more);
export const server = (message: object | string, more?: object): Scripted => frame('server', message, more);
export const note = (event: string, more = {}) =>
  ({ type: 'connection', event, message: '', ...more }) as Scripted;
export const exit = (code: number, more = {}): Scripted => ({
  type: 'process-exit',
  code,
  signal: null,
  ...more,
});

const INFO = { name: 'a', version: '1' };
const CAPABILITIES = { tools: { listChanged: true }, resources: {}, prompts: {}, logging: {} };

export const initialize = (protocolVersion = '2025-11-25') => ({
  id: 'init',
  method: 'initialize',
  params: { protocolVersion, capabilities: {}, clientInfo: INFO },
});
export const initialized = (protocolVersion = '2025-11-25', capabilities: object = CAPABILITIES) => ({
  id: 'init',
  result: { protocolVersion, capabilities, serverInfo: INFO },
});
export const handshake = (version?: string, capabilities?: object): Script => [
  client(initialize(version)),
  server(initialized(version, capabilities)),
  client({ method: 'notifications/initialized' }),
];

export const COMPLETE = { resultType: 'complete', ttlMs: 0, cacheScope: 'private' };
export const modern = (id: number | string, method: string, params = {}, meta = {}) => ({
  id,
  method,
  params: {
    ...params,
    _meta: { [META.protocolVersion]: '2026-07-28', [META.clientCapabilities]: {}, ...meta },
  },
});
export const DISCOVERED = {
  id: 'd',
  result: { ...COMPLETE, supportedVersions: ['2026-07-28'], capabilities: CAPABILITIES },
};
export const discovery: Script = [client(modern('d', 'server/discover')), server(DISCOVERED)];

export const tool = (more: { name?: unknown; [field: string]: unknown } = {}) => ({
  name: 'a',
  description: `Does ${more.name ?? 'a'}.`,
  inputSchema: { type: 'object' },
  ...more,
});
/** A task as 2025-11-25 has it. */
export const task = (status = 'working', taskId = 't') => ({
  taskId,
  status,
  createdAt: '2026-01-01T00:00:00Z',
  lastUpdatedAt: '2026-01-01T00:00:00Z',
  ttl: null,
});
export const TASKS = { tools: {}, tasks: { requests: { tools: { call: {} } } } };
export const WITH_TASKS = { [META.clientCapabilities]: { extensions: { [TASKS_EXTENSION]: {} } } };
export const exchange = (id: number, method: string, params: object | undefined, result: unknown): Script => [
  client({ id, method, params }),
  server({ id, result }),
];

interface Post {
  sent?: Record<string, string>;
  status?: number;
  got?: Record<string, string>;
}

/** A frame from the client, its POST, the response's head, and the frames of its body. */
export function post(
  message: object,
  responses: (object | Scripted)[],
  { sent, status, got }: Post = {},
): Script {
  const headers = {
    Accept: 'application/json, text/event-stream',
    'MCP-Protocol-Version': '2025-11-25',
    ...sent,
  };
  return [
    client(message),
    {
      type: 'http-request',
      method: 'POST',
      url: 'http://127.0.0.1/mcp',
      headers: Object.entries(headers),
      frame: -1,
    },
    {
      type: 'http-response',
      http: -1,
      status: status ?? (responses.length > 0 ? 200 : 202),
      headers: Object.entries({ 'Content-Type': 'application/json', ...got }),
    },
    responses.map(
      (response, at) =>
        ({ ...('type' in response ? response : server(response)), http: -2 - at }) as Scripted,
    ),
  ];
}

export const httpHandshake = (got?: Record<string, string>): Script => [
  post(initialize(), [initialized()], { got }),
  post({ method: 'notifications/initialized' }, []),
];
