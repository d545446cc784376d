import { startCommand } from '../support/growth/command.js';
import {
  hostConfiguration,
  hostFrames,
  newOrders,
  putInLibrary,
  recording,
  rulesFile,
  serverArgs,
  testFile,
  times,
} from '../support/growth/inputs.js';
import { count, rowsOf, trialsOf } from '../support/growth/sizes.js';

export { giveUpMs } from '../support/growth/sizes.js';

export const title = 'The CPU time of each command for 10N request and response pairs, against that for N';

/** `describe` gives a command's arguments, what it has to print and how often, and any calls to send it as a host. */
const job = (size, describe) => [
  size,
  async ({ folder, shared, n }) => {
    const file = (kind) => recording(shared, kind, n);
    const { args, prints, often, calls } = describe({ n, file, folder });
    const command = startCommand(folder, args);
    if (calls) await command.send(hostFrames(calls));
    return command.end(prints, often);
  },
];

const exported = (size, format, kind, expect) =>
  job(size, ({ n, file }) => ({ args: ['export', file(kind), '--format', format], ...expect(n) }));

/** For a command that makes one request: the server pings it N times before it responds. */
const pinged = (argsFor) =>
  job(2000, ({ n }) => ({ args: [...argsFor(n), ...serverArgs()], prints: `${n} pings` }));

const JOBS = {
  log: job(5000, ({ n, file }) => ({ args: ['log', file('orders')], prints: 'tools/call', often: 2 * n })),
  'log --filter': job(5000, ({ n, file }) => ({
    args: ['log', file('orders'), '--filter', 'pears is:request'],
    prints: 'create_order',
    often: n / 2,
  })),
  check: job(5000, ({ file }) => ({ args: ['check', file('orders')], prints: '2 tools called' })),
  'check, unanswered calls and server pings': job(5000, ({ file }) => ({
    args: ['check', file('unanswered')],
    prints: 'got no response',
  })),
  'check, a pattern that backtracks': job(1000, ({ file }) => ({
    args: ['check', file('backtracking')],
    prints: 'was not checked',
  })),
  export: exported(5000, 'wirelens', 'orders', (n) => ({ prints: 'tools/call', often: n })),
  'export --redact, a new secret in each response': job(1000, ({ n, file }) => ({
    args: ['export', file('tokens'), '--redact'],
    prints: /api_key\\":\\"\*\*\*/,
    often: n,
  })),
  'export, md': exported(2000, 'md', 'tokens', (n) => ({ prints: `of ${count(n + 2)} requests` })),
  'export, html': exported(2000, 'html', 'tokens', (n) => ({ prints: `Of ${n} failed calls` })),
  'export, har': exported(2000, 'har', 'http', (n) => ({ prints: 'startedDateTime', often: n })),
  'export, otlp': exported(2000, 'otlp', 'orders', (n) => ({ prints: 'execute_tool', often: n })),
  'export, test': exported(300, 'test', 'orders', (n) => ({ prints: 'save:', often: n / 2 })),
  'hosts, a call of each tool': job(500, ({ n, file }) => ({
    args: ['hosts', file('tools')],
    prints: `of ${count(n)} tools`,
  })),
  diff: job(1000, ({ n, file }) => ({
    args: ['diff', file('orders'), file('reordered')],
    prints: `${count(n / 2)} different`,
  })),
  'diff, an enum that gains a value': job(2500, ({ n, file }) => ({
    args: ['diff', file('enum'), file('widerEnum')],
    prints: `code-${n}`,
  })),
  replay: job(1000, ({ n, file }) => ({
    args: ['replay', file('orders'), ...serverArgs()],
    prints: `${count(n / 2)} different`,
  })),
  test: job(500, ({ n, folder }) => ({
    args: ['test', testFile(folder, n), '--json'],
    prints: '"passed"',
    often: n,
  })),
  'list, a tool to a page': job(2000, ({ n }) => ({
    args: ['list', 'tools', ...serverArgs(n)],
    prints: 'stock list',
    often: n,
  })),
  'lock, a tool to a page': job(1000, ({ n }) => ({
    args: ['lock', ...serverArgs(n)],
    prints: 'stock list',
    often: n,
  })),
  'describe, a tool to a page': job(1000, ({ n }) => ({
    args: ['describe', `tool.${n}`, ...serverArgs(n)],
    prints: `entry ${n} in`,
  })),
  'call, server pings': pinged((n) => ['call', 'ping_back', `count=${n}`]),
  'read, server pings': pinged((n) => ['read', `pings:${n}`]),
  'prompt, server pings': pinged((n) => ['prompt', 'ping_back', `count=${n}`]),
  'send, server pings': pinged((n) => [
    'send',
    hostFrames([{ name: 'ping_back', arguments: { count: n } }]).at(-1),
  ]),
  recordings: job(5000, ({ n, file, folder }) => {
    putInLibrary(folder, file('tokens'));
    return { args: ['recordings'], prints: `${count(n)} errors` };
  }),
  load: job(2000, ({ n }) => ({
    args: ['load', 'get_order', 'id=${uuid}', '--calls', String(n), '--json', ...serverArgs()],
    prints: `"calls": ?${n},`,
  })),
  fuzz: job(500, ({ n }) => ({
    args: ['fuzz', '--tool', 'quote', '--runs', String(n), '--seed', '1', ...serverArgs()],
    prints: `${count(n)} calls`,
  })),
  mock: job(2000, ({ n, file }) => ({
    args: ['mock', file('orders')],
    calls: newOrders(n / 2),
    prints: 'Created order',
    often: n / 2,
  })),
  'mock, one call repeated': job(1000, ({ n, file }) => ({
    args: ['mock', file('repeated')],
    calls: times(n, () => ({ name: 'get_order', arguments: { id: 'a' } })),
    prints: 'is open',
    often: n,
  })),
  'mock, calls that it lacks': job(1000, ({ n, file }) => ({
    args: ['mock', file('tools'), '--match', 'nearest'],
    calls: times(n, (at) => ({ name: `tool.${at}`, arguments: { limit: 1 } })),
    prints: 'is open',
    often: n,
  })),
  tap: job(5000, ({ n }) => ({
    args: ['tap', ...serverArgs()],
    calls: newOrders(n),
    prints: 'Created order',
    often: n,
  })),
  'tap --rules': job(2000, ({ n, folder }) => ({
    args: ['tap', '--rules', rulesFile(folder), ...serverArgs()],
    calls: newOrders(n),
    prints: 'patched',
    often: n,
  })),
  'servers import': job(500, ({ n, folder }) => ({
    args: ['servers', 'import', hostConfiguration(folder, n)],
    prints: 'API_KEY',
    often: n,
  })),
};

export const trials = {
  start: ({ folder, shared }) =>
    startCommand(folder, ['log', recording(shared, 'orders', 0)]).end('tools/list'),
  ...trialsOf(JOBS),
};

export const rows = (medians) => [
  { label: 'log of no call, for the start-up', value: medians.start.cpuMs },
  ...rowsOf(JOBS, medians),
];
