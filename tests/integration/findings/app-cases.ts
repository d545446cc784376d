import { client, exchange, server, tool } from '../../support/findings';
import type { Cases } from './cases';
import { lists } from './message-cases';

const uri = 'ui://orders/board.html';
const withMeta = (_meta: object) => lists(tool({ _meta }));
const withUi = (ui: object = {}) => withMeta({ ui: { resourceUri: uri, ...ui } });
const serves = (contents: object = {}) => [
  withUi(),
  exchange(
    2,
    'resources/read',
    { uri },
    {
      contents: [{ uri, mimeType: 'text/html;profile=mcp-app', text: '<p>Orders</p>', ...contents }],
    },
  ),
];
const page = (text: string, csp?: unknown) => serves({ text, _meta: { ui: { csp } } });
const refuses = (what: string) => [
  withUi(),
  client({ id: 2, method: 'resources/read', params: { uri: what } }),
  server({ id: 2, error: { code: -32002, message: 'Resource not found' } }),
];
const returns = (result: object, ui?: object) => [
  withUi(ui),
  exchange(2, 'tools/call', { name: 'a' }, result),
];
const runs = (event: object) => [
  returns({ content: [{ type: 'text', text: '3 orders' }] }),
  { type: 'app-event', event: 'opened', call: 6, uri, message: '' },
  { type: 'app-message', view: 8, from: 'view', text: '{"jsonrpc":"2.0","id":2,"method":"ui/initialize"}' },
  { type: 'app-event', view: 8, ...event },
];
const CLOSES = runs({ event: 'closed', message: 'You stopped it.' });
const SCRIPT = '<script src="https://cdn.example.com/chart.js"></script>';

export const appCases: Cases = {
  'app-never-initializes': {
    fires: [[runs({ event: 'stalled', message: 'Not yet.' }), 'Not yet.']],
    silent: [CLOSES],
  },
  'app-forbidden-tool': {
    fires: [[runs({ event: 'refused', tool: 'b', message: 'It called b.' }), 'It called b.']],
    silent: [CLOSES],
  },
  'app-blocked-request': {
    fires: [[runs({ event: 'blocked', url: 'https://example.com', message: 'Blocked.' }), 'Blocked.']],
    silent: [CLOSES],
  },
  'app-exception': {
    fires: [
      [runs({ event: 'exception', level: 'error', message: 'Uncaught TypeError' }), 'Uncaught TypeError'],
    ],
    silent: [runs({ event: 'console', level: 'error', message: 'Retrying' })],
  },
  'app-invalid-meta': {
    fires: [
      [withUi({ resourceUri: 'https://example.com/view' }), 'has to start with ui://'],
      [withUi({ visibility: 'app' }), '_meta.ui.visibility has to be an array'],
      [withMeta({ ui: uri }), 'has to be an object'],
    ],
    silent: [withUi({ visibility: ['app'] }), withMeta({ ui: { visibility: ['model', 'app'] } })],
  },
  'app-csp-on-tool': {
    fires: [
      [withUi({ csp: {} }), '_meta.ui.csp, which belongs on its resource'],
      [withUi({ permissions: { camera: {} } }), '_meta.ui.permissions'],
    ],
    silent: [page('<p></p>', {})],
  },
  'app-older-key': {
    fires: [
      [withMeta({ 'openai/outputTemplate': uri }), '"openai/outputTemplate"], but not _meta.ui.resourceUri'],
      [withMeta({ 'ui/resourceUri': uri }), 'but not _meta.ui.resourceUri'],
      [serves({ _meta: { 'openai/widgetCSP': {} } }), 'but not _meta.ui.csp'],
    ],
    silent: [withMeta({ 'openai/outputTemplate': uri, 'ui/resourceUri': uri, ui: { resourceUri: uri } })],
  },
  'app-no-fallback': {
    fires: [
      [returns({ content: [] }), 'the content of its result is empty'],
      [
        returns({ content: [{ type: 'text', text: ' ' }], structuredContent: {} }),
        'has a view',
        ['structured-content-only'],
      ],
    ],
    silent: [
      returns({ content: [{ type: 'text', text: '3 orders' }] }),
      returns({ content: [] }, { visibility: ['app'] }),
    ],
  },
  'app-view-unreadable': {
    fires: [
      [refuses(uri), 'the view of "a", cannot be read: Resource not found (-32002)'],
      [serves({ text: '' }), 'has no text and no blob'],
    ],
    silent: [refuses('ui://orders/other.html'), serves({ text: undefined, blob: btoa('<p>Orders</p>') })],
  },
  'app-mime-type': {
    fires: [
      [serves({ mimeType: 'text/html+skybridge' }), 'has the mimeType "text/html+skybridge"'],
      [serves({ mimeType: undefined }), 'has no mimeType'],
    ],
    silent: [serves()],
  },
  'app-invalid-csp': {
    fires: [
      [page('<p></p>', { connect_domains: [] }), '"connect_domains", which is none of connectDomains'],
      [page('<p></p>', { connectDomains: 'https://example.com' }), 'has to be an array'],
      [page('<p></p>', { connectDomains: ['*'] }), 'has "*", which is no origin'],
      [page('<p></p>', { frameDomains: ['https://example.com; script-src *'] }), 'which is no origin'],
    ],
    silent: [page('<p></p>', { resourceDomains: ['https://*.example.com', 'example.com:8443', 'blob:'] })],
  },
  'app-undeclared-origin': {
    fires: [
      [page(SCRIPT), '"https://cdn.example.com/chart.js", which csp.resourceDomains does not allow'],
      [page(SCRIPT, { connectDomains: ['https://cdn.example.com'] }), 'csp.resourceDomains'],
      [page('<style>@import url(//fonts.example.com/a.css);</style>'), 'fonts.example.com'],
      [page('<IFRAME SRC=https://example.com/map></IFRAME>'), 'csp.frameDomains'],
      [page('<script>fetch("https://api.example.com/v1")</script>'), 'csp.connectDomains'],
      [page('<script type="module">import a from "https://esm.example.com/a"</script>'), 'esm.example.com'],
    ],
    silent: [
      page(SCRIPT, { resourceDomains: ['https://*.example.com'] }),
      page(
        `<!-- ${SCRIPT} --><a href="https://example.com">Help</a><svg xmlns="http://www.w3.org/2000/svg"/>`,
      ),
      page('<script>\n// fetch("https://example.com")\nconst help = "https://example.com"</script>'),
    ],
  },
};
