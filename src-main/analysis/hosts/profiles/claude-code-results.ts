import { formatCount } from '@shared/format';
import { asNumber, asObject, asString, dig, type JsonObject } from '@shared/json/values';
import type { Draft, Losses, ResultDraft } from '../profile';
import { blockNotSent, malformedResult, numberRounded, resultCut, textNotSent } from '../steps/result-losses';
import { blocksOf, GAPS, textBlocks, wellFormed } from '../steps/results';

const IMAGE = `[Image: source: ${GAPS.path}]`;
const MOST_CHARACTERS = 50_000;
const PREVIEW_CHARACTERS = 2000;
/** Estimated as four characters each. */
const MOST_TOKENS = 25_000;
const IMAGE_TOKENS = 1600;
const MOST_ERROR_CHARACTERS = 11_024;
const KEPT_OF_ERROR = 5000;
/** More than any path takes. */
const PATH_ALLOWANCE = 500;

const isImage = (mimeType: unknown): boolean => /^image\/(png|jpeg|gif|webp)$/.test(String(mimeType));

function sizeText(size: number): string {
  if (size < 1024) return `${size} bytes`;
  return size < 1024 ** 2
    ? `${Number((size / 1024).toFixed(1))}KB`
    : `${Number((size / 1024 ** 2).toFixed(1))}MB`;
}

export function sendResult(result: ResultDraft, losses: Losses, draft: Draft): void {
  const { recorded } = result;
  const { value } = recorded;
  const malformed = malformedResult(recorded, { content: value.content ?? [] });
  if (malformed) {
    result.seen = `MCP server "${draft.serverName}" returned a malformed result ${GAPS.error}`;
    return losses.reject(result, malformed);
  }
  if (value.isError === true) return void (result.seen = wellFormed(errorText(result, losses)));

  const isStructured = value.structuredContent !== undefined;
  const texts = blocksOf(value).flatMap((block, position) => {
    if (isStructured && block.type === 'text') return [];
    const blockTexts = textsOf(block, draft.serverName);
    if (blockTexts[0]?.endsWith(GAPS.path)) losses.alter(result, blockNotSent(position, block.type));
    return blockTexts;
  });
  if (isStructured) {
    texts.push(JSON.stringify(value.structuredContent));
    losses.alter(result, textNotSent(recorded));
    losses.alter(result, numberRounded(recorded));
  }
  const tool = draft.tools.find(({ listed }) => listed.name === recorded.tool);
  const allowed = asNumber(dig(tool?.listed.value, '_meta', 'anthropic/maxResultSizeChars'));
  const text = texts.includes(IMAGE)
    ? besideImages(texts, result, losses)
    : withinLimit(texts, allowed, result, losses);
  result.seen =
    text.trim() === '' ? `(${tool?.name ?? recorded.tool} completed with no output)` : wellFormed(text);
}

function textsOf(block: JsonObject, server: string): string[] {
  const saved = (mimeType: unknown, base64: unknown): string =>
    `Binary content (${mimeType ?? 'unknown type'}, ${sizeText(Buffer.byteLength(String(base64), 'base64'))}) saved to ${GAPS.path}`;
  switch (block.type) {
    case 'text':
      return [String(block.text)];
    case 'image':
      return [
        isImage(block.mimeType) ? IMAGE : `[Image from ${server}] ${saved(block.mimeType, block.data)}`,
      ];
    case 'audio':
      return [`[Audio from ${server}] ${saved(block.mimeType, block.data)}`];
    case 'resource_link':
      return [
        `[Resource link: ${block.name}] ${block.uri}${block.description ? ` (${block.description})` : ''}`,
      ];
    default: {
      const { uri, text, mimeType, blob } = asObject(block.resource);
      const lead = `[Resource from ${server} at ${uri}] `;
      return text === undefined && isImage(mimeType)
        ? [lead, IMAGE]
        : [lead + (asString(text) ?? saved(mimeType, blob))];
    }
  }
}

function errorText(result: ResultDraft, losses: Losses): string {
  const { value } = result.recorded;
  let text = textBlocks(value).join('\n') || 'Unknown error';
  if (text.length > MOST_ERROR_CHARACTERS) {
    losses.alter(
      result,
      resultCut(
        `Of a long error, only the first and last ${formatCount(KEPT_OF_ERROR)} characters are sent.`,
      ),
    );
    const note = `... [${text.length - 2 * KEPT_OF_ERROR} characters truncated] ...`;
    text = [text.slice(0, KEPT_OF_ERROR), note, text.slice(-KEPT_OF_ERROR)].join('\n\n');
  }
  const images = blocksOf(value).filter(({ type, mimeType }) => type === 'image' && isImage(mimeType));
  return images.length === 0
    ? text
    : [`This tool call failed.\n\n${text}`, ...images.map(() => IMAGE)].join('\n');
}

const tokensOf = (texts: string[]): number =>
  texts.reduce((sum, text) => sum + (text === IMAGE ? IMAGE_TOKENS : Math.round(text.length / 4)), 0);

/** A result with an image is never moved to a file. */
function besideImages(texts: string[], result: ResultDraft, losses: Losses): string {
  const text = texts.join('\n');
  if (tokensOf(texts) <= MOST_TOKENS) return text;
  losses.alter(result, resultCut(`The result is cut after about ${formatCount(MOST_TOKENS)} tokens.`));
  const images = texts.filter((each) => each === IMAGE).length;
  const kept = Math.max(0, MOST_TOKENS * 4 - images * (IMAGE_TOKENS * 4 + PATH_ALLOWANCE));
  return `${text.slice(0, kept)}${GAPS.rest}\n\n[OUTPUT TRUNCATED - exceeded ${MOST_TOKENS} token limit]\n\n${GAPS.advice}`;
}

/** `allowed` is the tool's own limit, which replaces both of the host's. */
function withinLimit(
  texts: string[],
  allowed: number | undefined,
  result: ResultDraft,
  losses: Losses,
): string {
  const length = texts.reduce((sum, text) => sum + text.length, 0);
  const most = allowed ?? MOST_CHARACTERS;
  if (length <= most) return texts.join('\n');
  const saved =
    texts.length > 1
      ? JSON.stringify(
          texts.map((text) => ({ type: 'text', text })),
          null,
          2,
        )
      : (texts[0] ?? '');
  const fix =
    'Return less: add paging, a filter or a limit to the tool. Or raise the limit with "anthropic/maxResultSizeChars" in the tool’s "_meta".';

  if (allowed === undefined && tokensOf(texts) > MOST_TOKENS) {
    const message = `The result is past ${formatCount(MOST_TOKENS)} tokens, so the model gets an error and the path of a file.`;
    losses.reject(result, { rule: 'result-too-large', message, fix });
    return `Error: result (${formatCount(saved.length)} characters${GAPS.error}`;
  }
  const message = `The result has ${formatCount(length)} characters. Past ${formatCount(most)}, the model gets the first ${formatCount(PREVIEW_CHARACTERS)} and the path of a file.`;
  losses.alter(result, { ...resultCut(message), fix });
  const lineEnd = saved.lastIndexOf('\n', PREVIEW_CHARACTERS - 1);
  const preview = saved.slice(0, lineEnd > PREVIEW_CHARACTERS / 2 ? lineEnd : PREVIEW_CHARACTERS);
  return [
    '<persisted-output>',
    `Output too large (${sizeText(saved.length)}). Full output saved to: ${GAPS.path}`,
    '',
    'Preview (first 2KB):',
    saved.length > PREVIEW_CHARACTERS ? `${preview}\n...` : saved,
    '</persisted-output>',
  ].join('\n');
}
