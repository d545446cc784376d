import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findServer } from '../../src-main/apps/cli/find-server';
import { parseOpenArguments } from '../../src-main/apps/cli/open-arguments';
import { serverFromEntry } from '../../src-main/connect/config/server-entry';
import { understand } from '../../src-main/workflows/host-config/understand';
import { quoteCommandLine } from '../../src-shared/command-line';
import { serverOfLine, serverOfWords } from '../../src-shared/server-target';

const readings = (text: string) => [
  async () => findServer({ url: text }, []),
  async () => findServer({}, [text]),
  async () => (await parseOpenArguments([text], '/')).server,
  async () => understand(text).servers[0] ?? Promise.reject(new Error(understand(text).problems[0])),
];

test.each([
  ['localhost:3000/mcp', 'http://localhost:3000/mcp'],
  ['localhost', 'http://localhost'],
  ['127.0.0.1:8000?a=1&b=2', 'http://127.0.0.1:8000?a=1&b=2'],
  ['[::1]:80/sse', 'http://[::1]:80/sse'],
  ['box.internal:8080/mcp', 'http://box.internal:8080/mcp'],
  ['wss://example.test/mcp', 'wss://example.test/mcp'],
  ['unix:///tmp/mcp.sock', 'unix:///tmp/mcp.sock'],
])('%s is %s wherever it is typed', async (text, url) => {
  for (const read of readings(text)) expect(await read()).toEqual({ name: serverOfLine(text).name, url });
  expect(serverFromEntry('a', { url: text }).url).toBe(url);
});

test.each([
  ['ftp://example.test/', /must start with one of http:\/\//],
  ['localhost:99999', /not a valid URL/],
  ['https://me:hunter2@:80', /^https:\/\/\*\*\*@:80 is not a valid URL/],
])('%s gets the same refusal wherever it is typed', async (text, message) => {
  for (const read of readings(text)) await expect(read()).rejects.toThrow(message);
});

test.each([
  'node',
  './localhost',
  'bin/server',
  'example.test/mcp',
  'C:\\mcp\\server.exe',
  'C://mcp/server.exe',
])('%s is a command', (word) => {
  expect(serverOfWords([word, 'localhost:3000'])).toMatchObject({ command: word, args: ['localhost:3000'] });
});

test('options may follow a URL, and arguments may not', async () => {
  const { server } = await parseOpenArguments(['localhost:3000', '-H', 'A: b'], '/');
  expect(server?.headers).toEqual({ A: 'b' });
  await expect(parseOpenArguments(['localhost:3000', 'more'], '/')).rejects.toThrow('takes no arguments');
});

test('a line names the same server as its words', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[a-k./][\w./ -]{0,9}$/), fc.array(fc.string()), (command, args) => {
      expect(serverOfLine(quoteCommandLine([command, ...args]))).toEqual(serverOfWords([command, ...args]));
    }),
    { seed: 1 },
  );
});
