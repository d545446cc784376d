// Lists its tools in pages that are 50 ms apart. Usage: node empty-pages-server.js endless|sparse
// `endless` gives empty pages for ever. `sparse` gives 60 pages, of which every other one has a tool.
import { setTimeout as sleep } from 'node:timers/promises';
import { serveLines } from './line-server.js';

const isEndless = process.argv[2] === 'endless';

serveLines({
  async 'tools/list'({ cursor = '0' }) {
    const page = Number(cursor);
    await sleep(50);
    const tools = isEndless || page % 2 ? [] : [{ name: `tool_${page}`, inputSchema: { type: 'object' } }];
    return { tools, nextCursor: isEndless || page < 59 ? String(page + 1) : undefined };
  },
});
