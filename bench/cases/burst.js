import { RAW_SERVER } from '../support/paths.js';
import { againstInspector, forBoth, openForm, timeUntilDrawn } from '../support/rivals.js';

export { installInspector as prepare } from '../support/inspector.js';
export const title = 'A burst of 100 notifications, with the log open';

export const trials = forBoth([RAW_SERVER], async (steps, { page }) => {
  await openForm(steps, page, 'burst', { count: 100 });
  const call = () => steps.callButton(page).click();
  return {
    ms: await timeUntilDrawn(page, call, [steps.responded('sent 100 notifications'), steps.logged(100)]),
  };
});

export const rows = (medians) => [
  againstInspector('Until the log and the result show', 'ms', medians, 1 / 100),
];
