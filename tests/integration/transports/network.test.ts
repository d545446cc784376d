import { X509Certificate } from 'node:crypto';
import dns from 'node:dns';
import { connect, createServer } from 'node:net';
import { generate } from 'selfsigned';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import type { ServerConfig } from '@shared/server-config';
import { listen, serveHttp } from '../../servers/transports/http-fixture';
import { tempFile } from '../../support/temp';
import { open, startFailure } from './harness';

const RESPONSE = '{"jsonrpc":"2.0","id":1,"result":{}}';

const ca = await generate([{ name: 'commonName', value: 'Test CA' }], {
  keyType: 'ec',
  algorithm: 'sha256',
  extensions: [{ name: 'basicConstraints', cA: true }],
});

async function issue(name: string, dates = {}) {
  const altNames = [
    name === '127.0.0.1' ? { type: 7 as const, ip: name } : { type: 2 as const, value: name },
  ];
  const { cert, private: key } = await generate([{ name: 'commonName', value: name }], {
    keyType: 'ec',
    algorithm: 'sha256',
    ca: { key: ca.private, cert: ca.cert },
    extensions: [{ name: 'subjectAltName', altNames }],
    ...dates,
  });
  return { cert, key };
}

const saved = (content: string | Buffer) => tempFile('file.pem', content);
const serveResponses = (tls?: Parameters<typeof serveHttp>[1]) =>
  serveHttp((_, response) => response.end(RESPONSE), tls);
const deliver = async (settings: Omit<ServerConfig, 'name'>) => (await open(settings)).send('{}');

// No name reaches a real resolver: two.test has two loopback addresses, and the others have none.
beforeEach(() => {
  for (const name of ['http_proxy', 'https_proxy', 'all_proxy', 'no_proxy']) {
    vi.stubEnv(name, undefined).stubEnv(name.toUpperCase(), undefined);
  }
  const { lookup } = dns;
  vi.spyOn(dns, 'lookup').mockImplementation((hostname, options, done) => {
    if (hostname === '127.0.0.1') return lookup(hostname, options, done);
    const addresses = [
      { address: '127.0.0.1', family: 4 },
      { address: '::1', family: 6 },
    ];
    const error = Object.assign(new Error('getaddrinfo ENOTFOUND'), {
      code: 'ENOTFOUND',
      syscall: 'getaddrinfo',
      hostname,
    });
    setImmediate(() => (hostname === 'two.test' ? done(null, addresses) : done(error)));
  });
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe('reaching a server', () => {
  test('a name that does not resolve is a DNS failure', async () => {
    expect((await deliver({ url: 'http://none.test/mcp' })).failure).toMatchObject({
      stage: 'dns',
      message: expect.stringContaining('none.test'),
    });
  });

  test('a closed port lists each address that was tried', async () => {
    const { port, stop } = await serveResponses();
    stop();
    const evidence = [expect.stringContaining(`127.0.0.1:${port}`), expect.stringContaining(`::1:${port}`)];
    expect((await deliver({ url: `http://two.test:${port}` })).failure).toMatchObject({
      stage: 'tcp',
      evidence,
    });
    expect(await startFailure({ url: `ws://two.test:${port}` })).toMatchObject({ stage: 'tcp', evidence });
    expect(await startFailure({ url: `tcp://two.test:${port}` })).toMatchObject({ stage: 'tcp', evidence });
  });

  test('a port that speaks something else says so', async () => {
    const { port } = await listen(createServer((socket) => socket.end('220 ready for mail\r\n')));
    expect((await deliver({ url: `http://127.0.0.1:${port}` })).failure?.message).toMatch(
      /did not respond in HTTP/,
    );
    expect((await deliver({ url: `https://127.0.0.1:${port}` })).failure?.message).toMatch(
      /does not speak TLS/,
    );
  });

  test.each([70_000, 3_000_000])(
    'a body of %i bytes that only the closing socket ends arrives whole',
    async (size) => {
      const body = `{"jsonrpc":"2.0","id":1,"result":"${'x'.repeat(size)}"}`;
      const { port } = await listen(
        createServer((socket) => socket.once('data', () => socket.end(`HTTP/1.0 200 OK\r\n\r\n${body}`))),
      );
      const link = await open({ url: `http://127.0.0.1:${port}` });
      expect((await link.send('{}')).failure).toBeUndefined();
      expect(link.texts()[0] === body).toBe(true);
    },
  );

  test('a URL without a scheme is refused with what to write', async () => {
    expect(await startFailure({ url: 'localhost:3000/mcp' })).toMatchObject({
      stage: 'config',
      advice: expect.stringContaining('http://'),
    });
  });
});

describe('TLS', () => {
  test('a private CA is refused until it is given, however its file was saved', async () => {
    const { url } = await serveResponses(await issue('127.0.0.1'));
    expect((await deliver({ url })).failure).toMatchObject({
      stage: 'tls',
      message: expect.stringContaining('unknown CA'),
    });
    const forms = [
      ca.cert,
      `\uFEFF${ca.cert.replaceAll('\n', '\r\n')}`,
      `# Ours\n${ca.cert}\n\n`,
      new X509Certificate(ca.cert).raw,
    ];
    for (const form of forms) expect((await deliver({ url, tls: { caFile: saved(form) } })).status).toBe(200);
  });

  test('a CA that the system trusts still counts beside the server’s own', async () => {
    const { url } = await serveResponses(await issue('127.0.0.1'));
    vi.stubEnv('SSL_CERT_FILE', saved(ca.cert));
    expect((await deliver({ url, tls: { caFile: saved((await issue('other.test')).cert) } })).status).toBe(
      200,
    );
  });

  test('the real problem with a certificate is named', async () => {
    const tls = { caFile: saved(ca.cert) };
    const expired = await serveResponses(
      await issue('127.0.0.1', { notBeforeDate: new Date(2020, 0), notAfterDate: new Date(2021, 0) }),
    );
    expect((await deliver({ url: expired.url, tls })).failure?.message).toMatch(/has expired/);
    const misnamed = await serveResponses(await issue('other.test'));
    expect((await deliver({ url: misnamed.url, tls })).failure?.message).toMatch(/for another name/);
  });

  test('skipping verification works and shows in the log', async () => {
    const { url } = await serveResponses(await issue('other.test'));
    const link = await open({ url, tls: { skipVerification: true } });
    expect((await link.send('{}')).status).toBe(200);
    expect(link.notices()).toEqual([expect.stringContaining('verification is off')]);
  });

  test('a client certificate goes to the server, and not to where it redirects', async () => {
    const demanding = { ...(await issue('127.0.0.1')), ca: ca.cert, requestCert: true };
    const other = await serveResponses(demanding);
    const own = await serveHttp(
      (_, response) => response.writeHead(307, { Location: other.url }).end(),
      demanding,
    );
    const client = await issue('client.test');
    const tls = { caFile: saved(ca.cert), certFile: saved(client.cert), keyFile: saved(client.key) };
    expect((await deliver({ url: own.url, tls })).failure?.message).toMatch(
      /asks for a client certificate|closed the connection/,
    );
    expect([own.seen.length, other.seen.length]).toEqual([1, 0]);
    expect((await deliver({ url: other.url, tls })).status).toBe(200);
  });

  test('a file that is missing, no certificate or the wrong key is named', async () => {
    const { url } = await serveResponses(await issue('127.0.0.1'));
    const [missing, junk, wrongKey] = [tempFile('gone'), saved('hello'), saved(ca.private)];
    const certFile = saved((await issue('client.test')).cert);
    for (const [file, tls] of [
      [missing, { caFile: missing }],
      [junk, { caFile: junk }],
      [wrongKey, { certFile, keyFile: wrongKey }],
    ] as const) {
      expect(await startFailure({ url, tls })).toMatchObject({
        stage: 'config',
        message: expect.stringContaining(file),
      });
    }
  });
});

describe('proxies', () => {
  /** Responds to plain requests itself, and joins every tunnel to one loopback port. */
  async function serveProxy(tunnelPort?: number) {
    const proxy = await serveResponses();
    const tunnels: (string | undefined)[][] = [];
    proxy.server.on('connect', (request, socket) => {
      tunnels.push([request.url, request.headers['proxy-authorization']]);
      if (!tunnelPort) return void socket.end('HTTP/1.1 407 No\r\n\r\n');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(connect(tunnelPort, '127.0.0.1').on('error', () => {})).pipe(socket);
    });
    return { ...proxy, tunnels };
  }

  test('plain HTTP goes through the proxy and shows the route, while loopback goes direct', async () => {
    const [proxy, local] = [await serveProxy(), await serveResponses()];
    vi.stubEnv('http_proxy', `ann:hunter2@127.0.0.1:${proxy.port}`);
    const link = await open({ url: 'http://mcp.test/mcp' });
    await link.send('{}');
    expect(link.texts()).toEqual([RESPONSE]);
    expect(link.all('http-request')[0]?.proxy).toBe(`http://***@127.0.0.1:${proxy.port}`);
    expect((await deliver({ url: local.url })).status).toBe(200);
    expect(proxy.seen).toMatchObject([
      { url: 'http://mcp.test/mcp', headers: { 'proxy-authorization': `Basic ${btoa('ann:hunter2')}` } },
    ]);
  });

  test('HTTPS and secure WebSockets are tunnelled, with the server’s own CA', async () => {
    const target = await serveResponses(await issue('mcp.test'));
    new WebSocketServer({ server: target.server }).on('connection', (socket) => socket.send(RESPONSE));
    const proxy = await serveProxy(target.port);
    vi.stubEnv('HTTPS_PROXY', `http://ann:pw@127.0.0.1:${proxy.port}`);
    const tls = { caFile: saved(ca.cert) };
    expect((await deliver({ url: 'https://mcp.test/mcp', tls })).status).toBe(200);
    await expect.poll((await open({ url: 'wss://mcp.test/mcp', tls })).texts).toEqual([RESPONSE]);
    expect(proxy.tunnels).toEqual(
      Array.from({ length: 2 }, () => ['mcp.test:443', `Basic ${btoa('ann:pw')}`]),
    );
    expect((await startFailure({ url: 'wss://mcp.test/mcp' })).stage).toBe('tls');
  });

  test('a proxy that refuses or is down gets the blame', async () => {
    const proxy = await serveProxy();
    vi.stubEnv('HTTPS_PROXY', proxy.origin);
    expect((await deliver({ url: 'https://mcp.test' })).failure?.message).toMatch(/proxy refused.*407/);
    expect((await startFailure({ url: 'wss://mcp.test' })).message).toMatch(/proxy refused.*407/);
    proxy.stop();
    expect((await deliver({ url: 'https://mcp.test' })).failure?.message).toMatch(/connect to the proxy/);
  });
});
