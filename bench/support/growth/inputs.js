// The files that the growth cases work on, each of any size.
import { randomBytes } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { INITIALIZE, numberedTool, orderCalls, resultOf, TOOLS } from './orders.js';

const SERVER = join(import.meta.dirname, 'server.js');
const URL = 'http://127.0.0.1:1/mcp';
const STARTED = '2026-01-01T00:00:00.000Z';
const HELLO = {
  protocolVersion: INITIALIZE.protocolVersion,
  capabilities: {},
  clientInfo: { name: 'bench', version: '1' },
};

export const serverArgs = (pages = 0) => ['--', process.execPath, SERVER, String(pages)];
export const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const frame = (message) => JSON.stringify({ jsonrpc: '2.0', ...message });

class Recorder {
  lines = [];
  lastId = 0;

  constructor({ tools = TOOLS, overHttp = false, capabilities = INITIALIZE.capabilities } = {}) {
    const reach = overHttp
      ? { transport: 'http', url: URL }
      : { transport: 'stdio', command: process.execPath, args: [SERVER] };
    const header = { format: 'wirelens', version: 1, started: STARTED, source: 'client' };
    this.lines.push(JSON.stringify({ ...header, server: { name: 'orders', ...reach } }));
    this.overHttp = overHttp;
    this.pair('initialize', HELLO, { ...INITIALIZE, capabilities });
    this.send('client', { method: 'notifications/initialized' });
    this.pair('tools/list', {}, { tools });
  }

  add(record) {
    const seq = this.lines.length;
    this.lines.push(JSON.stringify({ seq, t: seq, ...record }));
    return seq;
  }

  send(from, message, http) {
    return this.add({ type: 'frame', from, text: frame(message), http });
  }

  pair(method, params, result) {
    const id = ++this.lastId;
    const request = this.send('client', { id, method, params });
    const headers = [['content-type', 'application/json']];
    const http = this.overHttp
      ? this.add({ type: 'http-request', method: 'POST', url: URL, headers, frame: request })
      : undefined;
    if (http) this.add({ type: 'http-response', http, status: 200, headers });
    this.send('server', { id, result }, http);
  }

  calls(calls) {
    for (const [params, result] of calls) this.pair('tools/call', params, result);
    return this;
  }
}

const withResult = (params) => [params, resultOf(params)];
const enumTool = (values) => ({
  ...TOOLS[1],
  inputSchema: { type: 'object', properties: { id: { enum: values } } },
});
const codes = (count) => times(count, (n) => `code-${n}`);

const RECORDINGS = {
  orders: (count) => new Recorder().calls(orderCalls(count)),
  /** The same calls, with other ids. */
  reordered: (count) => RECORDINGS.orders(count),
  /** A new id in each response, which the next request sends. */
  chained(count) {
    let note = 'first';
    const next = () => {
      const call = withResult({ name: 'create_order', arguments: { note } });
      note = call[1].structuredContent.id;
      return call;
    };
    return new Recorder().calls(times(count, next));
  },
  http: (count) => new Recorder({ overHttp: true }).calls(orderCalls(count)),
  repeated: (count) =>
    new Recorder().calls(times(count, () => withResult({ name: 'get_order', arguments: { id: 'a' } }))),
  /** A new secret in each response, and a failure with a finding of its own. */
  tokens: (count) =>
    new Recorder().calls(
      times(count, (n) => [
        { name: 'get_order', arguments: { id: `order-${n}` } },
        {
          content: [{ type: `kind-${n}` }],
          isError: true,
          structuredContent: { api_key: `live_${randomBytes(12).toString('hex')}` },
        },
      ]),
    ),
  tools: (count) =>
    new Recorder({ tools: times(count, numberedTool) }).calls(
      times(count, (n) => withResult({ name: `tool.${n}` })),
    ),
  /** So many resources, prompts, skills and tasks. Each resource is read, and each prompt got. */
  catalogs(count) {
    const extensions = { 'io.modelcontextprotocol/skills': {} };
    const tasks = { requests: { tools: { call: {} } } };
    const recorder = new Recorder({
      capabilities: { tools: {}, resources: {}, prompts: {}, tasks, extensions },
    });
    const items = times(count, (n) => ({ name: `item-${n}`, uri: `skill://item-${n}/SKILL.md` }));
    const skills = items.map(({ name, uri }) => ({ uri, frontmatter: { name, description: name } }));
    recorder.pair('resources/list', {}, { resources: items });
    recorder.pair('prompts/list', {}, { prompts: items.map(({ name }) => ({ name })) });
    recorder.pair('skills/list', {}, { skills });
    for (const { name, uri } of items) {
      const [params, result] = withResult({ name: 'get_order', arguments: { id: name } });
      recorder.pair('resources/read', { uri }, { contents: [{ uri, text: name }] });
      recorder.pair('prompts/get', { name }, { messages: [{ role: 'user', content: result.content[0] }] });
      const task = { taskId: name, status: 'working', createdAt: STARTED, lastUpdatedAt: STARTED, ttl: null };
      recorder.pair('tools/call', { ...params, task: {} }, { task });
      recorder.pair('tasks/result', { taskId: name }, result);
    }
    return recorder;
  },
  enum: (count) => new Recorder({ tools: [enumTool(codes(count))] }),
  widerEnum: (count) => new Recorder({ tools: [enumTool(codes(count + 1))] }),
  unanswered(count) {
    const recorder = new Recorder();
    for (let n = 0; n < count; n++) {
      recorder.send('client', { id: `call-${n}`, method: 'tools/call', params: { name: 'get_order' } });
      recorder.send('server', { id: n, method: 'ping' });
      recorder.send('client', { id: n, result: {} });
    }
    return recorder;
  },
  backtracking(count) {
    const outputSchema = { type: 'object', properties: { note: { pattern: '^(a+)+$' } } };
    const call = (n) => withResult({ name: 'create_order', arguments: { note: `${'a'.repeat(60)}${n}` } });
    return new Recorder({ tools: [{ ...TOOLS[0], outputSchema }] }).calls(times(count, call));
  },
};

/** The path of one of `RECORDINGS`. The first to ask for it makes it. */
export function recording(shared, kind, count) {
  const path = join(shared, `growth-${kind}-${count}.wirelens`);
  if (!existsSync(path)) writeFileSync(path, `${RECORDINGS[kind](count).lines.join('\n')}\n`);
  return path;
}

export function putInLibrary(folder, path) {
  const library = join(folder, 'home', 'recordings');
  mkdirSync(library, { recursive: true });
  copyFileSync(path, join(library, 'orders.wirelens'));
}

/** What a host writes to make these calls. */
export const hostFrames = (calls) => [
  frame({ id: 'hello', method: 'initialize', params: HELLO }),
  frame({ method: 'notifications/initialized' }),
  ...calls.map((params, id) => frame({ id, method: 'tools/call', params })),
];

export const newOrders = (count) =>
  times(count, (n) => ({ name: 'create_order', arguments: { note: `crate ${2 * n} of pears` } }));

function written(folder, name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** One test of `count` steps, of which every other one saves a value and uses an alias. */
export function testFile(folder, count) {
  const steps = times(count / 2, (n) => [
    `      - { call: create_order, args: { note: crate ${n} }, expect: *made, save: { id${n}: structuredContent.id } }`,
    `      - { call: get_order, args: { id: '\${id${n}}' } }`,
  ]);
  const head = [
    'version: 1',
    `server: ${JSON.stringify({ command: process.execPath, args: [SERVER] })}`,
    'vars: { made: &made { structuredContent.id: { type: string } } }',
    'tests:',
    '  - name: many steps',
    '    steps:',
  ];
  return written(folder, 'steps.wirelens.yaml', [...head, ...steps.flat()].join('\n'));
}

export const rulesFile = (folder) =>
  written(
    folder,
    'rules.yaml',
    "version: 1\nrules:\n  - { when: 'name:create_order', patch: { $.result.structuredContent.note: patched } }\n",
  );

/** A host's configuration, with a secret in each server. */
export function hostConfiguration(folder, count) {
  const entry = (n) => [`server-${n}`, { command: 'node', args: [`${n}.js`], env: { API_KEY: `key-${n}` } }];
  return written(
    folder,
    'mcp.json',
    JSON.stringify({ mcpServers: Object.fromEntries(times(count, entry)) }, undefined, 2),
  );
}
