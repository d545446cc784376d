// A call has one outcome and one duration, whoever reads it.
import { expect, onTestFinished, test } from 'vitest';
import { Log } from '../../src-main/analysis/log/log';
import { latencyOf } from '../../src-main/analysis/rules/latency';
import { createEngineApi } from '../../src-main/apps/rpc/engine-api';
import type { Host } from '../../src-main/apps/rpc/host';
import { Workspace } from '../../src-main/apps/rpc/workspace';
import { flowAt } from '../../src-main/recording/flows/flows';
import { sourceOf } from '../../src-main/workflows/export/source';
import { type Span, spansOf } from '../../src-main/workflows/export/spans';
import { fixturePath, nodeServer } from '../support/servers';

test('a timeout with a late response, and a task that fails, read alike everywhere', async () => {
  const workspace = new Workspace({} as Host, () => {});
  onTestFinished(() => workspace.closeAll());
  const engine = createEngineApi(workspace);
  const session = workspace.connect(nodeServer('late', [fixturePath('late-server.js')]));
  const { recording, connection } = workspace.live(session);
  await connection.ready();
  const finish = async (name: string, asTask: boolean, timeoutSeconds: number) => {
    connection.server = { ...connection.server, timeoutSeconds };
    const seq = await engine.call({ session, method: 'tools/call', name, asTask });
    await expect.poll(async () => (await engine.callView({ session, seq }))?.outcome).not.toBe('pending');
    return (await engine.callView({ session, seq }))!;
  };
  const slow = await finish('slow', false, 0.05);
  await expect.poll(() => flowAt(recording, slow.seq)?.lateResponse).toBeDefined();
  const job = await finish('job', true, 60);

  expect([slow.outcome, slow.response, job.outcome]).toEqual(['timeout', undefined, 'tool-error']);
  expect(job.duration).toBeGreaterThan(100);

  const log = new Log(recording, () => {});
  const rows = (filter: string, mode: 'paired' | 'wire') =>
    log.view(`method:tools/call ${filter}`, mode).page(0, 9).rows;
  expect(rows('', 'paired')).toMatchObject([
    { status: 'timeout', duration: slow.duration, summary: 'slow → late response' },
    { status: 'error', duration: job.duration, summary: 'job → The job broke.' },
  ]);
  expect(rows('', 'wire').map(({ status }) => status)).toEqual(['timeout', 'late', 'error', 'task']);
  expect(rows('is:error', 'wire').map(({ seq }) => seq)).toEqual([slow.seq, job.seq]);
  expect(rows('is:request name:job duration>100ms', 'wire')).toHaveLength(1);

  const spans: Span[] = [];
  for await (const batch of spansOf(sourceOf(recording))) spans.push(...batch);
  expect(
    spans
      .filter(({ name }) => name.startsWith('tools/call'))
      .map(({ attributes, start, end }) => [attributes['error.type'], end - start]),
  ).toEqual([
    ['timeout', expect.closeTo(slow.duration!)],
    ['tool_error', expect.closeTo(job.duration!)],
  ]);

  expect(latencyOf(recording).find(({ method }) => method === 'tools/call')).toMatchObject({
    count: 1,
    medianMs: job.duration,
  });
});
