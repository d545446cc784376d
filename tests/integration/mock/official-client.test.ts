import { describe, expect, test } from 'vitest';
import { connectOfficial } from '../../support/official-client';
import { sdkStdio, serverArgs } from '../../support/servers';
import { cliServer, listening } from '../../support/serving';
import { tempFile } from '../../support/temp';

/** What a host sees of a session. */
async function session({ client, call, notices }, era) {
  if (era === 'modern') await client.listen({ toolsListChanged: true });
  const progress = [];
  const seen = {
    server: client.getServerVersion(),
    tools: (await client.listTools()).tools.map(({ name }) => name),
    sum: await call('add', { a: 1, b: 2 }),
    handles: [await call('create_handle'), await call('create_handle')],
    slow: await call(
      'slow',
      { steps: 3, stepMs: 20 },
      { onprogress: (step) => progress.push(step.progress) },
    ),
    // The official client can drop the progress that comes just before a live server's response.
    progress: progress.slice(0, 2),
    asked: await call('two_rounds'),
    link: await call('elicit_url'),
    changed: await call('change_lists'),
  };
  await expect.poll(() => notices, { timeout: 10_000 }).toContain('notifications/tools/list_changed');
  return seen;
}

const recordings = {};
async function recorded(era) {
  const file = tempFile(`${era}.wirelens`);
  const host = await connectOfficial(cliServer(['tap', '--record', file, ...serverArgs(sdkStdio(era))]), era);
  const seen = await session(host, era);
  await host.client.close();
  return { file, seen };
}

describe.each([
  ['stdio', async (args) => cliServer(args)],
  ['HTTP', async (args) => ({ url: (await listening(args)).url })],
])('over %s', (_, start) => {
  test.each([
    ['legacy', 'legacy'],
    ['modern', 'modern'],
    ['legacy', 'modern'],
  ])('a %s host gets the responses of a %s recording', async (hostEra, recordedEra) => {
    const { file, seen } = (recordings[recordedEra] ??= await recorded(recordedEra));
    expect(new Set(seen.handles).size).toBe(2);
    expect(seen.progress).toEqual([1, 2]);

    const host = await connectOfficial(await start(['mock', file]), hostEra);
    // This also puts the ids and progress tokens out of step with the recorded ones.
    await expect(host.call('add', { a: 1, b: 3 })).rejects.toThrow(
      'The nearest recorded call is tools/call add {"a":1,"b":2}, which differs at $.arguments.b.',
    );
    expect(await session(host, hostEra)).toEqual(seen);
    expect(await host.call('add', { b: 2, a: 1 })).toBe('3');
    expect(await host.call('create_handle')).toBe(seen.handles[1]);
  });
});
