import { expect, test } from 'vitest';
import { catalogOf } from '../../../src-main/recording/flows/list-view';
import { OpenedRecording } from '../../../src-main/recording/store/opened-recording';
import { runCli } from '../../support/cli';
import { fixturePath } from '../../support/servers';
import { tempFile } from '../../support/temp';

const STOPPED = 'tools/list gave only empty pages for 2';
const server = (kind: string) => [
  '--timeout',
  '2',
  '--',
  process.execPath,
  fixturePath('empty-pages-server.js'),
  kind,
];

test('endless empty pages stop at the timeout, and the recording says why', async () => {
  const file = tempFile('list.wirelens');
  const steps = tempFile(
    'list.wirelens.yaml',
    'version: 1\ntests:\n  - { name: listed, steps: [{ list: tools }] }',
  );
  const [listed, tested, checked] = await Promise.all([
    runCli(['list', 'tools', '--record', file, ...server('endless')]),
    runCli(['test', steps, ...server('endless')]),
    runCli(['check', ...server('endless')]),
  ]);
  expect(listed).toMatchObject({ code: 3, stderr: expect.stringContaining(STOPPED) });
  expect(tested).toMatchObject({ code: 3, stdout: expect.stringContaining(STOPPED) });
  expect(checked.stdout + checked.stderr).toContain(STOPPED);

  const recording = await OpenedRecording.read(file);
  expect(catalogOf(recording, 'tools').view.problem).toContain(STOPPED);
  await recording.close();
});

test('a list that keeps giving items may take longer than the timeout', async () => {
  const { code, stdout } = await runCli(['list', 'tools', '--json', ...server('sparse')]);
  expect(code).toBe(0);
  expect(JSON.parse(stdout).tools).toHaveLength(30);
});
