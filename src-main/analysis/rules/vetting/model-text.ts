// The strings of a server that a host passes on to its model.
import { formatPath, type JsonPath } from '@shared/json/text';
import { asString, dig, type JsonObject } from '@shared/json/values';
import { eachPage, itemsOf } from '../checks/lists';
import { type Hooks, quote } from '../rule';
import type { ObservedMessage } from '../observed';
import { eachString } from '../strings';

/** Only the host reads these. */
const NOT_FOR_THE_MODEL = new Set(['icons', '_meta']);

export interface ModelText {
  seen: ObservedMessage;
  /** It leads to the text only during the visit. */
  path: JsonPath;
  tool?: string;
  /** `The description of "add"` */
  label(): string;
}

export function instructionsIn({ from, method, message }: ObservedMessage): string | undefined {
  const introduces = from === 'server' && (method === 'initialize' || method === 'server/discover');
  return introduces ? asString(dig(message.value.result, 'instructions')) : undefined;
}

export const fieldName = (path: JsonPath): string => formatPath(path).replace(/^\$\.?/, '');

/** Visits the instructions, and each string and key of everything that is listed. */
export function eachDefinitionText(visit: (text: string, place: ModelText) => void): Hooks {
  const pages = eachPage((page) => {
    for (const { seen, list, item, path, tool } of itemsOf(page)) {
      const place = {
        seen,
        path,
        tool,
        label: () => `The ${fieldName(path.slice(3))} of ${quote(item[list.key])}`,
      };
      for (const field in item) {
        if (NOT_FOR_THE_MODEL.has(field)) continue;
        path.push(field);
        eachString((item as JsonObject)[field], path, (text) => visit(text, place));
        path.pop();
      }
    }
  });
  return {
    response(seen) {
      pages.response?.(seen);
      const instructions = instructionsIn(seen);
      if (instructions)
        visit(instructions, {
          seen,
          path: ['result', 'instructions'],
          label: () => 'The text of the instructions',
        });
    },
  };
}
