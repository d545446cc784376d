// A stdio server in the legacy era that does what no SDK would let it do.
import {
  initializeAs,
  NO_RESPONSE,
  notify,
  serveLines,
  textResult,
  toolHandlers,
  writeLine,
} from './line-server.js';
import { png } from './media.js';

/** The source text of `params.arguments`, which JSON.parse would round and reorder. */
function argumentText(line) {
  let depth = 0;
  let start;
  let inParams = false;
  for (const { 0: token, index } of line.matchAll(/"(?:[^"\\]|\\.)*"(?:\s*:\s*)?|[[\]{}]/g)) {
    if (token === '{' || token === '[') depth++;
    else if (token === '}' || token === ']') {
      if (--depth === 2 && start !== undefined) return line.slice(start, index + 1);
    } else if (depth === 1) inParams = /^"params"\s*:/.test(token);
    else if (depth === 2 && inParams && /^"arguments"\s*:/.test(token)) start = index + token.length;
  }
  return '{}';
}

const objectOf = (properties) => ({ type: 'object', properties });

const tools = {
  exact: {
    description: 'Echoes its arguments byte for byte.',
    inputSchema: objectOf({ id: { type: 'integer' }, ratio: { type: 'number' } }),
    async run(_, { id, line }) {
      const text = argumentText(line);
      const result = `{"content":${JSON.stringify(textResult(text).content)},"structuredContent":${text}}`;
      await writeLine(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${result}}`);
      return NO_RESPONSE;
    },
  },
  stray: {
    description: 'Prints a line that is not JSON to stdout, then responds.',
    run() {
      console.log('debug: stray line on stdout');
      return textResult('responded after the stray line');
    },
  },
  crash: {
    description: 'Prints a stack trace to stderr and exits with code 7.',
    run() {
      process.stderr.write(`${new Error('the warehouse is on fire').stack}\n`, () => process.exit(7));
      return NO_RESPONSE;
    },
  },
  burst: {
    description: 'Sends `count` log notifications of about 200 bytes each.',
    inputSchema: objectOf({ count: { type: 'integer', minimum: 0, default: 1000 } }),
    async run({ count = 1000 }) {
      for (let n = 1; n <= count; n++) {
        const data = `burst ${n} of ${count} `.padEnd(100, '.');
        await notify('notifications/message', { level: 'info', logger: 'burst', data });
      }
      return textResult(`sent ${count} notifications`);
    },
  },
  big: {
    description: 'Responds with about `bytes` bytes of text, or of a PNG in base64.',
    inputSchema: objectOf({
      bytes: { type: 'integer', minimum: 1, default: 1_000_000 },
      kind: { type: 'string', enum: ['text', 'image'], default: 'text' },
    }),
    run({ bytes = 1_000_000, kind = 'text' }) {
      if (kind === 'text') return textResult(''.padEnd(bytes, 'all work and no play '));
      const data = png(Math.ceil(Math.sqrt(bytes * 0.75))).toString('base64');
      return { content: [{ type: 'image', mimeType: 'image/png', data }] };
    },
  },
  hang: { description: 'Never responds.', run: () => NO_RESPONSE },
};

serveLines({
  initialize: initializeAs('raw-server', { tools: {}, logging: {} }),
  'logging/setLevel': () => ({}),
  ...toolHandlers(tools),
});
