// The server of the growth cases, as plain functions, so that its recordings can be written without running it.
import { randomUUID } from 'node:crypto';

const object = (properties) => ({ type: 'object', properties });
const text = (words) => [{ type: 'text', text: words }];

export const INITIALIZE = {
  protocolVersion: '2025-11-25',
  capabilities: { tools: {} },
  serverInfo: { name: 'orders', version: '1.0.0' },
};

/** It has so many valid arguments that the fuzzer does not run out of new ones. */
const QUOTE = {
  name: 'quote',
  inputSchema: {
    ...object(
      Object.fromEntries(
        [...'abcdefgh'].map((name) => [name, { type: 'integer', minimum: 0, maximum: 1e6 }]),
      ),
    ),
    required: [...'abcdefgh'],
  },
  annotations: { readOnlyHint: true },
};

export const TOOLS = [
  {
    name: 'create_order',
    description: 'Places an order.',
    inputSchema: object({ note: { type: 'string' } }),
    outputSchema: object({ id: { type: 'string' }, note: { type: 'string' } }),
  },
  {
    name: 'get_order',
    description: 'Looks up an order.',
    inputSchema: object({ id: { type: 'string' } }),
    annotations: { readOnlyHint: true },
  },
  QUOTE,
];

export const numberedTool = (n) => ({
  name: `tool.${n}`,
  description: `Looks up entry ${n} in the stock list.`,
  inputSchema: object({ limit: { type: 'integer', maximum: n + 1 } }),
});

/** Each new order has an id of its own. */
export function resultOf({ name, arguments: { note = '', id = '' } = {} }) {
  if (name !== 'create_order') return { content: text(`Order ${id} is open.`) };
  const order = { id: randomUUID(), note };
  return { content: text(`Created order ${order.id}.`), structuredContent: order };
}

/** `count` calls with their results: each order is made, and then looked up by its id. */
export function* orderCalls(count) {
  for (let n = 0, id; n < count; n++) {
    const params =
      n % 2
        ? { name: 'get_order', arguments: { id } }
        : { name: 'create_order', arguments: { note: `crate ${n} of pears` } };
    const result = resultOf(params);
    id = result.structuredContent?.id;
    yield [params, result];
  }
}
