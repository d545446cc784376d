// Serves orders.js on stdio. With a count as its argument, it lists that many further tools, one to a page.
import { request, serveLines, textResult } from '../../../tests/servers/line-server.js';
import { INITIALIZE, numberedTool, resultOf, TOOLS } from './orders.js';

const pages = Number(process.argv[2] ?? 0);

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
    for (let n = 0; n < params.arguments.count; n++) await request('ping');
    return textResult(`${params.arguments.count} pings`);
  },
});
