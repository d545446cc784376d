import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Check } from '../../../src-main/workflows/probe/check';
import { Watcher } from '../../../src-main/connect/client/watcher';
import { Findings } from '../../../src-main/analysis/rules/findings';
import type { ServerConfig } from '../../../src-shared/server-config';
import { client } from '../../support/connection';
import { findingsInFile } from '../../support/findings';
import { connectOfficial } from '../../support/official-client';
import { CLI_PATH, ROOT } from '../../support/paths';
import {
  everythingStdio,
  nodeServer,
  sdkStdio,
  serverArgs,
  startEverything,
  startSdkHttp,
} from '../../support/servers';
import { tempDir, tempFile } from '../../support/temp';

type Calls = Record<string, object>;

const official = (name: string, ...args: string[]) =>
  nodeServer(name, [join(ROOT, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), ...args], {
    env: { MEMORY_FILE_PATH: tempFile('memory.jsonl', '') },
  });
const severe = (findings: Findings) => findings.list().filter(({ severity }) => severity !== 'info');

const SDK_CALLS: Calls = {
  ...Object.fromEntries(
    'image failing structured log elicit elicit_url sample two_rounds update_resource change_lists'
      .split(' ')
      .map((name) => [name, {}]),
  ),
  slow: { steps: 3, stepMs: 5 },
  header: { region: 'Zürich' },
};
const EVERYTHING_CALLS: Calls = {
  echo: { message: 'hi' },
  'get-tiny-image': {},
  'get-annotated-message': { messageType: 'error', includeImage: true },
  'get-resource-links': {},
  'get-resource-reference': { resourceType: 'Blob' },
  'get-structured-content': { location: 'Chicago' },
  'get-roots-list': {},
  'trigger-long-running-operation': { duration: 0.05, steps: 2 },
  'trigger-elicitation-request': {},
  'trigger-sampling-request': { prompt: 'hi' },
};

const INPUT_RESULTS = {
  'elicitation/create': '{"action":"accept","content":{"name":"Grace"}}',
  'sampling/createMessage': '{"role":"assistant","model":"by-hand","content":{"type":"text","text":"Sunny"}}',
};

/** Uses a server as the window does. */
async function use(server: ServerConfig, calls: Calls) {
  const watcher = new Watcher();
  const { connection, recording, call } = client(
    { ...server, logLevel: 'debug' },
    {
      onInputRequest: async ({ method }) => INPUT_RESULTS[method],
      onReady: (conversation) => watcher.begin(conversation),
      onNotification: (notice) => watcher.receive(notice),
    },
  );
  const findings = new Findings(recording);
  const { peer } = await connection.open();
  const tools = (await connection.list('tools')).items.map(({ value }: any) => value.name);
  expect(tools).toEqual(expect.arrayContaining(Object.keys(calls)));
  for (const [name, args] of Object.entries(calls)) await call(name, args);
  if (peer?.capabilities.resources)
    for (const { value } of (await connection.list('resources')).items)
      await connection.request('resources/read', { uri: value.uri });
  await connection.close();
  await findings.finish();
  expect(findings.fault).toBeUndefined();
  return severe(findings);
}

describe('correct traffic raises no error and no warning', () => {
  test.each<[string, () => Promise<ServerConfig> | ServerConfig, Calls]>([
    ['everything on stdio', everythingStdio, EVERYTHING_CALLS],
    ['everything on HTTP', async () => (await startEverything('http')).config, EVERYTHING_CALLS],
    ['everything on HTTP+SSE', async () => (await startEverything('sse')).config, EVERYTHING_CALLS],
    [
      'filesystem',
      () => official('filesystem', tempDir()),
      { list_allowed_directories: {}, read_text_file: { path: 'none' } },
    ],
    ['memory', () => official('memory'), { read_graph: {}, search_nodes: { query: 'a' } }],
    ['the SDK in the legacy era', () => sdkStdio('legacy'), SDK_CALLS],
    ['the SDK in the new era', () => sdkStdio('modern'), { ...SDK_CALLS, task_ask: {} }],
    ['the SDK in the legacy era on HTTP', async () => (await startSdkHttp('legacy')).config, SDK_CALLS],
    ['the SDK in the new era on HTTP', async () => (await startSdkHttp('modern')).config, SDK_CALLS],
  ])('%s', async (_, server, calls) => {
    expect(await use(await server(), calls)).toEqual([]);
  });

  test.each(['legacy', 'modern'] as const)(
    'the official client through a tap, in the %s era',
    async (era) => {
      const path = tempFile('tap.wirelens');
      const host = await connectOfficial(
        nodeServer('tap', [CLI_PATH, 'tap', '--record', path, ...serverArgs(sdkStdio(era))]),
        era,
      );
      await host.client.listTools();
      for (const name of ['structured', 'elicit', 'sample']) await host.call(name);
      await host.client.close();
      const findings = await findingsInFile(path);
      expect(findings.recording.requests('tools/call').length).toBeGreaterThanOrEqual(3);
      expect(severe(findings)).toEqual([]);
    },
  );

  test('the probes of a server that speaks both eras', async () => {
    const { connection, recording } = client(sdkStdio('both'));
    const findings = new Findings(recording);
    const { revisions, readiness } = await new Check(connection).run();
    expect(revisions.map(({ accepted }) => accepted)).toEqual([true, true, true, true, true]);
    expect([readiness, findings.list(), recording.requests('tools/call')]).toEqual([[], [], []]);
  });
});
