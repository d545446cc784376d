import { createServer } from 'node:net';
import { expect, test } from 'vitest';
import { listen } from '../../servers/transports/http-fixture';
import { client, firstText } from '../../support/connection';
import { payloadBytes } from '../../support/faults';

const RESPONSE = (id: unknown) =>
  `{"jsonrpc":"2.0","id":${id},"result":{"content":[{"type":"text","text":"é😀"}]}}`;
const NOTICE = '{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"hi"}}';
const head = (type: string, framing: string) =>
  `HTTP/1.1 200 OK\r\nContent-Type: ${type}\r\nConnection: close\r\n${framing}\r\n\r\n`;

const SHAPES = {
  'a JSON body': (id: unknown) => {
    const body = RESPONSE(id);
    return { head: head('application/json', `Content-Length: ${Buffer.byteLength(body)}`), body };
  },
  'an event stream': (id: unknown) => ({
    head: head('text/event-stream', 'Cache-Control: no-cache'),
    body: `event: message\ndata: ${NOTICE}\n\ndata: ${RESPONSE(id)}\n\n`,
  }),
};

/** Responds to each request with the first `cut.at` bytes of a whole response, then hangs up. */
async function cuttingServer(shape: (id: unknown) => { head: string; body: string }) {
  const cut = { at: Infinity, bodySent: Buffer.alloc(0), whole: false };
  const server = createServer((socket) => {
    let request = '';
    socket.on('data', (chunk) => {
      request += chunk;
      const id = /"id":(\d+).*\}$/.exec(request)?.[1];
      if (!id) return;
      const response = shape(id);
      const bytes = Buffer.from(response.head + response.body);
      cut.bodySent = bytes.subarray(response.head.length, cut.at);
      cut.whole = cut.at >= bytes.length;
      socket.end(bytes.subarray(0, cut.at));
    });
  });
  return { cut, url: `http://127.0.0.1:${(await listen(server)).port}/mcp` };
}

test.each(Object.entries(SHAPES))(
  '%s cut at any byte ends the call, and keeps what came',
  async (_, shape) => {
    const { cut, url } = await cuttingServer(shape);
    const { connection, call, records } = client({ name: 'cut', url, protocol: '2026-07-28' });
    await connection.open({ bare: true });

    for (cut.at = 0; !cut.whole; cut.at++) {
      const before = records().length;
      const outcome = await call('x').catch((error) => error);
      const added = records().slice(before);
      const kept = Buffer.concat(added.filter(({ from }) => from !== 'client').map(payloadBytes));
      const where = `cut at ${cut.at}, after ${JSON.stringify(String(cut.bodySent))}`;

      for (const [json] of cut.bodySent.toString('latin1').matchAll(/\{.*/g))
        expect(kept.toString('latin1'), where).toContain(json);
      if (outcome instanceof Error) {
        expect(cut.whole, where).toBe(false);
        expect(outcome.message, where).toMatch(/clos|ended|broke|cut|not.*JSON/i);
        expect(added.at(-1), where).toMatchObject({ type: 'connection' });
      } else expect(firstText(outcome), where).toBe('é😀');
      expect(connection.status, where).toBe('ready');
    }
  },
);
