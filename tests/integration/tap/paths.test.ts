import { describe, expect, test } from 'vitest';
import { flows } from '../../../src-main/recording/flows/flows';
import { OpenedRecording } from '../../../src-main/recording/store/opened-recording';
import { connectionState } from '../../../src-main/recording/flows/peer';
import { runCli } from '../../support/cli';
import { connectOfficial } from '../../support/official-client';
import { sdkStdio, serverArgs, startEverything, startSdkHttp } from '../../support/servers';
import { cliServer, listening, recordsIn, textsFrom } from '../../support/serving';
import { tempFile } from '../../support/temp';

const PATIENT = { timeout: 20_000 };
const overStdio = async (args) => cliServer(args);
const overHttp = async (args) => ({ url: (await listening(args)).url });
const httpServer = async (era) => (await startSdkHttp(era)).config;

describe.each([
  ['stdio to stdio', overStdio, sdkStdio],
  ['HTTP to HTTP', overHttp, httpServer],
  ['stdio to HTTP', overStdio, httpServer],
  ['HTTP to stdio', overHttp, sdkStdio],
])('a tap from %s', (path, front, back) => {
  test.each(['legacy', 'modern'])(
    'carries progress, input requests and cancellation in the %s era',
    async (era) => {
      const file = tempFile('tap.wirelens');
      const tap = await front(['tap', '--record', file, ...serverArgs(await back(era))]);
      const { client, call, notices } = await connectOfficial(tap, era);
      expect(client.getServerVersion()?.name).toBe('sdk-fixture');
      expect((await client.listTools()).tools.map(({ name }) => name)).toContain('echo');
      expect(await call('echo', { message: 'ünïcode' })).toBe('Echo: ünïcode');
      expect(JSON.parse(await call('elicit')).content).toEqual({ name: 'Grace' });
      const mirrored = era === 'modern' && path.endsWith('to HTTP') ? 'north' : null;
      expect(JSON.parse(await call('header', { region: 'north' })).header).toBe(mirrored);

      // The call is cancelled by its own progress, which therefore came while it ran.
      const cancel = new AbortController();
      const onprogress = ({ progress }) => progress === 2 && cancel.abort();
      await expect(
        call('slow', { steps: 500, stepMs: 30 }, { signal: cancel.signal, onprogress }),
      ).rejects.toThrow(/abort/i);
      await expect.poll(() => call('cancellations'), PATIENT).toBe('1');

      if (era === 'modern') await client.listen({ toolsListChanged: true });
      await call('change_lists');
      await expect.poll(() => notices, PATIENT).toContain('notifications/tools/list_changed');

      await expect.poll(() => textsFrom('server', file).join('\n'), PATIENT).toContain('list_changed');
      expect(textsFrom('server', file).filter((text) => text.includes('Echo: ünïcode'))).toHaveLength(1);
      expect(textsFrom('client', file).filter((text) => text.includes('ünïcode'))).toHaveLength(1);
      const records = recordsIn(file);
      expect(records[0].source).toBe('tap');
      const isCancellation = ({ cause, text }) =>
        cause === 'cancelled' || text?.includes('notifications/cancelled');
      expect(records.filter(isCancellation)).toHaveLength(1);
    },
  );
});

test.each([
  ['the reverse proxy', overHttp],
  ['the bridge', overStdio],
])('%s reaches a server of the old HTTP+SSE transport', async (_, front) => {
  const file = tempFile('tap.wirelens');
  const { url } = await startEverything('sse');
  const { call } = await connectOfficial(await front(['tap', '--record', file, '--url', url]));
  expect(await call('echo', { message: 'old' })).toBe('Echo: old');
  await expect.poll(() => textsFrom('server', file).join(), PATIENT).toContain('Echo: old');
  const { findings } = JSON.parse((await runCli(['check', file, '--json'])).stdout);
  expect(findings.map(({ rule }) => rule)).toEqual(['deprecated-feature']);
  const recording = await OpenedRecording.read(file);
  expect(connectionState(recording).transport).toBe('sse');
  await recording.close();
});

test('hosts that share one stdio server and use the same ids each get their own response', async () => {
  const file = tempFile('tap.wirelens');
  const tap = await listening(['tap', '--record', file, ...serverArgs(sdkStdio('modern'))]);
  const hosts = await Promise.all([1, 2, 3].map(() => connectOfficial(tap, 'modern')));
  const totals = hosts.map(() => new Set());
  const results = hosts.map(({ call }, at) =>
    call('slow', { steps: at + 3, stepMs: 50 }, { onprogress: ({ total }) => totals[at].add(total) }),
  );
  expect(await Promise.all(results)).toEqual(['finished 3 steps', 'finished 4 steps', 'finished 5 steps']);
  expect(totals).toEqual([new Set([3]), new Set([4]), new Set([5])]);

  await tap.stop();
  const recording = await OpenedRecording.read(file);
  const pairs = [...flows(recording)]
    .filter(({ name }) => name === 'slow')
    .map(({ request, response }) => [
      request.message.value.params.arguments.steps,
      JSON.parse(response.text).content[0].text,
    ]);
  await recording.close();
  expect(pairs.toSorted()).toEqual([3, 4, 5].map((steps) => [steps, `finished ${steps} steps`]));
});

test('findings blame a host for its own fault, and not for sharing a bridge with others', async () => {
  const file = tempFile('tap.wirelens');
  const tap = await listening(['tap', '--record', file, ...serverArgs(sdkStdio())]);
  for (const era of ['modern', 'legacy', 'legacy']) await (await connectOfficial(tap, era)).call('elicit');
  await (
    await fetch(tap.url, { method: 'POST', body: '{"jsonrpc":"1.0","method":"notifications/initialized"}' })
  ).text();
  await tap.stop();
  const { findings } = JSON.parse((await runCli(['check', file, '--json'])).stdout);
  const fault = recordsIn(file).find(({ text }) => text?.includes('"jsonrpc":"1.0"'));
  const errors = findings.filter(({ severity }) => severity === 'error');
  expect(new Set(errors.map(({ seq }) => seq)), JSON.stringify(errors)).toEqual(new Set([fault.seq]));
});
