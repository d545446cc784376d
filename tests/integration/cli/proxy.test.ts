import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '../../support/cli';
import { startSdkHttp } from '../../support/servers';
import { tempFile } from '../../support/temp';

// Loopback never goes through a proxy, so the server has a name, which no real resolver is asked for.
const LOOPBACK_RESOLVER = `
  const dns = require('node:dns');
  const { lookup } = dns;
  dns.lookup = (_, ...rest) => lookup('127.0.0.1', ...rest);`;

test.each(['legacy', 'modern'] as const)(
  'a %s call goes through the proxy, unless NO_PROXY says so',
  async (era) => {
    const server = await startSdkHttp(era);
    const url = server.url.replace('127.0.0.1', 'mcp.test');
    const proxied: (string | undefined)[] = [];
    const proxy = createServer((incoming, outgoing) => {
      proxied.push(incoming.url);
      const upstream = request(
        server.url,
        { method: incoming.method, headers: incoming.headers },
        (fromServer) => {
          outgoing.writeHead(fromServer.statusCode!, fromServer.headers).flushHeaders();
          fromServer.pipe(outgoing);
        },
      );
      incoming.pipe(upstream.on('error', () => outgoing.destroy()));
    });
    onTestFinished(() => void proxy.close());
    await once(proxy.listen(0, '127.0.0.1'), 'listening');

    const call = (exceptions: string) =>
      runCli(['call', 'echo', 'message=hi', '--url', url], {
        env: {
          NODE_OPTIONS: `--require ${JSON.stringify(tempFile('resolver.cjs', LOOPBACK_RESOLVER))}`,
          http_proxy: `http://127.0.0.1:${proxy.address().port}`,
          no_proxy: undefined,
          NO_PROXY: exceptions,
        },
      });
    expect(await call('other.test, .test')).toMatchObject({ code: 0, stdout: 'Echo: hi\n' });
    expect(proxied).toEqual([]);
    expect(await call('other.test')).toMatchObject({ code: 0, stdout: 'Echo: hi\n' });
    expect(new Set(proxied)).toEqual(new Set([url]));
  },
);
