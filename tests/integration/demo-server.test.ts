import { describe, expect, it } from 'vitest';
import { demoServer } from '../../src-main/apps/demo/demo-config';
import { connectOfficial } from '../support/official-client';

describe.each(['modern', 'legacy'])('the demo server in the %s era', (era) => {
  it('creates an order, finds it, and cancels it once that is confirmed', async () => {
    const { call } = await connectOfficial(demoServer(), era);
    const order = JSON.parse(
      await call('create_order', {
        customer: { name: 'Night Shift' },
        items: [{ sku: 'filter-roast', quantity: 2 }],
        delivery: { method: 'pickup', shop: 'market' },
        note: null,
      }),
    );
    expect(order).toMatchObject({ id: 'A-1006', status: 'open', total: 23 });
    expect(JSON.parse(await call('search_orders', { customer: 'night', minTotal: null })).orders).toEqual([
      order,
    ]);
    expect(await call('cancel_order', { id: order.id })).toBe(
      'Cancelled A-1006 (customer asked), with a refund.',
    );
    expect(JSON.parse(await call('get_order', { id: order.id })).status).toBe('cancelled');
  });

  it('shows progress, an image and an error', async () => {
    const { client, call } = await connectOfficial(demoServer(), era);
    const steps = [];
    await call('export_orders', { seconds: 0.2 }, { onprogress: (step) => steps.push(step) });
    expect(steps[0]).toMatchObject({ progress: 1, total: 5 });
    const { content } = await client.callTool({ name: 'sales_chart', arguments: {} });
    expect(Buffer.from(content[0].data, 'base64').toString()).toContain('€252');
    expect(await client.callTool({ name: 'sync_warehouse', arguments: {} })).toMatchObject({ isError: true });
  });

  it('serves every resource that it lists, its template and its prompt', async () => {
    const { client } = await connectOfficial(demoServer(), era);
    const { resources } = await client.listResources();
    expect(resources).toHaveLength(4);
    for (const { uri } of [...resources, { uri: 'orders://order/A-1003' }]) {
      expect((await client.readResource({ uri })).contents[0]).toMatchObject({
        uri,
        text: expect.any(String),
      });
    }
    const { messages } = await client.getPrompt({ name: 'order_update', arguments: { id: 'A-1003' } });
    expect(messages[0].content.text).toContain('Station Kiosk');
  });
});
