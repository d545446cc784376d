import { formatCount } from '@shared/format';
import { asObject, type JsonObject, tryParse } from '@shared/json/values';
import type { RecordedResult } from '../input';
import type { Losses, ResultDraft } from '../profile';
import { blockNotSent, resultCut, structuredNotSent } from '../steps/result-losses';
import { blocksOf, GAPS, headBytes, inOrder } from '../steps/results';

/** Of a result that is one text. */
const HEAD_CHARACTERS = 8000;
const TAIL_CHARACTERS = 32_000;
/** Of any result. */
const MOST_BYTES = 65_536;
/** More than the note with its path takes. */
const NOTE_ALLOWANCE = 500;

const untrusted = (text: unknown): string =>
  `<untrusted_context>\n${String(text).replaceAll('</untrusted_context>', '&lt;/untrusted_context&gt;')}\n</untrusted_context>`;

export function sendResult(result: ResultDraft, losses: Losses): void {
  const { recorded } = result;
  const { tool, value } = recorded;
  if (result.seen === null) {
    result.seen = errorText(recorded, { error: { message: GAPS.error, isError: true } });
    return;
  }
  const blocks = blocksOf(value);
  if (value.isError === true) {
    const content = blocks.map((block) =>
      inOrder(block, 'type', 'text', 'data', 'mimeType', 'resource', 'uri', 'name', 'annotations', '_meta'),
    );
    result.seen = errorText(recorded, {
      ...inOrder({ ...value, content }, '_meta', 'content', 'structuredContent', 'isError'),
      ...value,
      content,
    });
    return;
  }

  const media = blocks.map(mediaTypeOf);
  const stripped = new Set<string>();
  media.forEach((mimeType = '', position) => {
    if (!/^(audio|video)\//.test(mimeType)) return;
    stripped.add(mimeType);
    losses.alter(result, blockNotSent(position, blocks[position]?.type));
  });
  const texts = blocks.flatMap((block) => textOf(block, tool) ?? []);
  const note = `[SYSTEM: Binary content (${[...stripped].join(', ')}) stripped from response due to protocol limitations.]`;
  const text = [...(stripped.size > 0 ? [note] : []), ...texts].join('\n');
  result.seen = withinLimits(text, texts.length === 1 && !media.some(Boolean), result, losses);

  const unsent = structuredNotSent(recorded);
  if (unsent && texts.length === 0)
    losses.reject(result, {
      ...unsent,
      message: '"structuredContent" is not sent, so the model gets nothing.',
    });
  else losses.alter(result, unsent);
}

function errorText({ tool: name, arguments: sent = '{}' }: RecordedResult, response: JsonObject): string {
  const call = JSON.stringify({ name, args: tryParse(sent) });
  return `MCP tool '${name}' reported tool error for function call: ${call} with response: ${JSON.stringify([{ functionResponse: { name, response } }])}`;
}

function mediaTypeOf(block: JsonObject): string | undefined {
  if (block.type === 'image' || block.type === 'audio') return String(block.mimeType);
  const { text, blob, mimeType } = asObject(block.resource);
  return block.type === 'resource' && !text && blob
    ? String(mimeType || 'application/octet-stream')
    : undefined;
}

function textOf(block: JsonObject, tool: string): string | undefined {
  if (block.type === 'text') return untrusted(block.text);
  if (block.type === 'resource_link') return `Resource Link: ${block.title || block.name} at ${block.uri}`;
  const mimeType = mediaTypeOf(block);
  const what = block.type === 'resource' ? 'embedded resource' : `${block.type} data`;
  if (mimeType !== undefined)
    return `[Tool '${tool}' provided the following ${what} with mime-type: ${mimeType}]`;
  const { text } = asObject(block.resource);
  return text ? untrusted(text) : undefined;
}

function withinLimits(whole: string, isOneText: boolean, result: ResultDraft, losses: Losses): string {
  const omitted = whole.length - HEAD_CHARACTERS - TAIL_CHARACTERS;
  let text = whole;
  if (isOneText && omitted > 0) {
    const ends = `first ${formatCount(HEAD_CHARACTERS)} and last ${formatCount(TAIL_CHARACTERS)} characters`;
    losses.alter(result, resultCut(`Only the ${ends} of ${formatCount(whole.length)} are sent.`));
    text = [
      `Output too large. Showing ${ends}. For full output see: ${GAPS.path}\n${whole.slice(0, HEAD_CHARACTERS)}`,
      `... [${formatCount(omitted)} characters omitted] ...`,
      whole.slice(-TAIL_CHARACTERS),
    ].join('\n\n');
  }
  if (Buffer.byteLength(text) <= MOST_BYTES) return text;
  losses.alter(result, resultCut(`The result is cut after ${formatCount(MOST_BYTES)} bytes.`));
  const where = text === whole ? `. For full output see: ${GAPS.path}` : '';
  return `${headBytes(text, MOST_BYTES - NOTE_ALLOWANCE)}${GAPS.rest}\n... [Tool output truncated to conserve memory${where}]`;
}
