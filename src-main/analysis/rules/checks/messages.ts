import { formatPath, type JsonPath } from '@shared/json/text';
import { asString, dig, isObject } from '@shared/json/values';
import { taskIn } from '@shared/messages';
import { otherSide, type Side } from '@shared/records';
import { NEWEST_LEGACY_REVISION } from '@shared/revisions';
import { Recent } from '../recent';
import { type Family, quote, type Rule, specPage } from '../rule';
import type { Scene } from '../scene';
import type { Call, Seen } from '../seen';
import { PARAMS, RESULTS, TOOL_RESULT } from '../shapes/methods';
import type { Inspection } from '../shapes/shape';
import { taskResultIn } from '../tool-result';
import { listRules } from './lists';
import { outputSchemaRule } from './output-schema';

const PROGRESS = specPage('basic/patterns/progress');
const NO_PARAMS = {};
const WITH_MEDIA = new Set([
  'tools/call',
  'prompts/get',
  'resources/read',
  'sampling/createMessage',
  'tasks/get',
  'tasks/result',
]);

/** Walks a message's params or result. What is no object at all is the envelope's fault. */
function inspect(
  seen: Seen,
  scene: Scene,
  path: JsonPath,
  fault: Inspection['fault'],
  base64?: Inspection['base64'],
): void {
  const { method, message, modern, revision = NEWEST_LEGACY_REVISION } = seen;
  const isResponse = message.kind === 'response';
  const value = isResponse ? message.value.result : (message.value.params ?? NO_PARAMS);
  const shape = (isResponse ? RESULTS : PARAMS).get(method);
  // An old server may answer the probe of its era with anything.
  if (!isObject(value) || (method === 'server/discover' && !modern)) return;
  const inspection = { revision, path, fault, base64 };
  path.push(isResponse ? 'result' : 'params');
  shape?.(value, inspection);
  const ofTask = taskResultIn(seen, scene);
  if (!ofTask) return;
  path.splice(0, path.length, ...ofTask.path);
  TOOL_RESULT(ofTask.result, inspection);
}

/** The tool that a place in a message is about. */
function toolAt(seen: Seen, scene: Scene, [, , position]: JsonPath): string | undefined {
  const { method, message, call } = seen;
  const tools = method === 'tools/list' && dig(message.value.result, 'tools');
  if (Array.isArray(tools)) return asString(dig(tools[Number(position)], 'name'));
  return method === 'tools/call' ? asString(dig(call?.params, 'name')) : taskResultIn(seen, scene)?.tool;
}

function base64Problem(text: string): string | undefined {
  if (text.startsWith('data:')) return 'is a data: URL, but has to be the base64 alone';
  const end = text.length - (text.endsWith('==') ? 2 : text.endsWith('=') ? 1 : 0);
  const offset = text.search(/[^A-Za-z0-9+/\r\n]/);
  if (offset !== -1 && offset < end && !/^=+[\r\n]+$/.test(text.slice(offset, offset + 5)))
    return `has ${quote(text.charAt(offset))} at offset ${offset}, which is no base64 character`;
  return !text.includes('\n') && (end % 4 === 1 || (end < text.length && text.length % 4 !== 0))
    ? 'has a length that base64 cannot have, so it was cut short'
    : undefined;
}

interface Progress {
  call: Call;
  last?: number;
  /** Its call became a task, whose progress goes on under the same token. */
  lasting?: boolean;
}

/** A rule on progress notifications. `judge` gets the state of the token, if a request gave it. */
function progressWatch(
  judge: (
    seen: Seen,
    token: unknown,
    progress: Progress | undefined,
    report: Parameters<Rule['watch']>[0],
  ) => void,
): Rule['watch'] {
  return (report, scene) => {
    const tokens: Record<Side, Recent<unknown, Progress>> = { client: new Recent(), server: new Recent() };
    const tokenOf = (call?: Call): unknown => dig(call?.params, '_meta', 'progressToken');
    return {
      request({ from, call }) {
        if (call && tokenOf(call) !== undefined) tokens[from].set(tokenOf(call), { call });
      },
      response({ call, message }) {
        const progress = call && taskIn(message.value.result) && tokens[call.from].get(tokenOf(call));
        if (progress) progress.lasting = true;
      },
      notification(seen) {
        if (seen.method !== 'notifications/progress') return;
        const token = dig(seen.message.value.params, 'progressToken');
        const progress = tokens[otherSide(seen.from)].get(token);
        // Hosts that share a tap may use the same token.
        if (
          token !== undefined &&
          !(scene.crowded && progress && progress.call !== seen.exchange?.sent?.call)
        )
          judge(seen, token, progress, report);
      },
      runEnd: () => Object.values(tokens).forEach((known) => known.clear()),
    };
  };
}

export const messageRules: Family = {
  name: 'Messages',
  rules: [
    {
      id: 'invalid-message',
      severity: 'error',
      title: 'Params or a result of the wrong shape',
      why: 'Hosts check each message against its method’s schema, and reject all of it for one wrong field. One bad item loses the whole list.',
      fix: 'Give the field the type that it has to have. Leave an optional field out, and do not send null for it.',
      spec: specPage('schema'),
      watch(report, scene) {
        const check = (seen: Seen): void => {
          const path: JsonPath = [];
          inspect(seen, scene, path, (problem, mild) => {
            const tool = toolAt(seen, scene, path);
            report(seen, `In ${seen.method}, ${formatPath(path)} ${problem}.`, {
              path,
              tool,
              key: `${seen.method} ${tool} ${path.filter((step) => typeof step === 'string').join('.')}`,
              severity: mild ? 'warning' : undefined,
              fix: mild ? `Under ${seen.revision}, send only what that revision has.` : undefined,
            });
          });
        };
        return { request: check, notification: check, response: check };
      },
    },
    ...listRules,
    outputSchemaRule,
    {
      id: 'invalid-base64',
      severity: 'error',
      title: 'Binary data that is not base64',
      why: 'Hosts reject the whole result, or show a broken image.',
      fix: 'Encode the bytes as standard base64, with + and /, and nothing in front of it.',
      spec: specPage('server/tools#image-content'),
      watch(report, scene) {
        const check = (seen: Seen): void => {
          if (!WITH_MEDIA.has(seen.method)) return;
          const path: JsonPath = [];
          inspect(
            seen,
            scene,
            path,
            () => {},
            (text) => {
              const problem = base64Problem(text);
              const tool = toolAt(seen, scene, path);
              if (problem)
                report(seen, `In ${seen.method}, ${formatPath(path)} ${problem}.`, {
                  path,
                  tool,
                  key: `${seen.method} ${tool}`,
                });
            },
          );
        };
        return { request: check, response: check };
      },
    },
    {
      id: 'progress-not-increasing',
      severity: 'error',
      title: 'Progress that does not go up',
      why: 'Each progress notification has to have a higher value than the last. Hosts may ignore one that does not, and time out.',
      fix: 'Count up, even when the total is unknown.',
      spec: PROGRESS,
      watch: progressWatch((seen, _token, progress, report) => {
        const value = dig(seen.message.value.params, 'progress');
        if (!progress || typeof value !== 'number') return;
        if (progress.last !== undefined && value <= progress.last)
          report(seen, `The progress of ${progress.call.method} went from ${progress.last} to ${value}.`, {
            path: ['params', 'progress'],
            key: progress.call.method,
          });
        progress.last = value;
      }),
    },
    {
      id: 'unknown-progress-token',
      severity: 'error',
      title: 'Progress for no open request',
      why: 'A host cannot tell what the progress is about, and reports it as an error.',
      fix: 'Send progress only if the request has a _meta.progressToken, with that very value, and only until the response.',
      spec: PROGRESS,
      watch: progressWatch((seen, token, progress, report) => {
        const path = ['params', 'progressToken'];
        if (!progress)
          return report(
            seen,
            `The ${seen.from} sent progress for the token ${quote(token)}, which no request gave.`,
            { path, key: '' },
          );
        const { call, lasting } = progress;
        // On another HTTP stream, progress may be overtaken by the response.
        const mayBeLate = seen.exchange !== undefined && seen.exchange.sent?.call !== call;
        if (call.state === 'answered' && !lasting && !mayBeLate)
          report(seen, `The ${seen.from} sent progress for ${call.method} after its response.`, { path });
      }),
    },
  ],
};
