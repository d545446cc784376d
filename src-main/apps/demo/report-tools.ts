import { setTimeout as sleep } from 'node:timers/promises';
import type { McpServer } from '@modelcontextprotocol/server';
import { VIEW_MIME_TYPE } from '@shared/mcp-apps/definitions';
import { z } from 'zod';
import { orders } from './orders';
import { failure, READ_ONLY } from './results';
import { salesBy, salesChart } from './sales-chart';
import salesView from './sales-view.html?raw';

const SALES_VIEW = 'ui://orders/sales.html';

export function addReportTools(server: McpServer): void {
  server.registerResource(
    'sales_view',
    SALES_VIEW,
    { description: 'The view of sales_chart, for hosts with MCP Apps.', mimeType: VIEW_MIME_TYPE },
    () => ({ contents: [{ uri: SALES_VIEW, mimeType: VIEW_MIME_TYPE, text: salesView }] }),
  );

  server.registerTool(
    'sales_chart',
    {
      title: 'Chart the sales',
      description: 'Draws the sales of each product, as an image and as an interactive view.',
      inputSchema: z.object({ measure: z.enum(['revenue', 'units']).default('revenue') }),
      annotations: READ_ONLY,
      _meta: { ui: { resourceUri: SALES_VIEW } },
    },
    ({ measure }) => ({
      content: [{ type: 'image', mimeType: 'image/svg+xml', data: salesChart(measure) }],
      structuredContent: { measure, rows: salesBy(measure) },
    }),
  );

  server.registerTool(
    'export_orders',
    {
      title: 'Export the orders',
      description: 'Exports every order, slowly. It reports progress and can be cancelled.',
      inputSchema: z.object({
        seconds: z.number().min(0).max(120).default(3).describe('How long the export takes'),
      }),
      annotations: READ_ONLY,
    },
    async ({ seconds }, { mcpReq }) => {
      const progressToken = mcpReq._meta?.progressToken;
      const batch = [...orders];
      for (const [index, { id }] of batch.entries()) {
        await sleep((seconds * 1000) / batch.length, undefined, { signal: mcpReq.signal });
        if (progressToken === undefined) continue;
        const params = { progressToken, progress: index + 1, total: batch.length, message: `Exported ${id}` };
        await mcpReq.notify({ method: 'notifications/progress', params });
      }
      await mcpReq.log('info', `exported ${batch.length} orders`, 'export');
      return {
        content: [
          { type: 'text', text: `Exported ${batch.length} orders.` },
          { type: 'resource_link', uri: 'orders://export.csv', name: 'export', mimeType: 'text/csv' },
        ],
      };
    },
  );

  server.registerTool(
    'sync_warehouse',
    {
      title: 'Sync with the warehouse',
      description: 'Always fails, to show what an error looks like.',
      inputSchema: z.object({}),
      annotations: { destructiveHint: false, idempotentHint: true },
    },
    () => {
      console.error('warehouse: stock service unavailable after 3 attempts');
      return failure('The warehouse did not respond. No stock levels were changed.');
    },
  );
}
