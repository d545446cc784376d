import { existsSync, readdirSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import type { Host } from '../../../src-main/apps/rpc/host';
import { Workspace } from '../../../src-main/apps/rpc/workspace';
import type { ServerConfig } from '../../../src-shared/server-config';
import { isRunning, readBack } from '../../support/faults';
import { rawStdio, startSdkHttp } from '../../support/servers';

const CYCLES = 200;
const AT_ONCE = 4;

setFlagsFromString('--expose-gc');
const collectGarbage: () => void = runInNewContext('gc');

function held() {
  const handles = process.getActiveResourcesInfo().filter((kind) => !/Timeout|Immediate|Req/.test(kind));
  return { handles: handles.length, files: existsSync('/dev/fd') ? readdirSync('/dev/fd').length : 0 };
}

/** Connects, lists and closes as the window does. */
async function cycle(workspace: Workspace, server: ServerConfig) {
  const session = workspace.live(workspace.connect(server));
  expect((await session.connection.list('tools')).items.length).toBeGreaterThan(0);
  await workspace.close(session.id);
  const { records } = await readBack(session.recording.path);
  const parts = [session, session.connection, session.recording].map((part) => new WeakRef(part));
  return { parts, pids: records.flatMap(({ pid }) => pid ?? []) };
}

test.each([
  ['stdio', async () => rawStdio(), CYCLES],
  ['HTTP', async () => (await startSdkHttp('legacy')).config, 0],
])(
  '200 cycles over %s leave no process, handle or session behind',
  { timeout: 240_000 },
  async (_, start, processes) => {
    const server = await start();
    const workspace = new Workspace({} as Host, () => {});
    // The first connection starts what is made once, such as the watchdog.
    await cycle(workspace, server);
    const before = held();

    const cycles: Awaited<ReturnType<typeof cycle>>[] = [];
    while (cycles.length < CYCLES) {
      const names = Array.from({ length: AT_ONCE }, (__, lane) => `lane ${lane}`);
      cycles.push(...(await Promise.all(names.map((name) => cycle(workspace, { ...server, name })))));
    }

    const pids = new Set(cycles.flatMap((made) => made.pids));
    expect(pids.size).toBe(processes);
    expect([...pids].filter(isRunning)).toEqual([]);
    await expect.poll(() => held().handles).toBeLessThanOrEqual(before.handles);
    await expect.poll(() => held().files).toBeLessThanOrEqual(before.files);
    const survivors = () => {
      collectGarbage();
      return cycles.filter(({ parts }) => parts.some((part) => part.deref())).length;
    };
    await expect.poll(survivors, { timeout: 20_000 }).toBe(0);
  },
);
