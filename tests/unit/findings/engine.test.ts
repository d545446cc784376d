import { copyFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { duplicateKeys } from '../../../src-main/analysis/rules/json-traps';
import { latencyOf } from '../../../src-main/analysis/rules/latency';
import { mutedRules, setMuted } from '../../../src-main/analysis/rules/muting';
import { PARAMS, RESULTS } from '../../../src-main/analysis/rules/shapes/methods';
import { MAX_FINDINGS } from '../../../src-main/analysis/rules/tally';
import { findingsView, toolFindings } from '../../../src-main/analysis/rules/views';
import { homePath } from '../../../src-main/platform/home';
import { Flag } from '../../../src-main/recording/store/record-index';
import {
  client,
  discovery,
  exchange,
  handshake,
  httpHandshake,
  findingsIn,
  note,
  post,
  server,
  tool,
} from '../../support/findings';

test('repeats fold into one finding, and each of their records is marked and explained', async () => {
  const findings = await findingsIn(Array.from({ length: 3000 }, (_, line) => server(`line ${line}`)));
  expect(findings.list()).toMatchObject([{ rule: 'stdout-not-json', seq: 1, lastSeq: 3000, count: 3000 }]);
  expect(findings.at(8)[0].message).toContain('"line 7"');
  expect(findings.at(3000)).toMatchObject([{ rule: 'stdout-not-json', seq: 3000, severity: 'error' }]);
  expect(findings.recording.index.has(2999, Flag.findingError)).toBe(true);
});

test('a rule keeps a bounded number of findings, and counts the rest', async () => {
  const tools = Array.from({ length: 1500 }, (_, at) => tool({ name: `a ${at}` }));
  const findings = await findingsIn([handshake(), exchange(1, 'tools/list', undefined, { tools })]);
  const [group] = findingsView(findings).groups;
  expect(findings.list()).toHaveLength(MAX_FINDINGS);
  expect(group.findings.length + group.more).toBe(1500);
});

test.each([
  ['node', 'console.error'],
  ['/opt/venv/bin/python3.12', 'sys.stderr'],
  ['uvx', 'sys.stderr'],
  ['cargo', 'eprintln!'],
  ['./server', 'Write logs to stderr'],
])('the fix for stray output from %s names %s', async (command, words) => {
  expect((await findingsIn([server('up')], { command })).list()[0].fix).toContain(words);
});

test('muting takes a rule’s marks away and leaves the others’', async () => {
  const findings = await findingsIn([
    server('up'),
    server('up{"jsonrpc":"2.0","method":"x","n":9007199254740993}'),
  ]);
  const marks = () =>
    [0, 1].map((slot) => findings.recording.index.flags[slot] & (Flag.findingError | Flag.findingWarning));
  findings.mute(['stdout-not-json', 'stdout-text-before-json']);
  expect(marks()).toEqual([0, Flag.findingWarning]);
  expect(findings.at(2).map(({ rule }) => rule)).toEqual(['unsafe-integer']);
  findings.mute([]);
  expect(marks()).toEqual([Flag.findingError, Flag.findingError | Flag.findingWarning]);
});

test('muted rules are read from a version 1 file, and kept by server', async () => {
  await setMuted('orders', 'redirected', true);
  copyFileSync('tests/samples/muted-rules-v1.json', homePath('muted-rules.json'));
  await setMuted('stock', 'redirected', true);
  await setMuted('orders', 'missing-description', false);
  expect([await mutedRules('orders'), await mutedRules('stock'), await mutedRules('constructor')]).toEqual([
    ['unsafe-integer'],
    ['redirected'],
    [],
  ]);
});

test('a tool that a restart has fixed loses its finding, which stays as an earlier one', async () => {
  const run = (name: string) => [
    note('opening'),
    handshake(),
    exchange(1, 'tools/list', undefined, { tools: [tool({ name })] }),
  ];
  expect(toolFindings(await findingsIn(run('a b')))).toMatchObject([{ tool: 'a b' }]);
  const findings = await findingsIn([run('a b'), run('a_b')]);
  expect(toolFindings(findings)).toEqual([]);
  expect(findingsView(findings).groups).toMatchObject([{ earlier: true }]);
});

test('a finding about an HTTP response is on the frame whose row holds it too', async () => {
  const findings = await findingsIn([httpHandshake(), post({ method: 'x' }, [], { status: 200 })], {
    transport: 'http',
  });
  const frame = findings.recording.count - 2;
  expect(findings.at(frame)).toMatchObject([
    { rule: 'notification-status', message: expect.stringContaining('HTTP 200') },
  ]);
});

test('hosts that share an HTTP tap may use the same ids', async () => {
  const host = [httpHandshake(), post({ id: 1, method: 'ping' }, [{ id: 1, result: {} }])];
  expect((await findingsIn([host, host], { transport: 'http' })).list()).toEqual([]);
});

test('latency is the count, the median and the 95th percentile of requests that got a response', async () => {
  const pings = Array.from({ length: 20 }, (_, id) => [
    client({ id, method: 'ping' }),
    server({ id, result: {} }, { wait: 10 * (20 - id) }),
  ]);
  const { recording } = await findingsIn([pings, client({ id: 99, method: 'ping' })]);
  expect(latencyOf(recording)).toEqual([{ method: 'ping', count: 20, medianMs: 100, p95Ms: 190 }]);
});

test('a repeated key is found in any object, and never where there is none', () => {
  fc.assert(
    fc.property(
      fc.dictionary(fc.string(), fc.jsonValue(), { minKeys: 1 }),
      fc.constantFrom(0, 1),
      (value, spaces) => {
        const text = JSON.stringify(value, null, spaces);
        const [key] = Object.keys(value);
        const twice = `{${JSON.stringify(key)}:0,${text.slice(1)}`;
        expect(duplicateKeys(text, [JSON.parse(text)])).toEqual([]);
        expect(duplicateKeys(twice, [JSON.parse(twice)])).toEqual([{ path: [key], text: key }]);
      },
    ),
    { seed: 5, numRuns: 500 },
  );
});

test('no rule throws, whatever the two sides send', async () => {
  const words =
    'tools name inputSchema outputSchema content type _meta progressToken progress requestId inputRequests method params nextCursor cursor $ref items properties resultType protocolVersion capabilities code message data supported supportedVersions toString x-mcp-header'.split(
      ' ',
    );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, 1, '', '#/%', 'text', true),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom(...words), tie('value'), { maxKeys: 6 }),
    ),
  }));
  const pair = fc.record({
    method: fc.constantFrom(...PARAMS.keys(), ...RESULTS.keys()),
    params: value,
    result: value,
    field: fc.constantFrom('result', 'error'),
    swap: fc.boolean(),
  });
  for (const start of [[], handshake(), discovery]) {
    const script = fc
      .sample(pair, { seed: 5, numRuns: 1500 })
      .map(({ method, params, result, field, swap }, id) => {
        const [requester, responder] = swap ? [server, client] : [client, server];
        return [
          id % 10 === 0 ? [note('opening'), start] : [],
          requester({ id, method, params }),
          responder({ method, params }),
          responder({ id, [field]: result }),
        ];
      });
    expect((await findingsIn(script)).fault).toBeUndefined();
  }
});
