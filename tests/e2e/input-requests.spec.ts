import type { Page } from '@playwright/test';
import { expect, test } from '../support/app';
import { button, callTool, ERAS, openTab, pick, result, inputRequest } from '../support/catalog';
import { editorText, formsArgs, setEditorText } from '../support/forms';
import { everythingStdio, sdkStdio, serverArgs } from '../support/servers';

/** The fixtures respond with the JSON of what they were told. */
async function expectResponse(page: Page, pattern: RegExp) {
  await expect(inputRequest(page)).toBeHidden();
  await expect.poll(async () => (await result(page).innerText()).replace(/\s/g, '')).toMatch(pattern);
}

for (const era of ERAS) {
  test(`a form is accepted, declined or cancelled in the ${era} era`, async ({ launch }) => {
    const { page } = await launch({ args: serverArgs(sdkStdio(era)) });
    await openTab(page, 'Tools');
    await callTool(page, 'elicit');
    await expect(inputRequest(page)).toContainText('Tell us about yourself.');
    await expect(inputRequest(page).getByRole('textbox', { name: 'name' })).toHaveValue('Ada');
    await page.getByRole('grid', { name: 'Frames' }).getByRole('row').last().click();
    await inputRequest(page).getByRole('textbox', { name: 'age' }).fill('37');
    await page.keyboard.press('ControlOrMeta+Enter');
    await expectResponse(
      page,
      /"action":"accept","content":\{"name":"Ada","age":37,"colour":"green","sure":true\}/,
    );

    for (const action of ['Decline', 'Cancel']) {
      await button(page, 'Call').click();
      await button(inputRequest(page), action).click();
      await expectResponse(page, new RegExp(`"action":"${action.toLowerCase()}"`));
      await expect(result(page)).toBeFocused();
    }
  });

  test(`a URL is shown whole and opened only on a click in the ${era} era`, async ({ launch }) => {
    const { app, page } = await launch({ args: serverArgs(sdkStdio(era)) });
    const opened = await app.evaluateHandle(({ shell }) => {
      const urls: string[] = [];
      shell.openExternal = async (url) => void urls.push(url);
      return urls;
    });
    const url = 'http://127.0.0.1:9/confirm?code=1234';
    await openTab(page, 'Tools');
    await callTool(page, 'elicit_url');
    await expect(inputRequest(page)).toContainText(url);
    await expect(inputRequest(page).locator('strong')).toHaveText('127.0.0.1:9');
    expect(await opened.jsonValue()).toEqual([]);
    await button(inputRequest(page), 'Open in browser').click();
    await expect.poll(() => opened.jsonValue()).toEqual([url]);
    await button(inputRequest(page), 'Accept').click();
    await expectResponse(page, /"action":"accept"/);
  });

  test(`sampling gets text, a tool or JSON, or refused, in the ${era} era`, async ({ launch }) => {
    const { page } = await launch({ args: serverArgs(sdkStdio(era)) });
    await openTab(page, 'Tools');
    await callTool(page, 'sample');
    await expect(inputRequest(page)).toContainText(/Answer briefly.*What is the weather in Oslo/);
    await inputRequest(page).getByRole('textbox', { name: 'Response' }).fill('Rainy');
    await button(inputRequest(page), 'Send response').click();
    await expectResponse(page, /"text":"Rainy"/);

    await callTool(page, 'sample_tools');
    await inputRequest(page).getByRole('radio', { name: 'Tool use' }).click();
    await inputRequest(page).getByRole('textbox', { name: 'city' }).fill('Oslo');
    await button(inputRequest(page), 'Send response').click();
    await expectResponse(page, /"name":"get_weather".*"input":\{"city":"Oslo"\}/);

    await button(page, 'Call').click();
    await inputRequest(page).getByRole('radio', { name: 'JSON' }).click();
    await expect(editorText(page, 'Response')).toContainText('"role": "assistant"');
    await setEditorText(
      page,
      'Response',
      '{"role":"assistant","model":"mine","content":{"type":"text","text":""}}',
    );
    await button(inputRequest(page), 'Send response').click();
    await expectResponse(page, /"model":"mine"/);

    await button(page, 'Call').click();
    await button(inputRequest(page), 'Refuse').click();
    await expectResponse(page, /refus|declin|reject/i);
  });
}

test('an ill-formed input request still gets a response, and a file: URL cannot be opened', async ({
  launch,
}) => {
  const { page } = await launch({ args: formsArgs() });
  await openTab(page, 'Tools');
  const request = (method: string, params: string) => callTool(page, 'ask', { method, params });

  await request('elicitation/create', '{"mode":"url","message":"<b>hi</b>","url":"file:///nothing"}');
  await expect(inputRequest(page)).toContainText(/<b>hi<\/b>.*file:\/\/\/nothing.*opens only https/);
  await expect(button(inputRequest(page), 'Open in browser')).toHaveCount(0);
  await button(inputRequest(page), 'Decline').click();
  await expectResponse(page, /"action":"decline"/);

  await request('elicitation/create', '{"message":7,"requestedSchema":[]}');
  await button(inputRequest(page), 'Accept').click();
  await expectResponse(page, /"action":"accept","content":\{\}/);

  // An optional field, as pydantic writes it.
  const age = { anyOf: [{ type: 'integer' }, { type: 'null' }], default: null };
  await request(
    'elicitation/create',
    JSON.stringify({
      message: 'Age?',
      requestedSchema: { properties: { age, ok: { type: 'boolean', default: true } } },
    }),
  );
  await button(inputRequest(page), 'Accept').click();
  await expectResponse(page, /"action":"accept","content":\{"ok":true\}/);

  await request('sampling/createMessage', '{"messages":[null,{"content":[3]}],"tools":{}}');
  await button(inputRequest(page), 'Refuse').click();
  await expectResponse(page, /"error"/);
});

test('a page that an error names is shown in the result, and opened only on a click', async ({ launch }) => {
  const { app, page } = await launch({ args: serverArgs(everythingStdio()) });
  const opened = await app.evaluateHandle(({ shell }) => {
    const urls: string[] = [];
    shell.openExternal = async (url) => void urls.push(url);
    return urls;
  });
  await openTab(page, 'Tools');
  await pick(page, 'trigger-url-elicitation', { url: 'http://127.0.0.1:9/confirm' });
  await page.getByRole('radiogroup', { name: 'errorPath' }).getByText('true').click();
  await button(page, 'Call').click();
  const address = await result(page).locator('.page-address').innerText();
  expect(await opened.jsonValue()).toEqual([]);
  await button(result(page), 'Open in browser').click();
  await expect.poll(() => opened.jsonValue()).toEqual([address]);
});
