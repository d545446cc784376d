// Serves orders.js on stdio. With a count as its argument, it lists that many further tools, one to a page.
import { request, serveLines, textResult } from '../../../tests/servers/line-server.js';
import { INITIALIZE, numberedTool, resultOf, TOOLS } from './orders.js';

const pages = Number(process.argv[2] ?? 0);

async function pingBack(count) {
  for (let n = 0; n < count; n++) await request('ping');
  return `${count} pings`;
}

serveLines({
  initialize: () => INITIALIZE,
  'tools/list'({ cursor = '0' }) {
    const page = Number(cursor);
    return {
      tools: page ? [numberedTool(page)] : TOOLS,
      nextCursor: page < pages ? String(page + 1) : undefined,
    };
  },
  async 'tools/call'(params) {
    if (params.name !== 'ping_back') return resultOf(params);
    return textResult(await pingBack(params.arguments.count));
  },
  'resources/read': async ({ uri }) => ({ contents: [{ uri, text: await pingBack(uri.split(':')[1]) }] }),
  'prompts/get': async (params) => ({
    messages: [{ role: 'user', content: { type: 'text', text: await pingBack(params.arguments.count) } }],
  }),
});
