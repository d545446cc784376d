import { join } from 'node:path';
import { ROOT } from './paths';
import { tempFile } from './temp';

export type Views = Record<string, { html?: string; ui?: object }>;

export const viewsFile = (views: Views) => tempFile('views.json', JSON.stringify(views));

/** The end of a command line for tests/servers/app-server.js. */
export const appServerArgs = (file: string) => [
  '--',
  process.execPath,
  join(ROOT, 'tests/servers/app-server.js'),
  file,
];

/** A view that initializes. It keeps what it is sent in `heard`, and has `send` and `request`. */
export const viewHtml = (
  body = '',
  appCapabilities = {},
) => `<!doctype html><html lang="en"><title>View</title><script>
  const heard = (window.heard = []);
  const waiting = new Map();
  window.send = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
  window.request = (method, params) =>
    new Promise((resolve) => send({ id: waiting.set(waiting.size + 1, resolve).size, method, params }));
  addEventListener('message', ({ data }) => {
    if (!data.method) return waiting.get(data.id)?.(data);
    heard.push(data);
    if (data.id !== undefined) send({ id: data.id, result: {} });
  });
  window.started = request('ui/initialize', {
    protocolVersion: '2026-01-26',
    appInfo: { name: 'view', version: '1' },
    appCapabilities: ${JSON.stringify(appCapabilities)},
  }).then(({ result }) => (send({ method: 'ui/notifications/initialized' }), result));
</script><body>${body}</body></html>`;
