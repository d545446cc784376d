import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { addOrderTools } from './order-tools';
import { orders } from './orders';
import { addReportTools } from './report-tools';
import { addPrompts, addResources } from './resources';

const INSTRUCTIONS =
  'The order desk of a made-up coffee roastery. Start with search_orders. ' +
  'Changes are kept in memory until the server restarts.';

serveStdio(() => {
  const server = new McpServer(
    { name: 'orders', title: 'Orders demo', version: '1.0.0' },
    { instructions: INSTRUCTIONS, capabilities: { logging: {} } },
  );
  addOrderTools(server);
  addResources(server);
  addReportTools(server);
  addPrompts(server);
  return server;
});
console.error(`loaded ${orders.length} orders`);
