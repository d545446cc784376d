import type { Block, ResultView } from '@shared/api/results';
import { clip } from '@shared/format';
import { formatPath, type JsonPath } from '@shared/json/text';
import { ERROR_CODES } from '@shared/protocol-versions';
import { type BlockReader, labelOf, readContent, readMessage, readResource } from './blocks';
import { FrameValue } from './frame-value';

/** What the window can lay out without a stall. The blocks share the characters. */
const SHOWN = { characters: 40_000, blocks: 50, charactersPerBlock: 400 };

const SHAPES = new Map<string, { field: string; read: BlockReader }>([
  ['tools/call', { field: 'content', read: readContent }],
  ['resources/read', { field: 'contents', read: readResource }],
  ['prompts/get', { field: 'messages', read: readMessage }],
]);

function readBlocks(list: FrameValue, read: BlockReader, scale: number): Block[] {
  let room = SHOWN.characters * scale;
  return Array.from({ length: Math.min(list.childCount, SHOWN.blocks * scale) }, (_, position) => {
    const block = read(list.get(position) as FrameValue, Math.max(room, SHOWN.charactersPerBlock));
    if (block.kind === 'text') room -= block.text.text.length;
    if (block.kind === 'malformed') room -= block.json.text.length;
    return block;
  });
}

function readError(error: FrameValue, room: number): ResultView['error'] {
  const message = error.get('message')?.string();
  return {
    code: clip(error.get('code')?.text ?? '', 40),
    message: clip(message ?? error.text, room),
    data: error.get('data')?.indented(room),
  };
}

function readPages(error: FrameValue | undefined, room: number): ResultView['pages'] {
  const asks = error?.get('code')?.text === String(ERROR_CODES.urlElicitationRequired);
  const list = asks ? error?.get('data')?.get('elicitations') : undefined;
  const count = list?.isArray ? Math.min(list.childCount, SHOWN.blocks) : 0;
  return Array.from({ length: count }, (_, position) => list?.get(position)).flatMap((page) => {
    const url = page?.get('url')?.string();
    // Half an address would be another address.
    if (url === undefined || url.length > room) return [];
    return { url, message: clip(page?.get('message')?.string() ?? '', SHOWN.charactersPerBlock) };
  });
}

/** Lays out the response at `path` in a frame's JSON text. `scale` multiplies how much is shown. */
export function resultView(frame: string, path: JsonPath, method: string, scale = 1): ResultView {
  const room = SHOWN.characters * scale;
  const response = FrameValue.at(frame, path);
  const result = response.get('result');
  const error = response.get('error');
  const view: ResultView = {
    blocks: [],
    omitted: 0,
    structured: result?.get('structuredContent')?.indented(room),
    isError: result?.get('isError')?.text === 'true',
    error: error && error.text !== 'null' ? readError(error, room) : undefined,
    pages: readPages(error, room),
    description: labelOf(result?.get('description')),
    ttlMs: result?.get('ttlMs')?.text.slice(0, 40),
    cacheScope: labelOf(result?.get('cacheScope')),
    raw: response.indented(room),
  };
  const shape = SHAPES.get(method);
  if (!result && !view.error) return { ...view, problem: 'The response has neither a result nor an error.' };
  if (!result || !shape) return view;

  const list = result.get(shape.field);
  if (!list?.isArray) {
    const fault = list ? 'is not an array' : 'is missing';
    return { ...view, problem: `${formatPath([...result.path, shape.field])} ${fault}.` };
  }
  const blocks = readBlocks(list, shape.read, scale);
  return { ...view, blocks, omitted: list.childCount - blocks.length };
}
