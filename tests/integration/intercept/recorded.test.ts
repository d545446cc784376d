// What becomes of a recording in which calls were intercepted.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../../support/cli';
import { connectOfficial } from '../../support/official-client';
import { ROOT } from '../../support/paths';
import { sdkStdio, serverArgs } from '../../support/servers';
import { cliServer } from '../../support/serving';
import { tempFile } from '../../support/temp';

// Its response to `structured` was patched, the request `reword` too, and `planted` got an error.
const SAMPLE = join(ROOT, 'tests/samples/flows/http-intercepted.wirelens');

test('a mock gives the server’s own responses, to the requests that the server got', async () => {
  const { client, call } = await connectOfficial(cliServer(['mock', SAMPLE]));
  const { structuredContent } = await client.callTool({ name: 'structured', arguments: {} });
  expect(structuredContent).toEqual({ city: 'Oslo', celsius: 21.5 });
  expect(await call('echo', { message: 'reworded' })).toBe('Echo: reworded');
  for (const message of ['reword', 'planted'])
    await expect(call('echo', { message })).rejects.toThrow('recording has no');
});

test('a replay finds the server unchanged', async () => {
  const { code, stdout } = await runCli(['replay', SAMPLE, '--yes', ...serverArgs(sdkStdio('legacy'))]);
  expect(stdout).toMatch(/same.*structured/);
  expect(stdout).toContain('Wirelens changed the request');
  expect(code).toBe(0);
});

test('HAR has the request that went to the server', async () => {
  const { entries } = JSON.parse((await runCli(['export', SAMPLE, '--format', 'har'])).stdout).log;
  const messages = entries.flatMap(
    ({ request }) => JSON.parse(request.postData?.text ?? '{}').params?.arguments?.message ?? [],
  );
  expect(messages).toEqual(['reworded', 'plain']);
});

test('a report says what was done to a call', async () => {
  const report = async (...flags) => (await runCli(['export', SAMPLE, '--format', ...flags])).stdout;
  expect(await report('md', '--filter', 'name:structured')).toMatch(
    /"celsius": ?21\.5.*Intercepted: `The response was patched.*What the client got.*"celsius": ?"warm"/s,
  );
  expect((await report('html')).match(/>intercepted</g)).toHaveLength(3);
});

test('a redacted copy has no part of a secret that a rule planted', async () => {
  const secret = 'Zq81hTv0pLm27Rw5Xc93Kd64';
  const result = `{ structuredContent: { note: "${'x'.repeat(20)}", password: ${secret} }, content: [] }`;
  const rules = tempFile('rules.yaml', `version: 1\nrules: [{ when: "name:echo", result: ${result} }]`);
  const file = tempFile('tap.wirelens');
  const input = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo"}}\n';
  const tap = ['tap', '--rules', rules, '--record', file, ...serverArgs(sdkStdio('legacy'))];
  expect((await runCli(tap, { input })).stdout).toContain(secret);
  const { stdout } = await runCli(['export', file, '--format', 'wirelens', '--redact']);
  expect(stdout).toContain('"action":"result"');
  expect(stdout).not.toContain(secret.slice(0, 6));
});
