import { formatCount } from '@shared/format';
import { parseExact, RawJson, stringifyExact } from '@shared/json/exact';
import { textAt } from '@shared/json/text';
import { asNumber, dig, type JsonObject } from '@shared/json/values';
import type { Losses, ResultDraft } from '../profile';
import { loneSurrogateIn } from '../steps/refusals';
import { blockNotSent, malformedResult, resultCut, textNotSent } from '../steps/result-losses';
import { blocksOf, GAPS, headBytes, inOrder } from '../steps/results';
import { respelled } from './codex-schema';

const HEADER = 'Wall time: 0.0000 seconds\nOutput:';
/** With gpt-5.5. A token is counted as four bytes. */
const MOST_TOKENS = 12_000;

const tokensOf = (text: string): number => Math.ceil(Buffer.byteLength(text) / 4);

export function sendResult(result: ResultDraft, losses: Losses): void {
  result.seen = textsOf(result, losses).join('\n').replace('0.0000', GAPS.time);
}

function textsOf(result: ResultDraft, losses: Losses): string[] {
  const { recorded } = result;
  const { value } = recorded;
  const isStructured = value.structuredContent != null;
  const content = value.content ?? (isStructured || value.isError != null ? [] : undefined);
  const failure =
    loneSurrogateIn(recorded) ??
    malformedResult(recorded, { content, structuredContent: {}, isError: value.isError ?? false });
  if (failure) {
    losses.reject(result, failure);
    return [HEADER, `tool call error: ${GAPS.error}`];
  }

  let texts: string[];
  if (isStructured) {
    const json = stringifyExact(respelled(parseExact(textAt(recorded.text, ['structuredContent']) ?? '')));
    texts = [`${HEADER}\n${json}`];
    losses.alter(result, textNotSent(recorded));
    blocksOf(value).forEach(({ type }, position) => {
      if (type !== 'text') losses.alter(result, blockNotSent(position, type, ' beside "structuredContent"'));
    });
  } else {
    const blocks = blocksOf(value).map((block, position) => {
      const note = omissionOf(block);
      if (note) losses.alter(result, blockNotSent(position, block.type));
      return note ?? textOf(block);
    });
    texts = [HEADER, ...blocks.filter(Boolean)];
  }
  if (texts.reduce((sum, text) => sum + tokensOf(text), 0) <= MOST_TOKENS) return texts;
  losses.alter(
    result,
    resultCut(
      `With gpt-5.5, about ${formatCount(MOST_TOKENS * 4)} bytes are sent, and the middle is cut out.`,
    ),
  );
  // It is cut as the call ends, and again as it enters the conversation.
  return withinBudget(withinBudget(texts));
}

function omissionOf({ type, mimeType }: JsonObject): string | undefined {
  if (type === 'audio') return '<audio content omitted because you do not support audio input>';
  const isUnreadable = type === 'image' && !/^image\/(png|jpeg|gif|webp)$/.test(String(mimeType));
  return isUnreadable ? 'image content omitted because it could not be processed' : undefined;
}

function textOf(block: JsonObject): string {
  if (block.type === 'text') return String(block.text);
  if (block.type === 'image') return '';
  const priority = asNumber(dig(block, 'annotations', 'priority'));
  const annotations = block.annotations && {
    ...inOrder(block.annotations, 'audience', 'priority', 'lastModified'),
    ...(Number.isInteger(priority) && { priority: new RawJson(`${priority}.0`) }),
  };
  const resource = block.resource && inOrder(block.resource, 'uri', 'mimeType', 'text', 'blob', '_meta');
  const keys = 'type resource uri name title description mimeType size icons _meta annotations'.split(' ');
  return stringifyExact(inOrder({ ...block, resource, annotations }, ...keys));
}

function withinBudget(texts: string[]): string[] {
  const kept: string[] = [];
  let left = MOST_TOKENS;
  for (const text of texts) {
    if (left > 0) kept.push(tokensOf(text) <= left ? text : withoutMiddle(text, left * 4));
    left -= tokensOf(text);
  }
  const omitted = texts.length - kept.length;
  return omitted > 0 ? [...kept, `[omitted ${omitted} text items ...]`] : kept;
}

function withoutMiddle(text: string, bytes: number): string {
  const encoded = Buffer.from(text);
  let tail = encoded.length - bytes / 2;
  while (((encoded[tail] ?? 0) & 0xc0) === 0x80) tail++;
  const cut = Math.ceil((encoded.length - bytes) / 4);
  return `${headBytes(text, bytes / 2)}…${cut} tokens truncated…${encoded.toString('utf8', tail)}`;
}
