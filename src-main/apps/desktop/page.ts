import { readFile } from 'node:fs/promises';
import { extname, posix } from 'node:path';
import { VIEW_SCHEME } from '@shared/mcp-apps/sandbox';
import { app, protocol, session } from 'electron';
import { distPath } from '../../platform/bundled';

const SCHEME = 'app';
const TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

export const PAGE_URL =
  (!app.isPackaged && process.env.WIRELENS_DEV_URL) || `${SCHEME}://wirelens/index.html`;

/** Has to run before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
    { scheme: VIEW_SCHEME, privileges: { standard: true, secure: true } },
  ]);
  // A view's script must not take the focus from a field, and with it what is typed next.
  app.commandLine.appendSwitch('enable-blink-features', 'BlockingFocusWithoutUserActivation');
}

/** The page has a scheme of its own, because on `file:` it could read any file. */
export function servePage(): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const path = posix.normalize(new URL(url).pathname);
    const body = await readFile(distPath(`renderer${path}`)).catch(() => undefined);
    return new Response(body, {
      status: body ? 200 : 404,
      headers: { 'content-type': TYPES[extname(path)] ?? 'application/octet-stream' },
    });
  });
  session.defaultSession.setPermissionRequestHandler((_contents, permission, grant) =>
    grant(permission === 'clipboard-sanitized-write'),
  );
  // The spell checker would download its dictionaries.
  session.defaultSession.setSpellCheckerLanguages([]);
}
