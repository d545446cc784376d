// The official client checks the fixtures, so that a failure elsewhere is not theirs.
import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { connectOfficial } from '../support/official-client';
import {
  everythingStdio,
  fixturePath,
  legacyTasksStdio,
  sdkStdio,
  startEverything,
  startSdkHttp,
} from '../support/servers';
import { SYNC_RUN } from '../support/programs';

describe.each([
  ['stdio', 'modern'],
  ['stdio', 'legacy'],
  ['http', 'modern'],
  ['http', 'legacy'],
] as const)('the SDK fixture over %s in the %s era', (transport, era) => {
  const serve = async (served) =>
    transport === 'stdio' ? sdkStdio(served) : (await startSdkHttp(served)).config;

  it('serves tools, input requests, resources, completions and changes', async () => {
    const { client, call, notices } = await connectOfficial(await serve('both'), era);
    await client.listTools();
    expect(await call('add', { a: 2, b: 3 })).toBe('5');
    expect(await call('use_handle', JSON.parse(await call('create_handle')))).toBe('kept');
    expect(JSON.parse(await call('header', { region: 'eu' })).header).toBe(
      transport === 'http' && era === 'modern' ? 'eu' : null,
    );
    expect(await call('two_rounds')).toMatch(/Grace.*file:\/\/\/project/);
    expect(await call('elicit_url')).toContain('accept');
    expect(await call('sample_tools')).toContain('tools: 1');

    const abort = new AbortController();
    const slow = call('slow', { steps: 1000 }, { signal: abort.signal, onprogress: () => abort.abort() });
    await expect(slow).rejects.toThrow(/abort/i);
    await expect.poll(() => call('cancellations')).toBe('1');

    const { completion } = await client.complete({
      ref: { type: 'ref/prompt', name: 'trip' },
      argument: { name: 'city', value: '' },
      context: { arguments: { country: 'norway' } },
    });
    expect(completion.values).toEqual(['bergen', 'oslo']);
    const { contents } = await client.readResource({ uri: 'fixture://cities/norway/oslo' });
    expect(contents[0].text).toBe('oslo is in norway');

    const uri = 'fixture://counter';
    if (era === 'modern') await client.listen({ toolsListChanged: true, resourceSubscriptions: [uri] });
    else await client.subscribeResource({ uri });
    await call('update_resource');
    await call('change_lists');
    await expect.poll(() => notices).toContain('notifications/resources/updated');
    await expect.poll(() => notices).toContain('notifications/tools/list_changed');
    expect(await call('extra')).toBe('extra');
  });

  it('refuses the other era when told to serve only this one', async () => {
    const config = await serve(era);
    expect(await (await connectOfficial(config, era)).call('echo', { message: 'hi' })).toBe('Echo: hi');
    await expect(connectOfficial(config, era === 'modern' ? 'legacy' : 'modern')).rejects.toThrow(/version/i);
  });
});

it.each(['stdio', 'http', 'sse'] as const)('server-everything responds over %s', async (transport) => {
  const config = transport === 'stdio' ? everythingStdio() : (await startEverything(transport)).config;
  expect(await (await connectOfficial(config)).call('echo', { message: 'hi' })).toBe('Echo: hi');
});

it('the hand-written tasks server runs an optional task as a plain call', async () => {
  const { call } = await connectOfficial(legacyTasksStdio());
  expect(await call('task_optional', { steps: 1 })).toBe('counted to 1');
});

it('the raw server echoes arguments byte for byte', () => {
  const args = '{"id": 9007199254740993,"ratio":1.0,"s":"}\\"","arguments":[{}]}';
  const input = `{"id":1,"method":"tools/call","params":{"_meta":{"arguments":{}},"name":"exact","arguments":${args}}}\n`;
  const { stdout } = spawnSync(process.execPath, [fixturePath('raw-server.js')], { input, ...SYNC_RUN });
  expect(stdout).toContain(`"structuredContent":${args}}}`);
  expect(JSON.parse(stdout).result.content[0].text).toBe(args);
});
