import type { Page } from '@playwright/test';
import { expect, test } from '../support/app';
import { button, callTool, ERAS, openTab, pick, result } from '../support/catalog';
import { editorText, formsArgs, setEditorText } from '../support/forms';
import { everythingStdio, sdkStdio, serverArgs } from '../support/servers';

const question = (page: Page) => page.getByRole('dialog', { name: /asks/ });

/** The fixtures answer with the JSON of what they were told. */
async function expectAnswer(page: Page, pattern: RegExp) {
  await expect(question(page)).toBeHidden();
  await expect.poll(async () => (await result(page).innerText()).replace(/\s/g, '')).toMatch(pattern);
}

for (const era of ERAS) {
  test(`a form is accepted, declined or cancelled in the ${era} era`, async ({ launch }) => {
    const { page } = await launch({ args: serverArgs(sdkStdio(era)) });
    await openTab(page, 'Tools');
    await callTool(page, 'elicit');
    await expect(question(page)).toContainText('Tell us about yourself.');
    await expect(question(page).getByRole('textbox', { name: 'name' })).toHaveValue('Ada');
    await page.getByRole('grid', { name: 'Frames' }).getByRole('row').last().click();
    await question(page).getByRole('textbox', { name: 'age' }).fill('37');
    await page.keyboard.press('ControlOrMeta+Enter');
    await expectAnswer(
      page,
      /"action":"accept","content":\{"name":"Ada","age":37,"colour":"green","sure":true\}/,
    );

    for (const action of ['Decline', 'Cancel']) {
      await button(page, 'Call').click();
      await button(question(page), action).click();
      await expectAnswer(page, new RegExp(`"action":"${action.toLowerCase()}"`));
      await expect(button(page, 'Call')).toBeFocused();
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
    await expect(question(page)).toContainText(url);
    await expect(question(page).locator('strong')).toHaveText('127.0.0.1:9');
    expect(await opened.jsonValue()).toEqual([]);
    await button(question(page), 'Open in browser').click();
    await expect.poll(() => opened.jsonValue()).toEqual([url]);
    await button(question(page), 'Accept').click();
    await expectAnswer(page, /"action":"accept"/);
  });

  test(`sampling is answered with text, a tool or JSON, or refused, in the ${era} era`, async ({
    launch,
  }) => {
    const { page } = await launch({ args: serverArgs(sdkStdio(era)) });
    await openTab(page, 'Tools');
    await callTool(page, 'sample');
    await expect(question(page)).toContainText(/Answer briefly.*What is the weather in Oslo/);
    await question(page).getByRole('textbox', { name: 'Answer' }).fill('Rainy');
    await button(question(page), 'Send answer').click();
    await expectAnswer(page, /"text":"Rainy"/);

    await callTool(page, 'sample_tools');
    await question(page).getByRole('radio', { name: 'Tool use' }).click();
    await question(page).getByRole('textbox', { name: 'city' }).fill('Oslo');
    await button(question(page), 'Send answer').click();
    await expectAnswer(page, /"name":"get_weather".*"input":\{"city":"Oslo"\}/);

    await button(page, 'Call').click();
    await question(page).getByRole('radio', { name: 'JSON' }).click();
    await expect(editorText(page, 'Answer')).toContainText('"role": "assistant"');
    await setEditorText(
      page,
      'Answer',
      '{"role":"assistant","model":"mine","content":{"type":"text","text":""}}',
    );
    await button(question(page), 'Send answer').click();
    await expectAnswer(page, /"model":"mine"/);

    await button(page, 'Call').click();
    await button(question(page), 'Refuse').click();
    await expectAnswer(page, /refus|declin|reject/i);
  });
}

test('an ill-formed question can still be answered, and a file: URL cannot be opened', async ({ launch }) => {
  const { page } = await launch({ args: formsArgs() });
  await openTab(page, 'Tools');
  const ask = (method: string, params: string) => callTool(page, 'ask', { method, params });

  await ask('elicitation/create', '{"mode":"url","message":"<b>hi</b>","url":"file:///nothing"}');
  await expect(question(page)).toContainText(/<b>hi<\/b>.*file:\/\/\/nothing.*opens only https/);
  await expect(button(question(page), 'Open in browser')).toHaveCount(0);
  await button(question(page), 'Decline').click();
  await expectAnswer(page, /"action":"decline"/);

  await ask('elicitation/create', '{"message":7,"requestedSchema":[]}');
  await button(question(page), 'Accept').click();
  await expectAnswer(page, /"action":"accept","content":\{\}/);

  // An optional field, as pydantic writes it.
  const age = { anyOf: [{ type: 'integer' }, { type: 'null' }], default: null };
  await ask(
    'elicitation/create',
    JSON.stringify({
      message: 'Age?',
      requestedSchema: { properties: { age, ok: { type: 'boolean', default: true } } },
    }),
  );
  await button(question(page), 'Accept').click();
  await expectAnswer(page, /"action":"accept","content":\{"ok":true\}/);

  await ask('sampling/createMessage', '{"messages":[null,{"content":[3]}],"tools":{}}');
  await button(question(page), 'Refuse').click();
  await expectAnswer(page, /"error"/);
});

test('a page that an error asks for is shown in the result, and opened only on a click', async ({
  launch,
}) => {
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
  const address = await result(page).locator('.question-address').innerText();
  expect(await opened.jsonValue()).toEqual([]);
  await button(result(page), 'Open in browser').click();
  await expect.poll(() => opened.jsonValue()).toEqual([address]);
});
