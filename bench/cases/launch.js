import { openBrowser } from '../support/inspector.js';
import { RAW_SERVER } from '../support/paths.js';
import { againstInspector, forBoth } from '../support/rivals.js';

export { installInspector as prepare } from '../support/inspector.js';
export const title = 'From launch until a saved server can be clicked';

export const trials = {
  ...forBoth([RAW_SERVER], async (_, { since, pageSince = since }) => ({
    ms: performance.now() - since,
    pageMs: performance.now() - pageSince,
  })),
  async floor({ folder }) {
    const since = performance.now();
    const { app, page } = await openBrowser(folder);
    await page.getByText('Ready').waitFor();
    const ms = performance.now() - since;
    await app.close();
    return { ms };
  },
};

export const rows = (medians) => [
  againstInspector('Launch, its browser started too', 'ms', medians, 0.6),
  againstInspector('Launch, its browser open already', 'pageMs', medians),
  {
    label: 'Launch',
    value: medians.wirelens.ms,
    baseline: medians.floor.ms,
    against: 'empty Electron',
    atMost: 1.35,
  },
];
