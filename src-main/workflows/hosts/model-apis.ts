// Just enough of each model API to read a host's request and to respond with a tool call or a text.
import type { SeenTool } from '@shared/host-report';
import { membersOf } from '@shared/json/compare';
import { RawJson, stringifyExact } from '@shared/json/exact';
import { textAt } from '@shared/json/text';
import { asArray, asString, dig, tryParse } from '@shared/json/values';

export interface ToolCall {
  id: string;
  name: string;
  /** JSON text. */
  arguments: string;
}

export interface ModelApi {
  /** The URL of a request for the model's next turn. */
  turn: RegExp;
  tools(body: string): SeenTool[];
  /** Where a host may put a server's instructions. */
  texts(request: unknown): string[];
  /** The text of a call's result, if the request has that result. */
  output(request: unknown, callId: string): string | undefined;
  /** The events of a turn that makes the call, or else says "Done." */
  events(call?: ToolCall): object[];
}

const DONE = 'Done.';
const NAMESPACE_END = '__';

const elementsAt = (text: string, key: string): string[] => [
  ...membersOf(textAt(text, [key]) ?? '[]').values(),
];
const stringAt = (text: string, key: string): string => asString(tryParse(textAt(text, [key]) ?? '')) ?? '';

const toolIn = (text: string, schemaKey: string, prefix = ''): SeenTool => ({
  name: prefix + stringAt(text, 'name'),
  description: stringAt(text, 'description'),
  inputSchema: textAt(text, [schemaKey]) ?? 'null',
});

/** Content is a string or a list of parts. */
const textsOf = (content: unknown): string[] =>
  typeof content === 'string'
    ? [content]
    : asArray(content).flatMap((part) => asString(dig(part, 'text')) ?? []);

const partsOf = (request: unknown, list: string, parts: string): unknown[] =>
  asArray(dig(request, list)).flatMap((message) => asArray(dig(message, parts)));

export const ANTHROPIC_MESSAGES: ModelApi = {
  turn: /\/messages(\?|$)/,
  tools: (body) => elementsAt(body, 'tools').map((tool) => toolIn(tool, 'input_schema')),
  texts: (request) => [
    ...textsOf(dig(request, 'system')),
    ...asArray(dig(request, 'messages')).flatMap((message) => textsOf(dig(message, 'content'))),
  ],
  output(request, callId) {
    const result = partsOf(request, 'messages', 'content').find(
      (part) => dig(part, 'tool_use_id') === callId,
    );
    return result === undefined ? undefined : textsOf(dig(result, 'content')).join('\n');
  },
  events(call) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const id = `msg_${call?.id ?? 'done'}`;
    const block = call
      ? { type: 'tool_use', id: call.id, name: call.name, input: {} }
      : { type: 'text', text: '' };
    const delta = call
      ? { type: 'input_json_delta', partial_json: call.arguments }
      : { type: 'text_delta', text: DONE };
    return [
      {
        type: 'message_start',
        message: { id, type: 'message', role: 'assistant', model: 'stand-in', content: [], usage },
      },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

/** A tool in a namespace is given as `NAMESPACE__NAME`. */
export const openAiResponses = (namespace: string): ModelApi => ({
  turn: /\/responses$/,
  tools: (body) =>
    elementsAt(body, 'tools').flatMap((tool) =>
      stringAt(tool, 'type') === 'namespace'
        ? elementsAt(tool, 'tools').map((member) =>
            toolIn(member, 'parameters', stringAt(tool, 'name') + NAMESPACE_END),
          )
        : toolIn(tool, 'parameters'),
    ),
  texts: (request) =>
    asArray(dig(request, 'tools')).flatMap((tool) =>
      dig(tool, 'name') === namespace ? textsOf(dig(tool, 'description')) : [],
    ),
  output(request, callId) {
    const result = asArray(dig(request, 'input')).find(
      (item) => dig(item, 'type') === 'function_call_output' && dig(item, 'call_id') === callId,
    );
    return result === undefined ? undefined : textsOf(dig(result, 'output')).join('\n');
  },
  events(call) {
    const response = { id: `resp_${call?.id ?? 'done'}` };
    const name = call?.name.slice(namespace.length + NAMESPACE_END.length);
    const item = call
      ? { type: 'function_call', call_id: call.id, namespace, name, arguments: call.arguments }
      : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: DONE }] };
    return [
      { type: 'response.created', response },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response },
    ];
  },
});

export const GEMINI_CONTENT: ModelApi = {
  turn: /:streamGenerateContent/,
  tools: (body) =>
    elementsAt(body, 'tools')
      .flatMap((group) => elementsAt(group, 'functionDeclarations'))
      .map((tool) => toolIn(tool, 'parametersJsonSchema')),
  texts: (request) => [
    ...textsOf(dig(request, 'systemInstruction', 'parts')),
    ...textsOf(partsOf(request, 'contents', 'parts')),
  ],
  output(request, callId) {
    const response = partsOf(request, 'contents', 'parts')
      .map((part) => dig(part, 'functionResponse'))
      .find((part) => asString(dig(part, 'id'))?.endsWith(callId));
    if (response === undefined) return undefined;
    return asString(dig(response, 'response', 'output') ?? dig(response, 'response', 'error')) ?? '';
  },
  events(call) {
    const part = call
      ? { functionCall: { id: call.id, name: call.name, args: new RawJson(call.arguments) } }
      : { text: DONE };
    const usageMetadata = { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 };
    return [
      { candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }], usageMetadata },
    ];
  },
};

export const eventStream = (events: object[]): string =>
  events
    .map((event) => `${'type' in event ? `event: ${event.type}\n` : ''}data: ${stringifyExact(event)}\n\n`)
    .join('');
