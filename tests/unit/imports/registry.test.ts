import { expect, onTestFinished, test } from 'vitest';
import { pickServer, readConfig } from '../../../src-main/workflows/host-config/read-config';
import { searchRegistry } from '../../../src-main/workflows/host-config/registry';
import { missingVariables } from '../../../src-main/connect/config/variables';
import { startRegistry, TIDES } from '../../servers/registry';

const read = (values = {}) => readConfig(JSON.stringify(TIDES), undefined, values);

test('each package and remote becomes a server, and one that cannot run says why', () => {
  const { servers } = read({ harbour: 'St Ives', TIDES_KEY: 'k', region: 'eu', token: 't' });
  expect(servers).toMatchObject([
    { server: { command: 'npx', args: ['-y', '@example/tides@1.2.0', 'St Ives', '--units', 'm'] } },
    { server: { name: 'tides (pypi)', command: 'uvx', args: ['tides==1.2.0'] } },
    {
      server: {
        command: 'docker',
        args: ['run', '-i', '--rm', '--mount', 'src=/t,dst={to}', '-e', 'MODE', 'example.com/tides:1.2.0'],
        env: { MODE: 'quiet' },
      },
    },
    { problem: expect.stringContaining('this one is mcpb') },
    {
      server: {
        url: 'https://eu.example.com/mcp',
        transport: 'http',
        headers: { Authorization: 'Bearer t' },
      },
    },
  ]);
  expect(servers[0].server.env).toEqual({ TIDES_KEY: 'k' });
});

test('a required variable with no value is asked for at the start, and an optional one is left out', () => {
  expect(missingVariables(pickServer(read(), 'tides (npm)'))).toMatchObject([
    { name: 'harbour' },
    { name: 'TIDES_KEY', description: 'Your API key', secret: true },
  ]);
  const remote = pickServer(read(), 'tides (remote)');
  expect(remote.headers).toBeUndefined();
  expect(missingVariables(remote)).toMatchObject([{ name: 'region', choices: ['eu', 'us'] }]);
  expect(readConfig(JSON.stringify(TIDES).replace('--units', '')).servers[0].problem).toContain(
    'has no name',
  );
  expect(read({ units: 'yd' }).servers[0].problem).toContain('units must be one of m, ft');
});

test('a search follows its cursor, and a wrong address is named', async () => {
  const { url, requests, stop } = await startRegistry();
  onTestFinished(stop);
  const first = await searchRegistry(`${url}/`, ' gauge ');
  const second = await searchRegistry(`${url}/v0.1/servers`, 'gauge', first.nextCursor);
  expect([first.servers.length, second.servers.length, second.nextCursor]).toEqual([30, 5, undefined]);
  expect(requests[0]).toBe('/v0.1/servers?search=gauge&version=latest&limit=30');
  expect(pickServer(readConfig(second.servers[0].text))).toMatchObject({
    name: 'gauge-30',
    transport: 'sse',
  });
  await expect(searchRegistry(`${url}/elsewhere`, 'a')).rejects.toThrow('it responded with HTTP 404');
});
