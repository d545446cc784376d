import { inputRequired, inputResponse, type McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { addOrder, findOrder, itemSchema, orders, orderSchema, statusSchema } from './orders';
import { failure, READ_ONLY, structuredResult, textResult } from './results';

const byId = z.object({
  id: z
    .string()
    .describe('An order number, such as A-1003')
    .meta({ examples: ['A-1003'] }),
});
const noSuchOrder = (id: string): string => `There is no order ${id}. search_orders lists them.`;

const search = z.object({
  customer: z
    .string()
    .optional()
    .describe('Part of the customer’s name')
    .meta({ examples: ['Harbour'] }),
  status: statusSchema
    .optional()
    .describe('Only orders in this state')
    .meta({ examples: ['shipped'] }),
  minTotal: z.number().min(0).nullable().optional().describe('In euros; null for any amount'),
  limit: z.int().min(1).max(50).default(10).describe('The most orders to return'),
});

const newOrder = z.object({
  customer: z.object({ name: z.string().min(1), email: z.email().optional() }),
  items: z.array(itemSchema).min(1),
  delivery: z.discriminatedUnion('method', [
    z.object({ method: z.literal('pickup'), shop: z.enum(['roastery', 'market']) }).meta({ title: 'Pickup' }),
    z
      .object({
        method: z.literal('courier'),
        street: z.string(),
        postcode: z.string().regex(/^\d{5}$/),
        express: z.boolean().default(false),
      })
      .meta({ title: 'Courier' }),
  ]),
  note: z.string().max(500).nullable().optional().describe('Printed on the packing slip'),
  labels: z.record(z.string(), z.string()).optional().describe('Your own keys and values'),
});

const confirmation = z.object({
  reason: z.enum(['customer asked', 'out of stock', 'duplicate']).default('customer asked'),
  refund: z.boolean().default(true).describe('Return the payment'),
});

export function addOrderTools(server: McpServer): void {
  server.registerTool(
    'search_orders',
    {
      title: 'Search orders',
      description: 'Finds orders by customer, state and amount.',
      inputSchema: search,
      outputSchema: z.object({ matches: z.int(), orders: z.array(orderSchema) }),
      annotations: READ_ONLY,
    },
    ({ customer = '', status, minTotal, limit }) => {
      const found = orders
        .filter((order) => order.customer.toLowerCase().includes(customer.toLowerCase()))
        .filter((order) => (!status || order.status === status) && order.total >= (minTotal ?? 0));
      return structuredResult({ matches: found.length, orders: found.slice(0, limit) });
    },
  );

  server.registerTool(
    'get_order',
    {
      title: 'Get an order',
      description: 'Returns one order, or an error if there is none with that number.',
      inputSchema: byId,
      outputSchema: orderSchema,
      annotations: READ_ONLY,
    },
    ({ id }) => {
      const order = findOrder(id);
      return order ? structuredResult(order) : failure(noSuchOrder(id));
    },
  );

  server.registerTool(
    'create_order',
    {
      title: 'Create an order',
      description: 'Places an order for pickup or delivery by courier.',
      inputSchema: newOrder,
      outputSchema: orderSchema,
      annotations: { destructiveHint: false, openWorldHint: false },
    },
    ({ customer, items }) => structuredResult(addOrder(customer.name, items)),
  );

  server.registerTool(
    'cancel_order',
    {
      title: 'Cancel an order',
      description: 'Cancels an order that has not shipped, after asking you to confirm.',
      inputSchema: byId,
      annotations: { destructiveHint: true, idempotentHint: true, openWorldHint: false },
    },
    ({ id }, { mcpReq }) => {
      const order = findOrder(id);
      if (!order) return failure(noSuchOrder(id));
      if (order.status === 'shipped') return failure(`${id} has shipped, so it cannot be cancelled.`);
      const response = inputResponse(mcpReq.inputResponses, 'confirm');
      if (response.kind !== 'elicit') {
        const message = `Cancel ${id} for ${order.customer} (€${order.total})?`;
        const confirm = inputRequired.elicit({ message, requestedSchema: confirmation });
        return inputRequired({ inputRequests: { confirm } });
      }
      if (response.action !== 'accept') return textResult(`${id} stays ${order.status}.`);
      const { reason, refund } = confirmation.parse(response.content ?? {});
      order.status = 'cancelled';
      return textResult(`Cancelled ${id} (${reason}), ${refund ? 'with' : 'without'} a refund.`);
    },
  );
}
