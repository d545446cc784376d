import { expect, test } from 'vitest';
import { outgoingFrame, parseHeaders } from '../../src-renderer/features/raw/outgoing';

test('valid JSON goes on one line with its strings, numbers and duplicate keys as typed', () => {
  const { text, warning } = outgoingFrame('{\r\n  "a": "x  y",\n  "a": 1.0\n}\n', true, 'stdio');
  expect([text, warning]).toEqual(['{"a":"x  y","a":1.0}', undefined]);
});

test('text that is already one line, or is not JSON, is left alone', () => {
  for (const typed of [' { "a" : 1 } ', '{\n"a":'])
    expect(outgoingFrame(typed, true, 'stdio').text).toBe(typed);
});

test('line breaks are warned of only where they end a message', () => {
  expect(outgoingFrame('{\n}', false, 'stdio').warning).toContain('will read 2 messages');
  expect(outgoingFrame('{\n}', false, 'http').warning).toBeUndefined();
});

test('a header with no value is left out, and a line that is no header is named', () => {
  expect(parseHeaders(' X-A: b: c \r\n\nMcp-Method:')).toEqual({ 'X-A': 'b: c', 'Mcp-Method': null });
  expect(() => parseHeaders('no colon')).toThrow('"no colon" is not a header');
});
