// A shop's server that follows the protocol, with schemas as generators write them. Hosts lose some of its tools.
import { initializeAs, serveLines, textResult } from './line-server.js';

const string = (description, more) => ({ type: 'string', description, ...more });
const tool = (name, description, properties, required = []) => ({
  name,
  description,
  inputSchema: { type: 'object', properties, required },
});
const id = string('The order’s id.');

const tools = [
  tool('search_orders', 'Finds orders, newest first.', {
    since: string('The first day.', { format: 'date' }),
    limit: { type: 'integer', minimum: 1, maximum: 50, default: 10 },
  }),
  tool('get_order', 'Gets one order.', { id }, ['id']),
  tool('create_order', 'Places an order.', { sku: string('The article.', { pattern: '^[A-Z]{3}-\\d+$' }) }, [
    'sku',
  ]),
  tool(
    'refund_order',
    `Refunds an order. ${'Follow the policy of the order’s country. '.repeat(110)}`,
    { id },
    ['id'],
  ),
  tool('list_by_region', 'Lists the orders of one region.', { 'filter[region]': string('Such as EU.') }),
  tool('cancel_order', 'Cancels an order that has not shipped.', { id }, ['id']),
  tool('export_open_orders_for_customer_grouped_by_warehouse_and_day', 'Exports open orders as CSV.', {
    customer: string('The customer’s id.'),
  }),
];

serveLines({
  initialize: initializeAs('orders'),
  'tools/list': () => ({ tools }),
  'tools/call': () => ({
    ...textResult('Order 1042 is held: ask the customer for a new address.'),
    structuredContent: { id: '1042', status: 'held' },
  }),
});
