import { dig, isObject } from '@shared/json/values';
import { META, SKILLS_EXTENSION, TASKS_EXTENSION } from '@shared/protocol-versions';
import { type Rule, specPage } from '../rule';
import type { ObservedMessage } from '../observed';
import { eachInputRequest } from './input-requests';

/** The capability that a method needs. It is the client's for the methods that a server asks of it. */
const CAPABILITIES = new Map<string, string[]>([
  ['tools/list', ['tools']],
  ['tools/call', ['tools']],
  ['prompts/list', ['prompts']],
  ['prompts/get', ['prompts']],
  ['resources/list', ['resources']],
  ['resources/templates/list', ['resources']],
  ['resources/read', ['resources']],
  ['resources/subscribe', ['resources', 'subscribe']],
  ['skills/list', ['extensions', SKILLS_EXTENSION]],
  ['skills/get', ['extensions', SKILLS_EXTENSION]],
  ['resources/directory/read', ['extensions', SKILLS_EXTENSION, 'directoryRead']],
  ['completion/complete', ['completions']],
  ['logging/setLevel', ['logging']],
  ['roots/list', ['roots']],
  ['sampling/createMessage', ['sampling']],
  ['elicitation/create', ['elicitation']],
  ['notifications/message', ['logging']],
  ['notifications/tools/list_changed', ['tools', 'listChanged']],
  ['notifications/prompts/list_changed', ['prompts', 'listChanged']],
  ['notifications/resources/list_changed', ['resources', 'listChanged']],
  ['notifications/resources/updated', ['resources', 'subscribe']],
  ['notifications/roots/list_changed', ['roots', 'listChanged']],
]);

/** The capability that a request's params need, beyond that of its method. */
function neededByParams(declared: unknown, method: string, params: unknown): string[] | undefined {
  if (isObject(dig(params, 'task'))) return ['tasks', 'requests', ...method.split('/')];
  if (method === 'sampling/createMessage')
    return (dig(params, 'tools') ?? dig(params, 'toolChoice')) ? ['sampling', 'tools'] : undefined;
  if (method !== 'elicitation/create') return undefined;
  if (dig(params, 'mode') === 'url') return ['elicitation', 'url'];
  // A capability that names no mode stands for form mode.
  return dig(declared, 'elicitation', 'url') ? ['elicitation', 'form'] : undefined;
}

/** The name of the capability that a message needs and `declared` lacks. */
function lacking(declared: unknown, method: string, params?: unknown): string | undefined {
  if (declared === undefined) return undefined;
  const ofMethod = CAPABILITIES.get(method);
  if (ofMethod && !dig(declared, ...ofMethod)) return ofMethod.join('.');
  const ofParams = neededByParams(declared, method, params);
  return ofParams && !dig(declared, ...ofParams) ? ofParams.join('.') : undefined;
}

export const undeclaredCapability: Rule = {
  id: 'undeclared-capability',
  severity: 'error',
  title: 'A feature that was not declared',
  why: 'Each side says what it can do when it connects. Hosts never ask for what a server has not declared, and refuse what they have not.',
  fix: 'Declare the capability, or look at the other side’s capabilities before using the feature.',
  spec: specPage('basic/lifecycle#capability-negotiation', '2025-11-25'),
  watch(report, tracker) {
    const declaredWith = ({ call }: ObservedMessage): unknown =>
      dig(call?.params, '_meta', META.clientCapabilities);
    const inputRequests = eachInputRequest(({ seen, method, params, path }) => {
      const inResult = seen.message.kind === 'response';
      if (!inResult && tracker.crowded) return;
      const name = lacking(inResult ? declaredWith(seen) : tracker.capabilities.client, method, params);
      if (name)
        report(
          seen,
          `The server ${inResult ? 'asks for' : 'sent'} ${method}, but the client did not declare "${name}".`,
          {
            path: [...path, 'method'],
          },
        );
    });
    let allowed: { declared: unknown; method: string } | undefined;
    return {
      request: inputRequests.request,
      notification(seen) {
        const { from, method } = seen;
        const declared = tracker.capabilities[from];
        // A flood repeats one method.
        if (declared === allowed?.declared && method === allowed?.method) return;
        const name = lacking(declared, method);
        if (!name) return void (allowed = { declared, method });
        if (tracker.crowded && from === 'client') return;
        report(seen, `The ${from} sent ${method} without having declared "${name}".`, {
          path: ['method'],
          severity: name === 'logging' ? undefined : 'warning',
        });
      },
      response(seen) {
        const { from, method, call, protocolVersion, modern, message } = seen;
        const { result } = message.value;
        if (from !== 'server' || !call) return;
        inputRequests.response(seen);
        if (
          modern &&
          dig(result, 'resultType') === 'task' &&
          !dig(declaredWith(seen), 'extensions', TASKS_EXTENSION)
        )
          report(
            seen,
            `The server made ${method} a task, but the client did not declare "${TASKS_EXTENSION}".`,
            {
              path: ['result', 'resultType'],
            },
          );
        const name = lacking(tracker.capabilities.server, method, modern ? undefined : call.params);
        // That capability came with 2025-03-26.
        if (!name || (name === 'completions' && protocolVersion === '2024-11-05')) return;
        // A server without tasks has to ignore the request for one.
        if (name.startsWith('tasks.') ? dig(result, 'task') !== undefined : result !== undefined)
          report(seen, `The server serves ${method} without having declared "${name}".`);
        else
          report(call, `The client sent ${method}, but the server did not declare "${name}".`, {
            severity: 'warning',
          });
      },
    };
  },
};
