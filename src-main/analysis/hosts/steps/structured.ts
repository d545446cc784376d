import { isDeepStrictEqual } from 'node:util';
import type { Evidence } from '@shared/host-report';
import { tryParse } from '@shared/json/values';
import type { Step } from '../profile';
import { textBlocks } from './results';
import { eachResult } from './step';

/** Whether a text says nothing that the structured content does not: it is the same JSON, or one of its values. */
function repeats(text: string, structured: object): boolean {
  const parsed = tryParse(text);
  const wholes = [structured, ...Object.values(structured)];
  return (
    text.trim() === '' ||
    [...wholes, ...wholes.flat()].some((whole) => whole === text || isDeepStrictEqual(whole, parsed))
  );
}

export const sendsStructuredInPlaceOfText = (evidence: Evidence): Step =>
  eachResult(evidence, (result, losses) => {
    const { value } = result.recorded;
    const { structuredContent } = value;
    if (!structuredContent) return;
    result.seen = JSON.stringify(structuredContent);
    if (!textBlocks(value).every((text) => repeats(text, structuredContent)))
      losses.alter(result, {
        rule: 'text-not-sent',
        path: ['content'],
        message: 'The model gets structuredContent in place of the text, which says something else.',
        fix: 'Put all that the model needs in both structuredContent and the text.',
      });
  });
