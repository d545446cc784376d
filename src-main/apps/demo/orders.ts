import { z } from 'zod';

export const PRODUCTS = {
  'espresso-blend': { title: 'Espresso blend, 1 kg', price: 28 },
  'filter-roast': { title: 'Filter roast, 250 g', price: 11.5 },
  'hand-grinder': { title: 'Hand grinder', price: 64 },
  'paper-filters': { title: 'Paper filters, 100', price: 4.25 },
};

export const statusSchema = z.enum(['open', 'packed', 'shipped', 'cancelled']);

export const itemSchema = z.object({
  sku: z.enum(['espresso-blend', 'filter-roast', 'hand-grinder', 'paper-filters']),
  quantity: z.int().min(1).max(99),
});
type Item = z.infer<typeof itemSchema>;

export const orderSchema = z.object({
  id: z.string(),
  customer: z.string(),
  status: statusSchema,
  items: z.array(itemSchema),
  total: z.number().describe('In euros'),
  placedOn: z.string().describe('A date, as YYYY-MM-DD'),
});
export type Order = z.infer<typeof orderSchema>;

export const orders: Order[] = [];

export const priceOf = ({ sku, quantity }: Item): number => PRODUCTS[sku].price * quantity;
export const findOrder = (id: unknown): Order | undefined => orders.find((order) => order.id === id);

export function addOrder(customer: string, items: Item[], status: Order['status'] = 'open'): Order {
  const total = items.reduce((sum, item) => sum + priceOf(item), 0);
  // One order a day, so that a replay sees the same dates.
  const placedOn = new Date(Date.UTC(2026, 2, 2 + orders.length)).toISOString().slice(0, 10);
  const order = { id: `A-${1001 + orders.length}`, customer, status, items, total, placedOn };
  orders.push(order);
  return order;
}

addOrder('Harbour Café', [{ sku: 'espresso-blend', quantity: 6 }], 'shipped');
addOrder(
  'Corner Bakery',
  [
    { sku: 'filter-roast', quantity: 8 },
    { sku: 'paper-filters', quantity: 4 },
  ],
  'packed',
);
addOrder('Station Kiosk', [{ sku: 'hand-grinder', quantity: 2 }]);
addOrder('Harbour Café', [
  { sku: 'espresso-blend', quantity: 3 },
  { sku: 'paper-filters', quantity: 6 },
]);
addOrder('Library Tearoom', [{ sku: 'filter-roast', quantity: 2 }], 'cancelled');
