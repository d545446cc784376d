// The main process's guards around a view. They are set up for the first view, and stay. Only one view runs at a
// time and the page has no other frame, so all that the page itself did not do is that view's doing.
import { COMMANDS } from '@shared/commands';
import { type Permission, type Sandbox, VIEW_SCHEME } from '@shared/mcp-apps/sandbox';
import { BrowserWindow, Menu, protocol, session, type WebContents, type WebFrameMain } from 'electron';
import { PAGE_URL } from './page';
import { SandboxedView } from './sandboxed-view';
import { eventOfConsole } from './view-console';

/** Nothing can listen on port 0. WebRTC and `preconnect` pass no request filter, but they do use the proxy. */
const NOWHERE = 'socks5://127.0.0.1:0';
const ABORTED = -3;
const PAGE = new URL(PAGE_URL);
const PAGE_ORIGIN = `${PAGE.protocol}//${PAGE.host}`;

let view: SandboxedView | undefined;
let cleared: Promise<unknown> = Promise.resolve();

const named = (url: string): SandboxedView | undefined => (view?.url === url ? view : undefined);
const isViewFrame = (frame?: WebFrameMain | null): boolean => Boolean(frame?.parent && !frame.parent.parent);
const withoutHash = (url: string): string => url.split('#')[0] ?? '';

function guardRequests(page: WebContents): void {
  protocol.handle(
    VIEW_SCHEME,
    ({ url }) => named(withoutHash(url))?.response() ?? new Response(null, { status: 404 }),
  );
  session.defaultSession.webRequest.onBeforeRequest(
    ({ url, resourceType, frame, webContentsId }, respond) => {
      const { protocol: scheme, host } = new URL(url);
      const isPages = host === PAGE.host && (frame ? !frame.parent : scheme === PAGE.protocol);
      const isDevTools = scheme === 'devtools:' && webContentsId !== page.id;
      const isOwn = view !== undefined && url.startsWith(view.url);
      respond({ cancel: !(isPages || isDevTools || isOwn || view?.mayLoad(url, resourceType)) });
    },
  );
  session.defaultSession.on('will-download', (event) => event.preventDefault());
  page.setWebRTCIPHandlingPolicy('disable_non_proxied_udp');
}

function guardNavigation(page: WebContents): void {
  page.on('will-frame-navigate', (event) => {
    const { url, frame, isMainFrame } = event;
    if (isMainFrame) return;
    const isAllowed = isViewFrame(frame)
      ? named(withoutHash(url))
      : url.startsWith('about:') || view?.mayLoad(url, 'subFrame');
    if (!isAllowed) event.preventDefault();
  });
  page.on('did-start-navigation', ({ url, frame, isMainFrame, isSameDocument }) => {
    if (isMainFrame || isSameDocument || !isViewFrame(frame) || named(withoutHash(url))) return;
    view?.report({ event: 'blocked', url, what: 'navigation' });
    view?.end('It tried to navigate away. A view opens a link with ui/open-link.');
  });
  page.on('did-fail-load', (_event, code, description, url) => {
    if (code !== ABORTED) named(url)?.end(`It did not load: ${description}.`);
  });
  for (const event of ['did-navigate', 'render-process-gone', 'destroyed'])
    page.on(event as 'destroyed', () => view?.end('The window was reloaded or closed.'));
}

function permissionsIn(name: string, mediaTypes: (string | undefined)[] = []): Permission[] {
  if (name === 'media') return mediaTypes.map((type) => (type === 'audio' ? 'microphone' : 'camera'));
  if (name === 'geolocation') return ['geolocation'];
  return name === 'clipboard-sanitized-write' ? ['clipboardWrite'] : [];
}

function guardPermissions(): void {
  session.defaultSession.setPermissionRequestHandler((_contents, name, grant, details) => {
    if (details.isMainFrame) return grant(name === 'clipboard-sanitized-write');
    const permissions = permissionsIn(name, 'mediaTypes' in details ? details.mediaTypes : []);
    if (view && permissions.length > 0) void view.ask(permissions).then(grant);
    else grant(false);
  });
  session.defaultSession.setPermissionCheckHandler((_contents, name, _origin, { isMainFrame, mediaType }) => {
    const [permission] = permissionsIn(name, [mediaType]);
    if (isMainFrame && name === 'clipboard-sanitized-write') return true;
    return permission !== undefined && view?.granted.has(permission) === true;
  });
}

/** The page does not hear the keys that are pressed in a view, and the view can swallow Tab. */
function keepWayOut(page: WebContents): void {
  page.on('before-input-event', (event, { type, key, code, control, meta, alt, shift }) => {
    const isHeld = (process.platform === 'darwin' ? meta : control) && !alt && !shift;
    const { keys } = COMMANDS.palette;
    const isKey = key.toUpperCase() === keys || code === `Key${keys}`;
    if (type !== 'keyDown' || !isHeld || !isKey || !page.focusedFrame?.parent) return;
    event.preventDefault();
    Menu.getApplicationMenu()?.getMenuItemById('palette')?.click();
  });
}

function reachOnly(hosts: string[]): Promise<void> {
  // Under `npm run dev` the page comes over HTTP.
  const own = PAGE.protocol === 'http:' ? [PAGE.host] : [];
  const proxyBypassRules = ['<-loopback>', ...own, ...hosts].join(';');
  return session.defaultSession.setProxy({ proxyRules: NOWHERE, proxyBypassRules });
}

/** Nothing that a view or its frames stored or opened is left for the next. */
async function clearUp(): Promise<void> {
  await reachOnly([]);
  await session.defaultSession.closeAllConnections();
  await session.defaultSession.clearData({
    dataTypes: ['cookies', 'localStorage', 'indexedDB', 'fileSystems', 'serviceWorkers'],
    excludeOrigins: [PAGE_ORIGIN],
    originMatchingMode: 'origin-in-all-contexts',
  });
}

const [window] = BrowserWindow.getAllWindows();
if (!window) throw new Error('The window has closed.');
const page = window.webContents;
guardRequests(page);
guardNavigation(page);
guardPermissions();
keepWayOut(page);
page.on('console-message', (line) => {
  if (line.frame?.parent) view?.report(eventOfConsole(line));
});

export const sandbox: Sandbox = {
  async openSandbox(contents) {
    view?.end('Another view was opened.');
    const opened = (view = new SandboxedView(contents));
    // The last view could store things until its frame went, which was after it was closed.
    await (cleared = cleared.then(clearUp, clearUp).then(() => reachOnly(opened.hosts)));
    return opened.url;
  },
  sandboxEvents: async (url) =>
    named(url)?.events.take() ?? [{ event: 'ended', message: 'Another view was opened.' }],
  grantPermission: async (url, id, granted) => named(url)?.grant(id, granted),
  async closeSandbox(url) {
    if (!named(url)) return;
    view?.end('It was closed.');
    view = undefined;
    await (cleared = cleared.then(clearUp, clearUp));
  },
};

export function inspectAt(x: number, y: number): void {
  const zoom = page.getZoomFactor();
  page.openDevTools({ mode: 'detach' });
  page.inspectElement(Math.round(x * zoom), Math.round(y * zoom));
}
