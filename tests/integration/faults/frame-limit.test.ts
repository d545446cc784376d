// The limit of one frame wherever else frames pass: in HTTP responses, and in and out of taps.
import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BoundedBytes } from '../../../src-main/platform/bounded-bytes';
import { tooLarge } from '../../../src-main/proxy/frames';
import { LIMITS } from '../../../src-shared/limits';
import { EVENT_STREAM, JSON_TYPE, serveHttp } from '../../servers/transports/http-fixture';
import { runCli, startCli } from '../../support/cli';
import { scripted } from '../../support/connection';
import { serverArgs } from '../../support/servers';
import { listening, recordsIn } from '../../support/serving';
import { tempFile } from '../../support/temp';

const PAST = LIMITS.frameBytes + 1;
const MODERN = ['--protocol', '2026-07-28'];

function padded(start: string, bytes: number): Buffer {
  const frame = Buffer.alloc(bytes, 'x');
  frame.write(start);
  frame.write('"}}', bytes - 3);
  return frame;
}

/** Responds to a call with a frame of this many bytes. */
const responding = (bytes: number, asEvent: boolean) =>
  serveHttp(({ body }, response) => {
    const { id, method } = JSON.parse(body);
    const start = `{"jsonrpc":"2.0","id":${id},"result":{"supportedVersions":["2026-07-28"],"capabilities":{},"tools":[],"content":[{"type":"text","text":"whole"}],"padding":"`;
    const frame = padded(start, method === 'tools/call' ? bytes : 500);
    if (!asEvent) return response.writeHead(200, JSON_TYPE).end(frame);
    response.writeHead(200, EVENT_STREAM).write('data: ');
    response.write(frame);
    return response.end('\n\n');
  });

test.each([
  ['a JSON body', false],
  ['an event', true],
])('%s of exactly the limit is a response, and one byte more is named', async (_, asEvent) => {
  const call = async (bytes: number, heapMib: number, path = tempFile('limit.wirelens')) =>
    runCli(['call', 'go', '--record', path, ...MODERN, '--url', (await responding(bytes, asEvent)).url], {
      env: { NODE_OPTIONS: `--max-old-space-size=${heapMib}` },
    });
  expect(await call(LIMITS.frameBytes, 768)).toMatchObject({ code: 0, stdout: 'whole\n' });
  const path = tempFile('past.wirelens');
  expect(await call(PAST, 96, path)).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/The response is .* past the limit of 128 MiB/),
  });
  expect(recordsIn(path).filter(({ fullSize }) => fullSize)).toMatchObject([{ fullSize: PAST }]);
  expect(statSync(path).size).toBeLessThan(2 ** 20);
});

test('a proxy passes on a request of exactly the limit, and refuses one byte more with 413', async () => {
  const server = await serveHttp((_, response) => response.writeHead(202).end());
  const tap = await listening(['tap', '--url', server.url]);
  const post = (bytes: number) =>
    fetch(tap.url, {
      method: 'POST',
      body: padded('{"jsonrpc":"2.0","method":"big","params":{"a":"', bytes),
    });
  const refused = await post(PAST);
  expect([refused.status, await refused.text()]).toEqual([413, expect.stringContaining('128 MiB')]);
  expect((await post(LIMITS.frameBytes)).status).toBe(202);
  expect(server.seen.map(({ body }) => body.length)).toEqual([LIMITS.frameBytes]);
});

const CALL = '{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"go"}}';
const TOO_LARGE = { id: 7, error: { message: expect.stringContaining('past the limit of 128 MiB') } };

test('a request past the limit gets an error under its own id, which the TypeScript SDK writes last', async () => {
  const { child, done } = startCli(['tap', '--url', (await responding(500, false)).url]);
  child.stdin.write(padded('{"method":"tools/call","params":{"arguments":{"a":"', PAST));
  child.stdin.end(',"jsonrpc":"2.0","id":7}\n');
  expect(JSON.parse((await done).stdout)).toMatchObject({
    id: 7,
    error: { message: 'The message is past Wirelens’s limit for one frame, 128 MiB.' },
  });
});

test.each([
  ['{"method":"m","params":{"id":1},"id":"a\\"b","more":"xx', '"a\\"b"'],
  ['{ "id" : 9007199254740993, "params": {"a":"xx', '9007199254740993'],
  ['{"method":"m","params":{"id":1,"a":"xx', 'null'],
  ['{"method":"m","id":12', 'null'],
  ['{"id":1,"result":{"method":"xx', 'null'],
  ['[{"id":1,"method":"m","params":{"a":"xx', 'null'],
])('a message that starts with %s is refused under the id %s', (start, id) => {
  expect(tooLarge({ bytes: Buffer.from(start) }).toString()).toContain(`"id":${id},`);
});

test.each([
  ['xx"},"jsonrpc":"2.0","id":7}\r', '7'],
  ['xx"}, "id": "a\\"b", "jsonrpc": "2.0" }\n', '"a\\"b"'],
  ['xx","id":7}}', 'null'],
  ['xx","id":7},"jsonrpc":"2.0"}', 'null'],
  ['xx,\\"id\\":7}', 'null'],
])('a request that ends with %j is refused under the id %s', (end, id) => {
  const kept = new BoundedBytes(50);
  for (const byte of Buffer.from(`{"method":"m","params":{"a":"${'x'.repeat(25)}${end}`))
    kept.add(Buffer.of(byte));
  expect(tooLarge(kept.take()).toString()).toContain(`"id":${id},`);
});

test.each([false, true])(
  'a stdio host is told that a response is past the limit (event: %s)',
  async (asEvent) => {
    const { url } = await responding(PAST, asEvent);
    expect(JSON.parse((await runCli(['tap', '--url', url], { input: CALL })).stdout)).toMatchObject(
      TOO_LARGE,
    );
  },
);

test.each([
  ['first', `{ jsonrpc: '2.0', id, result }`],
  ['last', `{ result, jsonrpc: '2.0', id }`],
])('an HTTP host is told that a response with its id %s is past the limit', async (_, frame) => {
  const server = scripted(`serveLines(toolHandlers({ go: { async run(_, { id }) {
    const result = textResult('x'.repeat(${PAST}));
    await writeLine(JSON.stringify(${frame}));
    return NO_RESPONSE;
  } } }));`);
  const tap = await listening(['tap', ...serverArgs(server)]);
  const post = (body: string) =>
    fetch(tap.url, { method: 'POST', body, signal: AbortSignal.timeout(20_000) }).then((response) =>
      response.json(),
    );
  expect(await post(CALL)).toMatchObject(TOO_LARGE);
  expect(await post('{"jsonrpc":"2.0","id":8,"method":"ping"}')).toMatchObject({ id: 8, result: {} });
});
