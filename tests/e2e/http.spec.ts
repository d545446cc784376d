import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, type Server } from 'node:net';
import { json } from 'node:stream/consumers';
import { createServer as createTlsServer } from 'node:tls';
import { generate } from 'selfsigned';
import { expect, test } from '../support/app';
import { button, callTool, ERAS, option, pick, result } from '../support/catalog';
import { filterLog, row, rowCount } from '../support/log';
import { type Era, serverArgs, startSdkHttp } from '../support/servers';
import { tempFile } from '../support/temp';
import { expectStatus, failure, tab } from './shell';

const listening: Server[] = [];
test.afterAll(() => listening.forEach((server) => server.close()));

async function listen(server: Server): Promise<number> {
  listening.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

for (const era of ERAS) {
  test(`calls that are cancelled, endless, without a response or cut off end clearly in the ${era} era`, async ({
    launch,
  }) => {
    const server = await startSdkHttp(era);
    const { page } = await launch({ args: serverArgs(server.config) });

    await test.step('a header is mirrored where the protocol version has that', async () => {
      await callTool(page, 'header', { region: 'Zürich' });
      const header = era === 'modern' ? '"=?base64?WsO8cmljaA==?="' : 'null';
      await expect(result(page)).toContainText(`"header": ${header}`);
    });

    await test.step('a cancellation is a notice in the legacy era, and a closed stream in the new', async () => {
      await callTool(page, 'slow', { steps: '2000' });
      await expect(result(page)).toContainText(/step \d+ of 2000/);
      await page.keyboard.press('ControlOrMeta+.');
      await expect(result(page)).toContainText(/Cancelled.*The call was cancelled/s);
      await expect(async () => {
        await callTool(page, 'cancellations');
        await expect(result(page).locator('pre')).toHaveText('1', { timeout: 2000 });
      }).toPass();
      await filterLog(page, 'method:notifications/cancelled');
      await expect.poll(() => rowCount(page)).toBe(era === 'modern' ? 0 : 1);
    });

    await test.step('a server that asks forever', async () => {
      await callTool(page, 'ask_forever');
      // In the legacy era the input requests are the server's own requests, and this server gives up after 100.
      await expect(result(page)).toContainText(era === 'modern' ? 'Stopped after 25 rounds' : /Error.*100/);
    });

    await test.step('a server that never responds', async () => {
      await page.keyboard.press('ControlOrMeta+e');
      await tab(page, 'Protocol').click();
      await page.getByLabel('Request timeout').fill('2');
      await button(page, 'Save and connect').click();
      await expectStatus(page, 'Connected');
      await callTool(page, 'slow', { steps: '1', stepMs: '100000' });
      await expect(result(page)).toContainText(/Timed out.* 2 s/);
    });

    await test.step('progress outlasts the timeout, and then the stream drops', async () => {
      await callTool(page, 'slow', { steps: '2000', stepMs: '100' });
      await expect(result(page)).toContainText(/step (2[2-9]|[3-9]\d|\d{3}) of 2000/);
      await server.stop();
      await expect(result(page).getByRole('status')).toHaveText('No response');
      await expect(result(page)).toContainText('The response broke off before its end.');
      await filterLog(page, 'method:tools/call name:header');
      await expect(row(page, /Zürich.*ok/)).toBeVisible();
    });
  });
}

test('a tool with an invalid header annotation is shown as excluded, with the reason', async ({ launch }) => {
  const properties = { region: { type: 'string', 'x-mcp-header': 'two words' } };
  const results = {
    'server/discover': { supportedVersions: ['2026-07-28'], capabilities: { tools: {} } },
    'tools/list': { tools: [{ name: 'ship', inputSchema: { type: 'object', properties } }] },
  };
  const port = await listen(
    createServer(async (request, response) => {
      const { id, method } = await json(request);
      response.setHeader('content-type', 'application/json');
      response.end(
        JSON.stringify({ jsonrpc: '2.0', id, result: { resultType: 'complete', ...results[method] } }),
      );
    }),
  );
  const { page } = await launch({ args: [`http://127.0.0.1:${port}/mcp`] });
  await expect(option(page, 'ship')).toContainText('excluded');
  await pick(page, 'ship');
  await expect(page.locator('.notice', { hasText: 'Excluded' })).toContainText(
    '$.properties.region is not a valid header name',
  );
});

/** The SDK fixture behind TLS, with a certificate from a CA of its own. */
async function serveTls(era: Era, { requestCert }: { requestCert: boolean }) {
  const issue = (value: string, options: object) =>
    generate([{ name: 'commonName', value }], { keyType: 'ec', algorithm: 'sha256', ...options });
  const ca = await issue('Test CA', { extensions: [{ name: 'basicConstraints', cA: true }] });
  const { cert, private: key } = await issue('127.0.0.1', {
    ca: { key: ca.private, cert: ca.cert },
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
  });
  const behind = new URL((await startSdkHttp(era)).url);
  const port = await listen(
    createTlsServer({ cert, key, ca: ca.cert, requestCert }, (socket) => {
      const upstream = connect(Number(behind.port), behind.hostname).on('error', () => socket.destroy());
      socket.on('error', () => upstream.destroy());
      socket.pipe(upstream).pipe(socket);
    }),
  );
  return { url: `https://127.0.0.1:${port}/mcp`, ca: ca.cert, cert, key };
}

for (const era of ERAS) {
  test(`a private CA and a client certificate open a server that needs both in the ${era} era`, async ({
    launch,
  }) => {
    const { url, ca, cert, key } = await serveTls(era, { requestCert: true });
    const { page } = await launch({ args: [url] });
    await expect(failure(page)).toContainText(/certificate/);
    await button(page, 'Server settings').click();
    await tab(page, 'TLS').click();
    for (const [name, pem] of Object.entries({
      'CA certificate': ca,
      'Client certificate': cert,
      'Client key': key,
    }))
      await page.getByRole('textbox', { name }).fill(tempFile('file.pem', pem));
    await button(page, 'Save and connect').click();
    await callTool(page, 'echo', { message: 'in private' });
    await expect(result(page)).toContainText('Echo: in private');
    await expect(page.getByText('TLS not verified')).toHaveCount(0);
  });

  test(`skipping verification opens an untrusted server, and is marked, in the ${era} era`, async ({
    launch,
  }) => {
    const { url } = await serveTls(era, { requestCert: false });
    const { page } = await launch({ args: [url] });
    await expect(failure(page)).toContainText(/certificate/);
    await button(page, 'Server settings').click();
    await tab(page, 'TLS').click();
    await page.getByLabel('Skip verification').check();
    await button(page, 'Save and connect').click();
    await callTool(page, 'echo', { message: 'unchecked' });
    await expect(result(page)).toContainText('Echo: unchecked');
    await expect(page.getByText('TLS not verified')).toBeVisible();
  });
}
