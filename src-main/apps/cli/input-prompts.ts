// Elicitation and sampling, as prompts in the terminal.
import { createInterface } from 'node:readline/promises';
import type { PendingInput } from '@shared/api/calls';
import { type ExactObject, type ExactValue, stringifyExact } from '@shared/json/exact';
import { indent, textAt } from '@shared/json/text';
import { asString, dig, tryParse } from '@shared/json/values';
import { choiceLabel, describeShape, showValue } from '@shared/schema/describe';
import { presetValue } from '@shared/schema/examples';
import { readSchema } from '@shared/schema/read';
import { type Shape, textKeyword } from '@shared/schema/shape';
import { typedValue } from '@shared/schema/values';
import { visible } from '@shared/visible';
import { interruptSelf } from '../../platform/signals';
import { warn } from './terminal';

type Prompt = (label: string) => Promise<string>;

export async function promptForInput(
  { method, params }: Omit<PendingInput, 'id'>,
  signal: AbortSignal,
): Promise<string | undefined> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.on('SIGINT', interruptSelf);
  const prompt: Prompt = (label) => terminal.question(`${visible(label)} `, { signal });
  try {
    return await (method === 'elicitation/create' ? elicit(params, prompt) : sample(params, prompt));
  } catch {
    // Ctrl+D, or the server withdrew the request.
    return undefined;
  } finally {
    terminal.close();
  }
}

async function elicit(params: string, prompt: Prompt): Promise<string> {
  const value = tryParse(params);
  warn(`The server asks: ${asString(dig(value, 'message')) ?? ''}`, 'bold');
  const url = asString(dig(value, 'url'));
  if (url !== undefined) warn(`It wants you to open this in a browser:\n  ${visible(url)}`);
  const choice = (await prompt('Accept, decline or cancel? [A/d/c]')).trim().toLowerCase();
  const action =
    ['accept', 'cancel'].find((word) => word.startsWith(choice)) ??
    (choice.startsWith('y') ? 'accept' : 'decline');
  const content = action === 'accept' && url === undefined ? await fillIn(params, prompt) : undefined;
  return stringifyExact({ action, content });
}

async function fillIn(params: string, prompt: Prompt): Promise<ExactObject> {
  const form = readSchema(textAt(params, ['requestedSchema']));
  const content: ExactObject = new Map();
  for (const [name, slot] of form.properties) {
    const shape = slot();
    const description = textKeyword(shape, 'description');
    if (description) warn(description, 'dim');
    if (shape.choices.length > 0) warn(`One of: ${shape.choices.map(choiceLabel).join(', ')}`, 'dim');
    const preset = presetValue(shape);
    const hint = `${describeShape(shape)}${preset === undefined ? '' : `, default ${showValue(preset)}`}`;
    const typed = await prompt(`${name}${form.required.has(name) ? '*' : ''} (${hint}):`);
    const value = typed === '' ? preset : fieldValue(shape, typed);
    if (value !== undefined) content.set(name, value);
  }
  return content;
}

function fieldValue(shape: Shape, typed: string): ExactValue {
  const isYesOrNo = shape.kind === 'boolean' && /^(y|yes|n|no)$/i.test(typed);
  return isYesOrNo ? /^y/i.test(typed) : typedValue(shape, typed);
}

async function sample(params: string, prompt: Prompt): Promise<string | undefined> {
  warn('The server requests sampling:', 'bold');
  warn(indent(params));
  const text = await prompt('The model’s response (empty declines):');
  if (text === '') return undefined;
  return JSON.stringify({
    role: 'assistant',
    content: { type: 'text', text },
    model: 'wirelens-by-hand',
    stopReason: 'endTurn',
  });
}
