// Rules on elicitation and sampling, which come as requests before 2026-07-28 and inside a result from then on.
import type { JsonPath } from '@shared/json/text';
import { asArray, asObject, asString, dig } from '@shared/json/values';
import { needsInput } from '@shared/messages';
import { Recent } from '../recent';
import { type Hooks, quote, type Rule, specPage } from '../rule';
import type { ObservedMessage } from '../observed';

/** Only as the end of a name, so that `password_length` passes. */
const SENSITIVE_FIELD =
  /(pass(word|phrase)|(api|private|secret).?key|(access|auth|api|bearer|refresh).?token|client.?secret|card.?number|cv[vc])$/i;

export interface InputRequest {
  seen: ObservedMessage;
  method: string;
  params: unknown;
  /** Of the request, in its message. */
  path: JsonPath;
}

export function eachInputRequest(
  check: (request: InputRequest) => void,
): Required<Pick<Hooks, 'request' | 'response'>> {
  return {
    request(seen) {
      if (seen.from === 'server')
        check({ seen, method: seen.method, params: seen.message.value.params, path: [] });
    },
    response(seen) {
      const requests = dig(seen.message.value.result, 'inputRequests');
      if (seen.from !== 'server' || !requests) return;
      for (const [key, request] of Object.entries(asObject(requests)))
        check({
          seen,
          method: asString(dig(request, 'method')) ?? '',
          params: dig(request, 'params'),
          path: ['result', 'inputRequests', key],
        });
    },
  };
}

function idsIn(message: unknown, type: string, field: string): unknown[] {
  return [dig(message, 'content')]
    .flat()
    .flatMap((block) => (dig(block, 'type') === type ? [dig(block, field)] : []));
}

function toolUseProblem(message: unknown, previous: unknown): string | undefined {
  const uses = new Set(idsIn(previous, 'tool_use', 'id'));
  const results = idsIn(message, 'tool_result', 'toolUseId');
  if (results.length > 0 && results.length < [dig(message, 'content')].flat().length)
    return 'mixes tool results with other content';
  const stray = results.find((id) => !uses.has(id));
  if (stray !== undefined) return `has a result for ${quote(stray)}, which the message before it did not use`;
  for (const id of dig(message, 'role') === 'user' ? results : []) uses.delete(id);
  const [unmet] = uses;
  return unmet === undefined
    ? undefined
    : `has to be a user message with the result of the tool use ${quote(unmet)}`;
}

export const inputRequestRules: Rule[] = [
  {
    id: 'unmatched-tool-use',
    severity: 'error',
    title: 'Sampling messages whose tool uses and results do not pair up',
    why: 'Model APIs refuse such a conversation.',
    fix: 'Follow each assistant message that uses tools with a user message that holds one result for each use, and nothing else.',
    spec: specPage('client/sampling'),
    watch: (report) =>
      eachInputRequest(({ seen, method, params, path }) => {
        const messages = method === 'sampling/createMessage' ? asArray(dig(params, 'messages')) : [];
        for (let position = 0; position <= messages.length; position++) {
          const problem = toolUseProblem(messages[position], messages[position - 1]);
          if (problem)
            return report(seen, `In ${method}, messages[${position}] ${problem}.`, {
              path: [...path, 'params', 'messages', position],
            });
        }
      }),
  },
  {
    id: 'sensitive-elicitation',
    severity: 'warning',
    title: 'A form that seems to ask for a secret',
    why: 'What is typed into a form passes through the host, and may reach its logs and the model. The specification forbids it. This rule goes by the field’s name.',
    fix: 'Use URL mode elicitation for passwords, keys, tokens and payment details.',
    spec: specPage('client/elicitation'),
    watch: (report) =>
      eachInputRequest(({ seen, method, params, path }) => {
        const fields =
          method === 'elicitation/create' && asObject(dig(params, 'requestedSchema', 'properties'));
        for (const [name, field] of Object.entries(fields || {}))
          if (dig(field, 'type') === 'string' && SENSITIVE_FIELD.test(name))
            report(seen, `An elicitation form asks for ${quote(name)}.`, {
              path: [...path, 'params', 'requestedSchema', 'properties', name],
            });
      }),
  },
  {
    id: 'invalid-retry',
    severity: 'error',
    title: 'A retry that does not match its input_required result',
    why: 'The server keeps nothing between the two requests, so it starts over or refuses the state.',
    fix: 'Send inputResponses for the input requests, and the requestState exactly as it came. If none came, send none.',
    spec: specPage('basic/patterns/mrtr'),
    watch(report) {
      /** By call, then by the requestState that it was given: whether input was requested with it. */
      const issued = new Recent<string, Recent<unknown, boolean>>(100);
      const keyOf = ({ method, call }: ObservedMessage): string =>
        `${method} ${asString(dig(call?.params, 'name') ?? dig(call?.params, 'uri'))}`;
      return {
        response(seen) {
          const { result } = seen.message.value;
          if (!seen.modern || !needsInput(result)) return;
          const states = issued.get(keyOf(seen)) ?? new Recent(1000);
          issued.set(keyOf(seen), states);
          states.set(
            dig(result, 'requestState'),
            Object.keys(asObject(dig(result, 'inputRequests')) ?? {}).length > 0,
          );
        },
        request(seen) {
          const { requestState, inputResponses } = asObject(seen.call?.params) ?? {};
          const states = (requestState ?? inputResponses) === undefined ? undefined : issued.get(keyOf(seen));
          if (!states) return;
          const wantsInput = states.get(requestState);
          const subject = `The retry of ${seen.method}`;
          if (wantsInput === undefined)
            report(
              seen,
              `${subject} ${requestState === undefined ? 'lacks the requestState that the server gave' : 'has a requestState that the server did not give for it'}.`,
              { path: ['params', 'requestState'] },
            );
          else if (wantsInput && inputResponses === undefined)
            report(seen, `${subject} has no inputResponses.`, { path: ['params'] });
        },
      };
    },
  },
];
