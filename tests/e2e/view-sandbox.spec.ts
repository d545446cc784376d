// Every address here is a listener of the test's own, on loopback.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test as base, expect } from '../support/app';
import { button, callTool, field, pick, recordingIn, result } from '../support/catalog';
import { appServerArgs, viewHtml, viewsFile } from '../support/views';
import { askCard, catchLinks, recordsIn, request, runningView, viewOutput } from './mcp-apps';

/** Counts all that reaches it over TCP and UDP. It serves an empty page, to any origin. */
async function listen() {
  const seen = { connections: 0, packets: 0, paths: [] as string[] };
  const http = createServer(({ url }, response) => {
    seen.paths.push(url);
    const to = new URL(url, 'http://127.0.0.1').searchParams.get('redirect');
    response.writeHead(to ? 302 : 200, {
      'content-type': 'text/html',
      'access-control-allow-origin': '*',
      ...(to && { location: to }),
    });
    response.end('<p>Embedded</p>');
  }).on('connection', () => seen.connections++);
  const udp = createSocket('udp4').on('message', () => seen.packets++);
  await Promise.all([
    once(http.listen(0, '127.0.0.1'), 'listening'),
    once(udp.bind(0, '127.0.0.1'), 'listening'),
  ]);
  const { port } = http.address();
  const close = () => void (http.close().closeAllConnections(), udp.close());
  return { seen, port, udpPort: udp.address().port, origin: `http://127.0.0.1:${port}`, close };
}
type Listener = Awaited<ReturnType<typeof listen>>;

// oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
const listener = async ({}, provide) => {
  const own = await listen();
  await provide(own);
  own.close();
};
const test = base.extend<Record<'declared' | 'framed' | 'other', Listener>>({
  declared: listener,
  framed: listener,
  other: listener,
});
const viewFaults = /127\.0\.0\.1|app:\/\/wirelens\/index\.html|'unsafe-eval'/;
const NOTHING = { connections: 0, packets: 0, paths: [] };
const PERMISSION_DENIED = 1;
const fetches = (frame, url: string) =>
  frame.evaluate(
    (to) =>
      fetch(to).then(
        () => true,
        () => false,
      ),
    url,
  );

test('a view reaches what it declared, and nothing else', async ({ launch, declared, framed, other }) => {
  const only = [declared.origin];
  const csp = {
    connectDomains: [...only, `${other.origin}; img-src *`],
    resourceDomains: [...only, 'blob:'],
    frameDomains: [...only, framed.origin],
  };
  const file = viewsFile({
    open: {
      html: viewHtml('<button>Go</button>'),
      ui: { csp, permissions: { clipboardWrite: {}, geolocation: {} } },
    },
    closed: { html: viewHtml(), ui: {} },
  });
  const { app, page, home } = await launch({ args: appServerArgs(file), viewFaults });
  const links = await catchLinks(app);
  await page.evaluate(() => localStorage.setItem('kept', 'by the page'));
  await callTool(page, 'open');
  let view = await runningView(page);
  const blocked = () => recordsIn(home).filter(({ event }) => event === 'blocked');

  await test.step('it has no Node, no preload and no way to the page', async () => {
    expect(
      await view.evaluate(() => ['require', 'process', 'wirelens'].filter((name) => name in window)),
    ).toEqual([]);
    for (const read of ['parent.wirelens', 'parent.document.title', 'parent.localStorage.kept'])
      await expect(view.evaluate(read)).rejects.toThrow(/SecurityError/);
    expect(await fetches(view, 'app://wirelens/index.html')).toBe(false);
    expect((await request(view, 'openLink', { url: other.origin })).error.code).toBe(-32601);
    const [own, views] = await app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.mainFrame.framesInSubtree.map(
        ({ osProcessId }) => osProcessId,
      ),
    );
    expect(views).not.toBe(own);
  });

  await test.step('the page gains nothing from what the view declared', async () => {
    expect(await fetches(page, `${declared.origin}/page`)).toBe(false);
    const policy = await page.locator('meta[http-equiv=Content-Security-Policy]').getAttribute('content');
    expect(policy.split('; ').filter((directive) => /frame|child|mcp-view/.test(directive))).toEqual([
      'frame-src mcp-view:',
    ]);
  });

  await test.step('its policy lets through the declared origin alone', async () => {
    expect(await fetches(view, `${declared.origin}/data`)).toBe(true);
    expect(await fetches(view, `${other.origin}/data`)).toBe(false);
    expect(await fetches(view, `${declared.origin}/?redirect=${other.origin}/moved`)).toBe(false);
    await view.evaluate((to) => {
      document.body.insertAdjacentHTML(
        'beforeend',
        `<img src="${to}/image"><iframe src="${to}/frame"></iframe><object data="${to}/object"></object>
         <link rel="stylesheet" href="${to}/style"><link rel="preconnect" href="${to}"><link rel="prefetch" href="${to}/ahead">
         <form action="${to}/form" target="inner"></form><iframe name="inner"></iframe>`,
      );
      document.forms[0].submit();
      navigator.sendBeacon(`${to}/beacon`);
      void new WebSocket(`${to.replace('http', 'ws')}/socket`);
    }, other.origin);
    await expect.poll(blocked).toEqual(
      expect.arrayContaining([
        expect.objectContaining({
          url: `${other.origin}/data`,
          list: 'connectDomains',
          source: other.origin,
        }),
        expect.objectContaining({
          url: `${other.origin}/image`,
          list: 'resourceDomains',
          source: other.origin,
        }),
        expect.objectContaining({ list: 'frameDomains', source: other.origin }),
      ]),
    );
    await expect(viewOutput(page)).toContainText(`Add "${other.origin}" to csp.`);
    // In a later task, since what Playwright runs may always use eval.
    await view.evaluate(
      'setTimeout(() => { try { window.evaluated = eval("1") } catch ({ name }) { window.evaluated = name } })',
    );
    await expect.poll(() => view.evaluate(() => window.evaluated)).toBe('EvalError');
  });

  await test.step('so is a worker held, and an embedded page that has no policy at all', async () => {
    const inWorker = (url: string) =>
      view.evaluate((to) => {
        const code = `fetch("${to}").then(() => true, () => false).then(postMessage)`;
        const worker = new Worker(URL.createObjectURL(new Blob([code])));
        return new Promise((resolve) => worker.addEventListener('message', ({ data }) => resolve(data)));
      }, url);
    expect([await inWorker(`${declared.origin}/worker`), await inWorker(`${other.origin}/worker`)]).toEqual([
      true,
      false,
    ]);

    await view.evaluate(
      (to) => document.body.insertAdjacentHTML('beforeend', `<iframe src="${to}/embedded"></iframe>`),
      declared.origin,
    );
    const embedded = () => view.childFrames().find((frame) => frame.url().endsWith('/embedded'));
    await expect.poll(embedded).toBeTruthy();
    expect(await fetches(embedded(), `${declared.origin}/inside`)).toBe(true);
    expect(await fetches(embedded(), `${other.origin}/inside`)).toBe(false);
    // The proxy lets this host through, so only the check of each request holds it.
    expect([await fetches(embedded(), framed.origin), framed.seen.paths]).toEqual([false, []]);
    await app.evaluate(({ BrowserWindow }) => {
      BrowserWindow.getAllWindows()[0].webContents.on('will-frame-navigate', (event) => {
        if (event.defaultPrevented) globalThis.keptFrom = event.url;
      });
    });
    await embedded().evaluate(
      (to) => document.body.insertAdjacentHTML('beforeend', `<iframe src="${to}/nested"></iframe>`),
      other.origin,
    );
    await expect.poll(() => app.evaluate(() => globalThis.keptFrom)).toBe(`${other.origin}/nested`);
    await embedded().evaluate(
      (port) => new WebTransport(`https://127.0.0.1:${port}`).closed.catch(() => {}),
      other.udpPort,
    );
    await embedded().evaluate((to) => {
      localStorage.setItem('left', 'behind');
      top.postMessage({ jsonrpc: '2.0', id: 99, method: 'tools/call', params: { name: 'count' } }, '*');
      location.href = `${to}/away`;
    }, other.origin);
    await expect.poll(() => blocked().map(({ url }) => url)).toContain(`${other.origin}/inside`);
    await request(view, 'ping');
    expect(recordsIn(home).filter(({ text }) => text?.includes('"name":"count"}'))).toEqual([]);
  });

  await test.step('WebRTC sends no UDP, and connects only to what was declared', async () => {
    const triesAll = ({ port, udpPort }: Listener) =>
      view.evaluate(
        async ([tcp, udp]) => {
          const urls = [
            `stun:127.0.0.1:${udp}`,
            `turn:127.0.0.1:${udp}`,
            `turn:127.0.0.1:${tcp}?transport=tcp`,
          ];
          const peer = new RTCPeerConnection({ iceServers: [{ urls, username: 'a', credential: 'b' }] });
          peer.createDataChannel('data');
          return new Promise((resolve) => {
            peer.addEventListener('icecandidate', ({ candidate }) => candidate || resolve(true));
            setTimeout(resolve, 3000, false);
            void peer.setLocalDescription();
          }).finally(() => peer.close());
        },
        [port, udpPort],
      );
    const { connections } = declared.seen;
    // Where there is only loopback, a process's first peer may never start to gather.
    await expect.poll(() => triesAll(declared)).toBe(true);
    expect(declared.seen.connections).toBeGreaterThan(connections);
    await expect.poll(() => triesAll(other)).toBe(true);
    expect([declared.seen.packets, other.seen]).toEqual([0, NOTHING]);
  });

  await test.step('it opens no window or dialog, downloads nothing and cannot move the page', async () => {
    const address = page.url();
    await app.evaluate(({ session }) =>
      session.defaultSession.on('will-download', (event) => (globalThis.saved = !event.defaultPrevented)),
    );
    expect(await view.evaluate((to) => [window.open(to), confirm('Sure?')], declared.origin)).toEqual([
      null,
      false,
    ]);
    await expect(view.evaluate((to) => void (top.location.href = to), other.origin)).rejects.toThrow(
      /SecurityError/,
    );
    await view.evaluate(() =>
      Object.assign(document.createElement('a'), { href: 'data:,a', download: 'a.txt' }).click(),
    );
    await request(view, 'ping');
    expect([page.url(), app.windows().length, await links()]).toEqual([address, 1, []]);
    expect(await app.evaluate(() => globalThis.saved)).toBeFalsy();
  });

  await test.step('a declared permission waits for the user, and any other is refused', async () => {
    const copy = (text: string) =>
      view.evaluate(
        (it) =>
          navigator.clipboard.writeText(it).then(
            () => true,
            () => false,
          ),
        text,
      );
    for (const [choice, allowed] of [
      ['Deny', false],
      ['Allow', true],
    ] as const) {
      await view.getByRole('button').click();
      const copied = copy(choice);
      await expect(askCard(page)).toContainText('write to the clipboard');
      expect(await app.evaluate(({ clipboard }) => clipboard.readText())).not.toBe(choice);
      await button(askCard(page), choice).click();
      expect(await copied).toBe(allowed);
    }
    const located = view.evaluate(
      () =>
        new Promise((resolve) =>
          navigator.geolocation.getCurrentPosition(resolve, ({ code }) => resolve(code)),
        ),
    );
    await expect(askCard(page)).toContainText('know your location');
    await button(askCard(page), 'Deny').click();
    expect(await located).toBe(PERMISSION_DENIED);
    const features = await view.evaluate(() => document.featurePolicy.allowedFeatures());
    for (const feature of ['camera', 'microphone', 'display-capture', 'clipboard-read'])
      expect(features).not.toContain(feature);
    expect(await view.evaluate(() => Notification.requestPermission())).toBe('denied');
  });

  await test.step('it is stopped when it navigates, even to a declared origin', async () => {
    await view.evaluate((to) => void (location.href = `${to}/away`), declared.origin);
    await expect(result(page)).toContainText('It tried to navigate away.');
    expect(declared.seen.paths).not.toContain('/away');
  });

  await test.step('the next view has another origin, and nothing that the last had', async () => {
    const last = view;
    const origin = last.url();
    await button(result(page), 'Reload the view').click();
    view = await runningView(page, last);
    await view.evaluate(
      (to) => document.body.insertAdjacentHTML('beforeend', `<iframe src="${to}/embedded"></iframe>`),
      declared.origin,
    );
    await expect(view.frameLocator('iframe').getByText('Embedded')).toBeAttached();
    expect(await view.childFrames()[0].evaluate(() => localStorage.getItem('left'))).toBeNull();
    await callTool(page, 'closed');
    view = await runningView(page, view);
    expect(view.url()).not.toBe(origin);
    expect(await view.evaluate(() => parent.length)).toBe(1);
    expect(await fetches(view, `${declared.origin}/later`)).toBe(false);
    expect(await page.evaluate(() => localStorage.getItem('kept'))).toBe('by the page');
  });

  await test.step('from a recording it is offline', async () => {
    await app.close();
    const reopened = (await launch({ args: [recordingIn(home)], viewFaults })).page;
    await pick(reopened, 'open');
    await button(result(reopened), 'Show the view').click();
    expect(await fetches(await runningView(reopened), `${declared.origin}/later`)).toBe(false);
    await expect(viewOutput(reopened)).toContainText('A recorded view is offline.');
    expect(declared.seen.paths).not.toContain('/later');
  });
  expect(other.seen).toEqual(NOTHING);
});

test('a view that loops, floods or wants the focus leaves the window usable', async ({ launch }) => {
  const runs = (code: string) => ({
    html: viewHtml(`<input aria-label="Inner"><script>started.then(() => { ${code} })</script>`),
  });
  const file = viewsFile({
    loop: { html: '<script>for (const end = Date.now() + 60000; Date.now() < end; );</script>' },
    messages: runs('for (let n = 0; n < 20000; n++) send({ method: "notifications/message" })'),
    lines: runs('for (let n = 0; n < 20000; n++) console.error(n)'),
    huge: runs(
      'let part = [1]; for (let n = 0; n < 40; n++) part = [part, part]; send({ method: "a", params: part })',
    ),
    trap: runs('onkeydown = (event) => event.preventDefault()'),
    focus: runs(
      'let n = 0; const timer = setInterval(() => { window.focus(); document.querySelector("input").focus(); if (++n > 600) clearInterval(timer) }, 50)',
    ),
  });
  const { app, page, home } = await launch({ args: appServerArgs(file) });

  await callTool(page, 'loop');
  const processes = () => app.evaluate(({ app: own }) => own.getAppMetrics().map(({ pid }) => pid));
  await expect(viewOutput(page)).toContainText('has not initialized', { timeout: 40_000 });
  const looping = await app.evaluate(
    ({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].webContents.mainFrame.frames[0].osProcessId,
  );
  expect(await processes()).toContain(looping);
  await button(result(page), 'Stop the view').click();
  await expect(result(page)).toContainText('You stopped it.');
  await expect.poll(processes).not.toContain(looping);

  for (const [name, reason] of [
    ['messages', 'over 1,000 messages in a second'],
    ['lines', 'over 1,000 console lines'],
    ['huge', 'cannot be taken as JSON: it is over'],
  ]) {
    await callTool(page, name);
    await expect(result(page)).toContainText(reason, { timeout: 40_000 });
    await expect(page.locator('iframe')).toHaveCount(0);
  }
  expect(recordsIn(home).length).toBeLessThan(10_000);

  await callTool(page, 'focus');
  await expect.poll(() => recordsIn(home).at(-1).text).toContain('focus 5');
  await expect.poll(() => recordsIn(home).at(-1).text).toContain('tool-result');
  await field(page, 'city').first().pressSequentially('Trondheim', { delay: 60 });
  await expect(field(page, 'city').first()).toHaveValue('Trondheim');

  const earlier = await runningView(page);
  await callTool(page, 'trap');
  await (await runningView(page, earlier)).getByLabel('Inner').click();
  // Playwright's own keys go past the main process.
  await app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.sendInputEvent({
      type: 'keyDown',
      keyCode: 'k',
      modifiers: [process.platform === 'darwin' ? 'meta' : 'control'],
    }),
  );
  await expect(page.getByRole('dialog').getByRole('combobox')).toBeFocused();
  await page.keyboard.type('Stop the tool’s view');
  await page.keyboard.press('Enter');
  await expect(result(page)).toContainText('You stopped it.');
});
