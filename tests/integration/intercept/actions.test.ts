import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { flows } from '../../../src-main/recording/flows/flows';
import { runCli } from '../../support/cli';
import { findingsInFile } from '../../support/findings';
import { connectOfficial } from '../../support/official-client';
import { sdkStdio, serverArgs, startEverything, startSdkHttp } from '../../support/servers';
import { cliServer, listening, recordsIn } from '../../support/serving';
import { tempFile } from '../../support/temp';

const PATIENT = { timeout: 20_000 };
const RULES = `
version: 1
rules:
  - { when: "name:echo once", times: 1, error: { code: -32603, message: planted } }
  - { when: "name:echo once", times: 1, result: { content: [{ type: text, text: second rule }] } }
  - { when: "name:echo very-slow", delay: 1h }
  - { when: "name:echo slowly", delay: 300ms }
  - { when: "name:echo unasked", drop: true }
  - { when: "name:echo unheard", drop: response }
  - { when: "name:echo hold-request", hold: request }
  - { when: "name:echo hold-response", hold: response }
  - { when: "name:echo busy", status: 503, headers: { Retry-After: 7 } }
  - { when: "name:echo hang-up", disconnect: true }
  - { when: "name:echo reword", patch: { $.params.arguments.message: reworded } }
  - { when: "name:structured", patch: { $.result.structuredContent.celsius: 0, $.result.absent: 1 } }
  - when: method:tools/list
    patch:
      $.result.tools[?@.name == "echo"].description: Says it again.
`;
const MESSAGES = ['once', 'plain', 'very-slow', 'slowly', 'unheard', 'hold-response', 'reworded', 'added'];

const overStdio = async (args) => cliServer(args);
const overHttp = async (args) => ({ url: (await listening(args)).url });
const tapOf = (server) => async (era) => ['tap', ...serverArgs(await server(era))];
const httpServer = async (era) => (await startSdkHttp(era)).config;

async function mock(era) {
  const file = tempFile('source.wirelens');
  const { client, call } = await connectOfficial(
    cliServer(['tap', '--record', file, ...serverArgs(sdkStdio(era))]),
    era,
  );
  await client.listTools();
  await call('structured');
  for (const message of MESSAGES) await call('echo', { message });
  await client.close();
  return ['mock', file];
}

async function hostBehind(front, back, era) {
  const [file, rules] = [tempFile('tap.wirelens'), tempFile('rules.yaml', RULES)];
  const [command, ...rest] = await back(era);
  const host = await connectOfficial(
    await front([command, '--record', file, '--rules', rules, ...rest]),
    era,
  );
  const steps = () => recordsIn(file).filter(({ type }) => type === 'intercept');
  const echo = (message, options?) => host.call('echo', { message }, options);
  return { ...host, file, rules, steps, echo };
}

async function tryEveryAction({ client, echo, steps, file, rules }, hostOnHttp) {
  const { tools } = await client.listTools();
  expect(tools.find(({ name }) => name === 'echo').description).toBe('Says it again.');
  expect(tools.find(({ name }) => name === 'add').description).toBe('Adds two numbers.');
  const { structuredContent } = await client.callTool({ name: 'structured', arguments: {} });
  expect(structuredContent).toEqual({ city: 'Oslo', celsius: 0 });
  await expect
    .poll(() => steps().at(-1).message, PATIENT)
    .toBe(
      'The response was patched at $.result.structuredContent.celsius. Nothing in the response matches $.result.absent.',
    );
  expect(await echo('reword')).toBe('Echo: reworded');

  await expect(echo('once')).rejects.toMatchObject({
    code: -32603,
    message: expect.stringMatching(/planted/),
  });
  expect(await echo('once')).toBe('second rule');
  expect(await echo('once')).toBe('Echo: once');
  await expect(echo('busy')).rejects.toMatchObject(
    hostOnHttp ? { data: { status: 503 } } : { code: -32603, message: expect.stringMatching(/HTTP 503/) },
  );
  const before = performance.now();
  expect(await echo('slowly')).toBe('Echo: slowly');
  expect(performance.now() - before).toBeGreaterThan(290);

  // Five calls get nothing, others pass them, and a cancellation releases those that are kept back.
  const cancel = new AbortController();
  const known = steps().length;
  const actions = () =>
    steps()
      .slice(known)
      .map(({ action }) => action)
      .toSorted();
  const stuck = ['very-slow', 'unasked', 'unheard', 'hold-request', 'hold-response'].map((message) =>
    echo(message, { signal: cancel.signal }).catch(() => 'cancelled'),
  );
  await expect.poll(actions, PATIENT).toEqual(['delay', 'drop', 'drop', 'hold', 'hold']);
  expect(await echo('plain')).toBe('Echo: plain');
  cancel.abort();
  expect(await Promise.all(stuck)).toEqual(Array(5).fill('cancelled'));
  await expect.poll(() => actions().slice(5), PATIENT).toEqual(['release', 'release', 'release']);

  const notices = () => recordsIn(file).flatMap(({ event, message }) => (event === 'notice' ? message : []));
  writeFileSync(rules, 'version: 1\nrules:\n  - { when: "status:500", drop: true }\n');
  await expect
    .poll(() => notices().at(-1), PATIENT)
    .toMatch(/line 3: Rule 1, when: status .* last good rules/);
  expect(await echo('reword')).toBe('Echo: reworded');
  writeFileSync(
    rules,
    `${RULES}  - { when: added, result: { content: [{ type: text, text: new rule }] } }\n`,
  );
  await expect.poll(() => notices().at(-1), PATIENT).toMatch(/^Read 14 rules/);
  expect(await echo('added')).toBe('new rule');
  expect(await echo('once')).toBe('Echo: once');

  await expect(echo('hang-up')).rejects.toThrow(hostOnHttp ? /fetch failed/ : /Connection closed/);
  await client.close();
  await expect.poll(() => steps().at(-1).action, PATIENT).toBe('disconnect');
}

describe.each([
  ['the stdio tap', overStdio, tapOf(sdkStdio)],
  ['the HTTP tap', overHttp, tapOf(httpServer)],
  ['the bridge to HTTP', overStdio, tapOf(httpServer)],
  ['the bridge to stdio', overHttp, tapOf(sdkStdio)],
  ['the mock on stdio', overStdio, mock],
  ['the mock on HTTP', overHttp, mock],
])('%s', (_, front, back) => {
  test.each(['legacy', 'modern'])('takes every action in the %s era, and blames nobody', async (era) => {
    const host = await hostBehind(front, back, era);
    await tryEveryAction(host, front === overHttp);

    const findings = await findingsInFile(host.file);
    expect(findings.list().map(({ rule, message }) => `${rule}: ${message}`)).toEqual([]);
    const calls = [...flows(findings.recording)].filter(({ method }) => method === 'tools/call');
    const messageOf = ({ request }) => request.message.value.params.arguments.message;
    const withoutResponse = calls.filter(({ firstResponse }) => !firstResponse).map(messageOf);
    expect(withoutResponse.toSorted()).toEqual([
      'added',
      'busy',
      'hang-up',
      'hold-request',
      'once',
      'once',
      'unasked',
    ]);
    expect(calls.filter(({ intercepted }) => !intercepted).map(messageOf)).toEqual(['once', 'plain', 'once']);
    expect(calls[0].response.value.structuredContent.celsius).toBe(21.5);
  });
});

test('the HTTP tap puts planted and patched responses on the stream of an HTTP+SSE host', async () => {
  const { echo, client, steps } = await hostBehind(
    overHttp,
    tapOf(async () => (await startEverything('sse')).config),
    'legacy',
  );
  await expect(echo('once')).rejects.toThrow(/planted/);
  expect((await client.listTools()).tools[0]).toMatchObject({ name: 'echo', description: 'Says it again.' });
  await expect(echo('hold-response', { timeout: 500 })).rejects.toThrow(/timed out/);
  await expect.poll(() => steps().at(-1).action, PATIENT).toBe('release');
  expect(await echo('slowly')).toBe('Echo: slowly');
});

test('a delayed response still comes after the end of input', async () => {
  const rules = tempFile('rules.yaml', 'version: 1\nrules: [{ when: "method:ping", delay: 1s }]');
  const { stdout, code } = await runCli(['tap', '--rules', rules, ...serverArgs(sdkStdio('legacy'))], {
    input: '{"jsonrpc":"2.0","id":1,"method":"ping"}\n',
  });
  expect([code, JSON.parse(stdout)]).toEqual([0, { jsonrpc: '2.0', id: 1, result: {} }]);
});

test('a bad rules file is refused before the server starts', async () => {
  const rules = tempFile('rules.yaml', 'version: 1\nrules:\n  - when: name:a\n    delay: 30\n');
  const { stderr, code } = await runCli(['tap', '--rules', rules, '--', 'no-such-command']);
  expect(stderr).toContain(`${rules}, line 4: Rule 1, delay: It takes a time`);
  expect(code).toBe(2);
});
