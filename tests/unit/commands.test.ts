import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { COMMANDS } from '@shared/commands';
import { rank, searchable } from '../../src-renderer/app/palette/rank';
import { ROOT } from '../support/paths';

const withKeys = Object.values(COMMANDS).filter(({ keys }) => keys);

test("no two commands share their keys, and none takes a text box's", () => {
  const keys = [...withKeys.map((command) => command.keys), 'A', 'C', 'V', 'X', 'Y', 'Z', 'Shift+Z'];
  expect(keys).toEqual([...new Set(keys)]);
});

test('shortcuts work on other keyboard layouts, and leave AltGr alone', async () => {
  vi.stubGlobal('navigator', { userAgent: 'Linux' });
  const { commandFor } = await import('../../src-renderer/core/keys');
  const pressed = (key: string, code: string, more = {}) => commandFor({ ctrlKey: true, key, code, ...more });
  expect(pressed('л', 'KeyK')).toBe('palette');
  expect(pressed('k', 'KeyV')).toBe('palette');
  expect(pressed('&', 'Digit1')).toBe('showHandshake');
  expect(pressed('/', 'Digit7', { shiftKey: true })).toBe('shortcuts');
  expect(pressed('F', 'KeyF')).toBe('filterFrames');
  expect(pressed('F', 'KeyF', { shiftKey: true })).toBe('filterList');
  expect(pressed('€', 'KeyE', { altKey: true })).toBeUndefined();
});

test('the manual lists every shortcut', () => {
  const manual = readFileSync(join(ROOT, 'docs/window.md'), 'utf8');
  const listed = [...manual.matchAll(/^\| Ctrl\+(\S+) +\| (.*?) +\|$/gm)].map(
    ([, keys, label]) => `${keys} ${label}`,
  );
  expect(listed.toSorted()).toEqual(
    withKeys.map(({ keys, label }) => `${keys} ${label.replace('…', '')}`).toSorted(),
  );
});

test('the palette puts the best label first, and minds neither case, accents nor separators', () => {
  const items = [
    { kind: 'Tool', label: 'export', detail: 'Writes each order to a file' },
    { kind: 'Tool', label: 'get_order' },
    { kind: 'Recording', label: 'orders Zürich' },
    { kind: 'Server', label: 'Order' },
  ].map(searchable);
  const found = (typed: string) => rank(items, typed).map(({ label }) => label);
  expect(found('order')).toEqual(['Order', 'orders Zürich', 'get_order', 'export']);
  expect(found(' GET-order ')).toEqual(['get_order']);
  expect(found('recording zurich')).toEqual(['orders Zürich']);
  expect(found('.*')).toEqual([]);
  expect(found('')).toHaveLength(4);
});
