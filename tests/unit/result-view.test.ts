import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fileNameFor } from '../../src-main/analysis/present/file-name';
import { FrameValue } from '../../src-main/analysis/present/frame-value';
import { resultView } from '../../src-main/analysis/present/result-view';

const frameOf = (result: unknown) => JSON.stringify({ jsonrpc: '2.0', id: 1, result });
const toolView = (result: unknown, scale?: number) => resultView(frameOf(result), [], 'tools/call', scale);
const base64 = (text: string) => Buffer.from(text).toString('base64');

describe('a result view', () => {
  it('keeps digits, key order and duplicate keys', () => {
    const json = '{"2":9007199254740993,"1":1.0,"1":1e2}';
    const content = JSON.stringify([{ type: 'text', text: json }]);
    const view = resultView(
      `{"id":1,"result":{"content":${content},"structuredContent":${json}}}`,
      [],
      'tools/call',
    );
    const indented = '{\n  "2": 9007199254740993,\n  "1": 1.0,\n  "1": 1e2\n}';
    expect(view.structured?.text).toBe(indented);
    expect(view.blocks).toMatchObject([{ text: { text: json }, json: { text: indented } }]);
    expect(view.raw.text).toContain('"1": 1.0');
  });

  it('finds its response in a batch', () => {
    const batch = `[${frameOf({ content: [] })},${frameOf({ content: [{ type: 'text', text: 'second' }] })}]`;
    expect(resultView(batch, [1], 'tools/call').blocks).toMatchObject([
      { text: { text: 'second' }, part: { path: [1, 'result', 'content', 0, 'text'] } },
    ]);
  });

  it('says so when a response has neither a result nor an error', () => {
    expect(resultView('{"jsonrpc":"2.0","id":1}', [], 'tools/call').problem).toContain('neither');
  });

  it('gives the pages that an error asks the user to open', () => {
    const page = { url: 'https://example.com/pay', message: 'Pay first' };
    const pagesFor = (code: number) =>
      resultView(
        JSON.stringify({ id: 1, error: { code, data: { elicitations: [7, {}, page] } } }),
        [],
        'tools/call',
      ).pages;
    expect([pagesFor(-32042), pagesFor(-32603)]).toEqual([[page], []]);
  });

  it('gives a JSON-RPC error with its exact data', () => {
    const view = resultView('{"id":1,"error":{"code":-32602,"message":"no","data":[1.0]}}', [], 'tools/call');
    expect(view.error).toMatchObject({ code: '-32602', message: 'no', data: { text: '[\n  1.0\n]' } });
    expect(resultView('{"id":1,"error":"broke"}', [], 'tools/call').error?.message).toBe('"broke"');
  });

  it.each([
    ['bare', 'is not an object'],
    [{ text: 'x' }, 'has no "type" string'],
    [{ type: 'video' }, 'has the unknown type "video"'],
    [{ type: 'constructor' }, 'has the unknown type "constructor"'],
    [{ type: 'text', text: 7 }, 'has no "text" string'],
    [{ type: 'image', data: 'not base64!' }, 'has a "data" that is not base64'],
    [{ type: 'image', data: 'data:image/png;base64,AA==' }, 'has a data: URL in "data", not bare base64'],
    [{ type: 'resource_link' }, 'has no "uri" string'],
    [{ type: 'resource' }, 'has no "resource"'],
  ])('shows the block %j with its fault, beside the good one', (block, fault) => {
    expect(toolView({ content: [block, { type: 'text', text: 'good' }] }).blocks).toMatchObject([
      { problem: `$.result.content[0] ${fault}.`, json: { text: JSON.stringify(block, null, 2) } },
      { text: { text: 'good' } },
    ]);
  });

  it('names content that is missing or not an array', () => {
    expect(toolView({}).problem).toBe('$.result.content is missing.');
    expect(toolView({ content: 'x' }).problem).toBe('$.result.content is not an array.');
  });

  it('previews a blob by its type', () => {
    const contents = ['text/plain', 'image/png', 'audio/wav', 'application/zip'].map((mimeType) => ({
      uri: 'a://b',
      mimeType,
      blob: base64('héllo'),
    }));
    expect(resultView(frameOf({ contents }), [], 'resources/read').blocks).toMatchObject([
      { kind: 'text', text: { text: 'héllo' }, part: { encoding: 'base64', size: 6 }, uri: 'a://b' },
      { kind: 'image' },
      { kind: 'audio' },
      { kind: 'binary' },
    ]);
  });

  it('stays small however large the result is, and shows more when asked', () => {
    const content = Array.from({ length: 120 }, () => ({ type: 'text', text: 'x'.repeat(50_000) }));
    const view = toolView({ content });
    expect(JSON.stringify(view).length).toBeLessThan(120_000);
    expect(view.blocks[0]).toMatchObject({ text: { clipped: true }, part: { size: 50_000 } });
    expect(view.blocks.length + view.omitted).toBe(120);
    expect(toolView({ content }, 4)).toMatchObject({
      omitted: 0,
      blocks: { 0: { text: { clipped: false } } },
    });
  });

  it('gives one block for each item, whatever its shape', () => {
    const type = fc.constantFrom('text', 'image', 'audio', 'resource', 'resource_link');
    const field = fc.jsonValue({ maxDepth: 1 });
    const near = fc.record(
      { type, text: field, data: field, uri: field, resource: field },
      { requiredKeys: [] },
    );
    fc.assert(
      fc.property(fc.array(fc.oneof(field, near)), (items) => {
        const frame = frameOf({ content: items, contents: items, messages: items });
        for (const method of ['tools/call', 'resources/read', 'prompts/get'])
          expect(resultView(frame, [], method).blocks).toHaveLength(items.length);
      }),
      { seed: 1 },
    );
  });

  it('leads from a part back to the very bytes', () => {
    fc.assert(
      fc.property(fc.uint8Array(), (bytes) => {
        const frame = frameOf({ content: [{ type: 'image', data: Buffer.from(bytes).toString('base64') }] });
        const { part } = resultView(frame, [], 'tools/call').blocks[0] as { part: { path: string[] } };
        expect(FrameValue.at(frame, part.path).bytes('base64')).toEqual(Buffer.from(bytes));
      }),
      { seed: 1 },
    );
  });
});

it.each([
  ['file:///a/notes.md?x=1', 'text/plain', 'notes.md'],
  [undefined, 'image/svg+xml', 'result.svg'],
  ['a://b/..\\..\\.profile', 'text/plain; charset=utf-8', 'profile.txt'],
  ['a://b/..', 'application/x-tar', 'result.tar'],
  ['a://b/my file', 'nonsense', 'my-file.bin'],
])('saving %s of type %s offers the name %s', (uri, mimeType, name) => {
  expect(fileNameFor(uri, mimeType)).toBe(name);
});
