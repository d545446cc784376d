import { RAW_SERVER } from '../support/paths.js';
import { againstInspector, forBoth, openForm, timeUntilDrawn } from '../support/rivals.js';
import { watchTasks } from '../support/window.js';

export { installInspector as prepare } from '../support/inspector.js';
export const title = 'One text result of 10 MB, and one of 50 MB';

const resultOf = (bytes) =>
  forBoth([RAW_SERVER], async (steps, window) => {
    const { page } = window;
    await openForm(steps, page, 'big', { bytes });
    const longestTasks = await watchTasks(window);
    const ms = await timeUntilDrawn(page, () => steps.callButton(page).click(), [
      steps.responded('all work and no play'),
    ]);
    const { rendererTaskMs, mainTaskMs } = await longestTasks();
    return { ms, taskMs: Math.max(rendererTaskMs, mainTaskMs) };
  });

const fifty = resultOf(50_000_000);
export const trials = { ...resultOf(10_000_000), wirelens50: fifty.wirelens, inspector50: fifty.inspector };

export const rows = ({ wirelens50: wirelens, inspector50: inspector, ...ten }) => [
  againstInspector('10 MB, until it shows', 'ms', ten, 1 / 5),
  againstInspector('10 MB, longest task', 'taskMs', ten),
  againstInspector('50 MB, until it shows', 'ms', { wirelens, inspector }),
  { label: '50 MB, longest task', value: wirelens.taskMs, atMost: 100 },
];
