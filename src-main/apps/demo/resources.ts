import {
  completable,
  ResourceNotFoundError,
  ResourceTemplate,
  type McpServer,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { findOrder, orders, PRODUCTS } from './orders';

const RETURNS_POLICY = `# Returns

| Product | Returnable for |
| --- | --- |
| Coffee, unopened | 14 days |
| Equipment | 30 days |

An order that has **not shipped** can be cancelled with \`cancel_order\`.
`;

const asJson = (value: unknown): string => JSON.stringify(value, null, 2);
const completeId = (typed = ''): string[] =>
  orders.map(({ id }) => id).filter((id) => id.startsWith(typed.toUpperCase()));

function asCsv(): string {
  const lines = orders.map(
    ({ id, customer, status, total }) => `${id},"${customer.replaceAll('"', '""')}",${status},${total}\n`,
  );
  return `id,customer,status,total\n${lines.join('')}`;
}

const FILES = [
  {
    name: 'products',
    file: 'products.json',
    description: 'What the roastery sells',
    mimeType: 'application/json',
    read: () => asJson(PRODUCTS),
  },
  {
    name: 'returns',
    file: 'returns.md',
    description: 'The returns policy',
    mimeType: 'text/markdown',
    read: () => RETURNS_POLICY,
  },
  {
    name: 'export',
    file: 'export.csv',
    description: 'Every order, one a line',
    mimeType: 'text/csv',
    read: asCsv,
  },
];

export function addResources(server: McpServer): void {
  for (const { name, file, description, mimeType, read } of FILES) {
    server.registerResource(name, `orders://${file}`, { description, mimeType }, (uri) => ({
      contents: [{ uri: uri.href, mimeType, text: read() }],
    }));
  }
  const mimeType = 'application/json';
  const template = new ResourceTemplate('orders://order/{id}', {
    list: undefined,
    complete: { id: completeId },
  });
  server.registerResource('order', template, { description: 'One order', mimeType }, (uri, { id }) => {
    const order = findOrder(id);
    if (!order) throw new ResourceNotFoundError(uri.href);
    return { contents: [{ uri: uri.href, mimeType, text: asJson(order) }] };
  });
}

export function addPrompts(server: McpServer): void {
  const argsSchema = z.object({
    id: completable(z.string().describe('An order number, such as A-1003'), completeId),
    tone: z.string().optional().describe('How it should sound; friendly by default'),
  });
  server.registerPrompt(
    'order_update',
    {
      title: 'Write an order update',
      description: 'Drafts a message to a customer about their order.',
      argsSchema,
    },
    ({ id, tone = 'friendly' }) => {
      const uri = `orders://order/${id}`;
      const order = findOrder(id);
      if (!order) throw new ResourceNotFoundError(uri);
      const text = `Write a short, ${tone} message that tells ${order.customer} where this order stands.`;
      const resource = { uri, mimeType: 'application/json', text: asJson(order) };
      return {
        messages: [
          { role: 'user', content: { type: 'text', text } },
          { role: 'user', content: { type: 'resource', resource } },
        ],
      };
    },
  );
}
