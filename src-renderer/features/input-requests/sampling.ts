// A sampling request laid out for reading, and the result that a typed response stands for.
import { clip } from '@shared/format';
import { RawJson, stringifyExact } from '@shared/json/exact';
import { childrenOf, compact, textAt } from '@shared/json/text';
import { tryParse } from '@shared/json/values';
import { MAX_TEXT } from '../../widgets/result/PageToOpen';
import { shownParam, stringParam } from './params';

export interface Turn {
  role: string;
  text: string;
  /** False where `text` is the JSON of a block that is not text. */
  prose: boolean;
}

export interface OfferedTool {
  name: string;
  description: string;
  schema?: string;
}

export interface SamplingRequest {
  turns: Turn[];
  /** How many earlier messages are left out. */
  omitted: number;
  tools: OfferedTool[];
  /** `maxTokens 100`, and the like. */
  settings: string[];
  needsTool: boolean;
}

const MAX_MESSAGES = 100;
const SETTINGS = [
  'maxTokens',
  'temperature',
  'stopSequences',
  'toolChoice',
  'modelPreferences',
  'includeContext',
];

function itemsOf(text = ''): string[] {
  return text.startsWith('[') ? childrenOf(text).map(({ start, end }) => text.slice(start, end)) : [];
}

function turnsOf(message: string): Turn[] {
  const role = clip(stringParam(message, 'role'), 20);
  const content = textAt(message, ['content']) ?? message;
  return (content.startsWith('[') ? itemsOf(content) : [content]).slice(0, MAX_MESSAGES).map((block) => {
    const type = stringParam(block, 'type');
    if (type === 'text') return { role, text: shownParam(block, 'text'), prose: true };
    const isMedia = type === 'image' || type === 'audio';
    const text = isMedia ? `[${type}, ${stringParam(block, 'mimeType')}]` : compact(block);
    return { role, text: clip(text, MAX_TEXT), prose: false };
  });
}

export function readSampling(params: string): SamplingRequest {
  const system = shownParam(params, 'systemPrompt');
  const messages = itemsOf(textAt(params, ['messages']));
  return {
    turns: [
      ...(system ? [{ role: 'system', text: system, prose: true }] : []),
      ...messages.slice(-MAX_MESSAGES).flatMap(turnsOf),
    ],
    omitted: Math.max(0, messages.length - MAX_MESSAGES),
    tools: itemsOf(textAt(params, ['tools'])).map((tool) => ({
      name: stringParam(tool, 'name'),
      description: clip(stringParam(tool, 'description'), 500),
      schema: textAt(tool, ['inputSchema']),
    })),
    settings: SETTINGS.flatMap((key) => {
      const value = textAt(params, [key]);
      return value === undefined ? [] : `${key} ${clip(compact(value), 200)}`;
    }),
    needsTool: textAt(params, ['toolChoice', 'mode']) === '"required"',
  };
}

const resultOf = (content: object, stopReason: string): string =>
  stringifyExact({ role: 'assistant', content, model: 'wirelens-by-hand', stopReason });

export function textResult(text: string): string {
  return resultOf({ type: 'text', text }, 'endTurn');
}

/** Undefined while the input is not JSON. */
export function toolUseResult(id: string, name: string, input: string): string | undefined {
  const json = input.trim() || '{}';
  if (tryParse(json) === undefined) return undefined;
  return resultOf([{ type: 'tool_use', id, name, input: new RawJson(compact(json)) }], 'toolUse');
}
