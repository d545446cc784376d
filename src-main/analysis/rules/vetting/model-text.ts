// The strings of a server that a host passes on to its model.
import { formatPath, type JsonPath } from '@shared/json/text';
import { asString, dig } from '@shared/json/values';
import { fileIn } from '../../skills/verify';
import { eachPage, itemsOf } from '../checks/lists';
import { toolAt } from '../inspect-message';
import { type Hooks, quote } from '../rule';
import type { ConnectionTracker } from '../connection-tracker';
import type { ObservedMessage } from '../observed';
import { eachString } from '../strings';

/** Only the host reads these. */
const NOT_FOR_THE_MODEL = new Set(['icons', '_meta']);
const RESULTS_WITH_CONTENT = new Set([
  'tools/call',
  'prompts/get',
  'resources/read',
  'tasks/get',
  'tasks/result',
]);
const PARAMS_WITH_CONTENT = new Set(['notifications/tasks', 'sampling/createMessage']);
/** Of each message. Definitions are read whole. */
const CONTENT_CHARACTERS = 100_000;

export interface Place {
  seen: ObservedMessage;
  /** It leads to the text only during the visit. */
  path: JsonPath;
  tool?: string;
  /** `The description of "add"` */
  label(): string;
}

type Visit = (text: string, place: Place) => void;

export function instructionsIn({ from, method, message }: ObservedMessage): string | undefined {
  const introduces = from === 'server' && (method === 'initialize' || method === 'server/discover');
  return introduces ? asString(dig(message.value.result, 'instructions')) : undefined;
}

export const fieldName = (path: JsonPath): string => formatPath(path).replace(/^\$\.?/, '');

/** A skill's Markdown instructs the model as a description does, whether it comes as text or as a blob. */
function skillTextIn(seen: ObservedMessage, tracker: ConnectionTracker): [string, Place] | undefined {
  const uri = seen.method === 'resources/read' ? tracker.skills.about(seen)[0]?.file.uri : undefined;
  const file = uri && /\.md$/i.test(uri) && fileIn(seen.message.value.result, uri);
  if (!file) return undefined;
  const path = ['result', 'contents', file.position];
  return [new TextDecoder().decode(file.bytes), { seen, path, label: () => `The file ${quote(uri, 200)}` }];
}

/** Visits the instructions, each string and key of everything that is listed, and the Markdown of skills. */
export function eachDefinitionText(tracker: ConnectionTracker, visit: Visit): Hooks {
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
        eachString(item[field], path, (text) => void visit(text, place));
        path.pop();
      }
    }
  });
  return {
    response(seen) {
      pages.response?.(seen);
      const ofSkill = skillTextIn(seen, tracker);
      if (ofSkill) visit(...ofSkill);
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

/** Visits the definitions, and the start of what tools, prompts, resources and sampling requests hold. */
export function eachModelText(tracker: ConnectionTracker, inDefinition: Visit, inContent: Visit): Hooks {
  const definitions = eachDefinitionText(tracker, inDefinition);
  const inField = (seen: ObservedMessage, field: string): void => {
    const value = seen.message.value[field];
    if (value === undefined) return;
    const path = [field];
    const label = (): string => `In ${seen.method}, ${formatPath(path)}`;
    const place = { seen, path, tool: toolAt(seen, tracker, path), label };
    let left = CONTENT_CHARACTERS;
    eachString(value, path, (text) => {
      const key = path.at(-1);
      const isBase64 = (key === 'data' || key === 'blob') && /^[\w+/=]*$/.test(text.slice(0, 100));
      if (isBase64) return false;
      inContent(text.slice(0, left), place);
      return (left -= text.length) <= 0;
    });
  };
  const content = (seen: ObservedMessage): void => {
    if (seen.from !== 'server') return;
    if (PARAMS_WITH_CONTENT.has(seen.method)) return inField(seen, 'params');
    if (!RESULTS_WITH_CONTENT.has(seen.method)) return;
    inField(seen, 'result');
    inField(seen, 'error');
  };
  return {
    request: content,
    notified: [...PARAMS_WITH_CONTENT],
    notification: content,
    response(seen) {
      definitions.response?.(seen);
      if (!skillTextIn(seen, tracker)) content(seen);
    },
  };
}
