// Turns one item of a result into a block. An item of any shape gives a block, so nothing is hidden.
import { isUtf8 } from 'node:buffer';
import type { Block, Excerpt, Part } from '@shared/api/results';
import { clip } from '@shared/format';
import { formatPath, indent } from '@shared/json/text';
import { holdsJson } from '@shared/json/values';
import type { FrameValue } from './frame-value';

/** `room` is how many characters the block may show. */
export type BlockReader = (item: FrameValue, room: number) => Block;

const LABEL_LENGTH = 2000;
const TEXT_TYPE = /^text\/|^application\/([\w.-]+\+)?(json|xml|yaml)\b/i;

export function labelOf(value: FrameValue | undefined): string | undefined {
  const text = value?.string();
  return text === undefined ? undefined : clip(text, LABEL_LENGTH);
}

function malformed(item: FrameValue, room: number, fault: string): Block {
  return { kind: 'malformed', problem: `${formatPath(item.path)} ${fault}.`, json: item.indented(room) };
}

function excerpt(text: string, room: number): Excerpt {
  return { text: text.slice(0, room), clipped: text.length > room };
}

function textBlock(text: string, part: Part, room: number): Block {
  const isJson = holdsJson(text);
  return {
    kind: 'text',
    part,
    text: excerpt(text, room),
    json: isJson ? excerpt(indent(text, room + 1), room) : undefined,
  };
}

function readText(item: FrameValue, room: number): Block {
  const text = item.get('text')?.string();
  if (text === undefined) return malformed(item, room, 'has no "text" string');
  return textBlock(
    text,
    { path: [...item.path, 'text'], encoding: 'text', size: Buffer.byteLength(text) },
    room,
  );
}

function readBase64(item: FrameValue, field: string, room: number, kind?: 'image' | 'audio'): Block {
  const data = item.get(field)?.string();
  if (data === undefined) return malformed(item, room, `has no "${field}" string`);
  if (data.startsWith('data:'))
    return malformed(item, room, `has a data: URL in "${field}", not bare base64`);
  // Buffer skips what is not base64, which would pass off garbage as a file.
  if (/[^\w+/=\r\n-]/.test(data)) return malformed(item, room, `has a "${field}" that is not base64`);

  const bytes = Buffer.from(data, 'base64');
  const part: Part = { path: [...item.path, field], encoding: 'base64', size: bytes.length };
  const mimeType = labelOf(item.get('mimeType'));
  const media = kind ?? (['image', 'audio'] as const).find((type) => mimeType?.startsWith(`${type}/`));
  if (media) return { kind: media, part, mimeType };
  if (TEXT_TYPE.test(mimeType ?? '') && isUtf8(bytes)) return textBlock(bytes.toString(), part, room);
  return { kind: 'binary', part };
}

export const readResource: BlockReader = (item, room) => {
  if (!item.get('text') && !item.get('blob')) return malformed(item, room, 'has neither "text" nor "blob"');
  const block = item.get('text') ? readText(item, room) : readBase64(item, 'blob', room);
  return { ...block, uri: labelOf(item.get('uri')) ?? '', mimeType: labelOf(item.get('mimeType')) };
};

const readLink: BlockReader = (item, room) => {
  const uri = item.get('uri')?.string();
  if (uri === undefined) return malformed(item, room, 'has no "uri" string');
  // A link has to stay whole to be followed.
  if (uri.length > Math.max(room, LABEL_LENGTH)) return malformed(item, room, 'has a "uri" too long to show');
  return {
    kind: 'link',
    uri,
    name: labelOf(item.get('title')) ?? labelOf(item.get('name')),
    description: labelOf(item.get('description')),
    mimeType: labelOf(item.get('mimeType')),
  };
};

const readEmbedded: BlockReader = (item, room) => {
  const resource = item.get('resource');
  return resource ? readResource(resource, room) : malformed(item, room, 'has no "resource"');
};

const CONTENT_READERS = new Map<string, BlockReader>([
  ['text', readText],
  ['image', (item, room) => readBase64(item, 'data', room, 'image')],
  ['audio', (item, room) => readBase64(item, 'data', room, 'audio')],
  ['resource_link', readLink],
  ['resource', readEmbedded],
]);

export const readContent: BlockReader = (item, room) => {
  if (!item.isObject) return malformed(item, room, 'is not an object');
  const type = labelOf(item.get('type'));
  if (type === undefined) return malformed(item, room, 'has no "type" string');
  const reader = CONTENT_READERS.get(type);
  if (!reader) return malformed(item, room, `has the unknown type "${clip(type, 80)}"`);
  const annotations = item.get('annotations')?.text;
  return { ...reader(item, room), annotations: annotations && clip(annotations, LABEL_LENGTH) };
};

export const readMessage: BlockReader = (item, room) => {
  const content = item.get('content');
  const block = content ? readContent(content, room) : malformed(item, room, 'has no "content"');
  return { ...block, role: labelOf(item.get('role')) ?? 'no role' };
};
