// What a host may lose of a result.
import { compareJson } from '@shared/json/compare';
import { textAt } from '@shared/json/text';
import { tryParse } from '@shared/json/values';
import { TOOL_RESULT } from '../../rules/shapes/methods';
import type { RecordedResult } from '../input';
import type { Problem } from '../profile';
import { faultsIn, sentence } from './clients';
import { textBlocks } from './results';

/** Each is a search of the whole text. */
const MOST_VALUES_SOUGHT = 200;

function* valuesIn(value: unknown): Generator<string> {
  if (typeof value !== 'object') yield String(value);
  else if (value !== null) for (const member of Object.values(value)) yield* valuesIn(member);
}

/** Many servers say the same in both parts of a result, and then nothing is lost with one of them. */
function repeats(text: string, value: unknown): boolean {
  let sought = 0;
  for (const each of valuesIn(value)) {
    if (!text.includes(each) && !text.includes(JSON.stringify(each).slice(1, -1))) {
      // Python writes 1.0 and \u00e9 where JavaScript does not.
      const respelled = JSON.stringify(tryParse(text)) ?? text;
      return respelled !== text && repeats(respelled, value);
    }
    if (++sought === MOST_VALUES_SOUGHT) break;
  }
  return true;
}

export function textNotSent({ value }: RecordedResult): Problem | undefined {
  const said = textBlocks(value).map((text) => tryParse(text) ?? text);
  if (repeats(JSON.stringify(value.structuredContent), said)) return undefined;
  return {
    rule: 'text-not-sent',
    path: ['content'],
    message: 'Only "structuredContent" is sent, and the text says something that it does not.',
    fix: 'Put all that the model needs in "structuredContent" too, or leave "structuredContent" out.',
  };
}

export function structuredNotSent({ value }: RecordedResult): Problem | undefined {
  const { structuredContent } = value;
  if (structuredContent === undefined || repeats(textBlocks(value).join('\n'), structuredContent))
    return undefined;
  return {
    rule: 'structured-not-sent',
    path: ['structuredContent'],
    message: '"structuredContent" is not sent, and it has values that the text does not.',
    fix: 'Add a text block with the same JSON, as the specification recommends.',
  };
}

export const blockNotSent = (position: number, type: unknown, why = ''): Problem => ({
  rule: 'block-not-sent',
  path: ['content', position],
  message: `A block of the type ${JSON.stringify(type)} does not reach the model${why}.`,
  fix: why
    ? 'Leave "structuredContent" out of this result.'
    : 'Say in a text block what the model needs of it.',
});

export const resultCut = (message: string): Problem => ({
  rule: 'result-cut',
  message,
  fix: 'Return less: add paging, a filter or a limit to the tool.',
});

/** For a host in JavaScript that sends `structuredContent`. */
export function numberRounded({ text, value }: RecordedResult): Problem | undefined {
  const exact = /\d{16}/.test(text) ? textAt(text, ['structuredContent']) : undefined;
  const [change] = exact
    ? compareJson(exact, JSON.stringify(value.structuredContent)).filter(isOfInteger)
    : [];
  return (
    change && {
      rule: 'number-rounded',
      path: ['structuredContent', ...change.path],
      message: `${change.before} becomes ${change.after}.`,
      fix: 'Send an integer above 2^53 as a string.',
    }
  );
}

const isOfInteger = ({ before = '' }: { before?: string }): boolean => /^-?\d+$/.test(before);

/** `fields` replace those that the host reads more leniently than the specification has them. */
export function malformedResult({ value }: RecordedResult, fields: object): Problem | undefined {
  const [fault] = faultsIn({ ...value, ...fields }, TOOL_RESULT);
  return (
    fault && {
      rule: 'invalid-result',
      path: fault.path,
      message: `The result cannot be parsed, and the model gets an error: ${sentence(fault)}`,
      fix: 'Give the field the type that the specification names for protocol version 2025-11-25.',
    }
  );
}
