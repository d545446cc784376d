import { expect, test } from '../support/app';
import { button, callTool, ERAS, result, inputRequest } from '../support/catalog';
import { filterLog, row, rowCount } from '../support/log';
import { serverArgs, unrulyStdio } from '../support/servers';
import { failure } from './shell';

for (const era of ERAS) {
  test(`a stdio server that is silent, nags or stops in mid-response ends clearly in the ${era} era`, async ({
    launch,
  }) => {
    const { page } = await launch({ args: ['--timeout', '3', ...serverArgs(unrulyStdio(era))] });
    const elicitation = inputRequest(page);

    await callTool(page, 'silent');
    await expect(result(page)).toContainText(/Timed out.* 3 s/);

    await callTool(page, 'nag');
    for (let round = 0; round < 25; round++) {
      const decline = await button(elicitation, 'Decline').elementHandle();
      await decline.click();
      await decline.waitForElementState('hidden');
    }
    await expect(result(page)).toContainText('Stopped after 25 rounds');
    await expect(elicitation).toBeHidden();

    await callTool(page, 'drop');
    await expect(result(page).getByRole('status')).toHaveText('No response');
    await expect(failure(page)).toContainText(/code 3/);
    await filterLog(page, '"cut here"');
    await expect(row(page, 'cut here')).toBeVisible();
    await filterLog(page, 'method:tools/call name:silent|drop');
    await expect.poll(() => rowCount(page)).toBe(2);
  });
}
