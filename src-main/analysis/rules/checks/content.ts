// Content that cannot be read as what it says it is.
import { formatPath, type JsonPath } from '@shared/json/text';
import { asArray, asString, dig, type JsonObject, tryParse } from '@shared/json/values';
import { unicodeEscape } from '@shared/visible';
import { inspect, toolAt } from '../inspect-message';
import { everyMessage, type Family, type Hooks, quote, type Report, specPage } from '../rule';
import type { ConnectionTracker } from '../connection-tracker';
import type { ObservedMessage } from '../observed';
import { base64Problem, essenceOf, mediaTypeProblem } from '../shapes/media';
import { eachString } from '../strings';
import { toolResultIn } from '../tool-result';

const IMAGE_CONTENT = specPage('server/tools#image-content');
const WITH_MEDIA = new Set([
  'tools/call',
  'prompts/get',
  'resources/read',
  'sampling/createMessage',
  'tasks/get',
  'tasks/result',
  'notifications/tasks',
]);
/** JSON in a larger text is not parsed a second time. */
const LONGEST_PARSED = 1e6;

function reportAt(
  report: Report,
  tracker: ConnectionTracker,
  seen: ObservedMessage,
  path: JsonPath,
  problem?: string,
): void {
  if (!problem) return;
  const tool = toolAt(seen, tracker, path);
  report(seen, `In ${seen.method || 'a message'}, ${formatPath(path)} ${problem}.`, {
    path,
    tool,
    key: `${seen.method} ${tool}`,
  });
}

function eachBase64(
  tracker: ConnectionTracker,
  visit: (seen: ObservedMessage, path: JsonPath, base64: string) => void,
): Hooks {
  const hooks = everyMessage((seen) => {
    if (!WITH_MEDIA.has(seen.method)) return;
    for (const { path, text } of inspect(seen, tracker).base64) visit(seen, path, text);
  });
  return { ...hooks, notified: [...WITH_MEDIA] };
}

function mimeTypeBeside({ message }: ObservedMessage, path: JsonPath): string {
  const holder = path.slice(0, -1).reduce<unknown>((node, step) => (node as JsonObject)[step], message.value);
  return asString(dig(holder, 'mimeType')) ?? '';
}

function jsonProblem(contents: unknown): string | undefined {
  const text = asString(dig(contents, 'text'));
  const isJson = essenceOf(asString(dig(contents, 'mimeType')) ?? '') === 'application/json';
  return isJson && text !== undefined && text.length <= LONGEST_PARSED && tryParse(text) === undefined
    ? 'is sent as application/json, but is not JSON'
    : undefined;
}

export const contentRules: Family = {
  name: 'Content',
  rules: [
    {
      id: 'invalid-base64',
      severity: 'error',
      title: 'Binary data that is not base64',
      why: 'Hosts reject the whole result, or show a broken image.',
      fix: 'Encode the bytes as standard base64, with + and /, its = padding, and nothing in front of it.',
      spec: IMAGE_CONTENT,
      watch: (report, tracker) =>
        eachBase64(tracker, (seen, path, base64) =>
          reportAt(report, tracker, seen, path, base64Problem(base64)),
        ),
    },
    {
      id: 'mime-type-mismatch',
      severity: 'warning',
      title: 'Content that is not of its mimeType',
      why: 'Hosts pass the type on as it is, and a model API that cannot decode the content refuses the whole request.',
      fix: 'Take the mimeType from the content, not from a file name or a default, and encode the bytes once.',
      spec: IMAGE_CONTENT,
      watch(report, tracker) {
        const binary = eachBase64(tracker, (seen, path, base64) => {
          const problem = mediaTypeProblem(base64, mimeTypeBeside(seen, path));
          if (problem && !base64Problem(base64)) reportAt(report, tracker, seen, path, problem);
        });
        return {
          ...binary,
          response(seen) {
            binary.response?.(seen);
            if (seen.method !== 'resources/read') return;
            for (const [position, contents] of asArray(dig(seen.message.value.result, 'contents')).entries())
              reportAt(
                report,
                tracker,
                seen,
                ['result', 'contents', position, 'text'],
                jsonProblem(contents),
              );
          },
        };
      },
    },
    {
      id: 'lone-surrogate',
      severity: 'error',
      title: 'Half of a character in a string',
      why: 'It has no UTF-8 form, so the Python SDK and model APIs refuse the whole message.',
      fix: 'Cut text between characters, not between UTF-16 code units. In JavaScript, toWellFormed() repairs it.',
      spec: specPage('basic/transports'),
      watch: (report, tracker) =>
        everyMessage((seen) => {
          // In UTF-8 it can only be written as an escape.
          const { json = '' } = seen.parsed;
          if (!json.includes('\\') || !/\\u[dD][89a-fA-F]/.test(json)) return;
          const path: JsonPath = [];
          eachString(seen.message.value, path, (text) => {
            const offset = text.search(/\p{Surrogate}/u);
            if (offset !== -1)
              reportAt(
                report,
                tracker,
                seen,
                path,
                `has the lone surrogate ${unicodeEscape(text.charAt(offset))} at offset ${offset}`,
              );
          });
        }),
    },
    {
      id: 'structured-content-only',
      severity: 'warning',
      title: 'structuredContent with nothing in content',
      why: 'Some hosts give the model only content, so it gets an empty result.',
      fix: 'Also return the same JSON, serialized, in a text block.',
      spec: specPage('server/tools#structured-content'),
      watch(report, tracker) {
        const isBlank = (block: unknown): boolean => asString(dig(block, 'text'))?.trim() === '';
        const check = (seen: ObservedMessage): void => {
          const found = toolResultIn(seen, tracker);
          if (found?.result.structuredContent === undefined) return;
          const { tool, result, path } = found;
          if (Array.isArray(result.content) && result.content.every(isBlank))
            report(seen, `The result of ${quote(tool)} has structuredContent, but its content is empty.`, {
              path: [...path, 'content'],
              tool,
            });
        };
        return { response: check, notification: check };
      },
    },
  ],
};
