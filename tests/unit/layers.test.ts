import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/paths';

const MAIN = join(ROOT, 'src-main');
const order = ['platform', 'recording', 'analysis', 'connect', 'proxy', 'workflows', 'api', 'apps'];
const files = readdirSync(MAIN, { recursive: true }).filter((file) => file.endsWith('.ts'));
const folderOf = (file: string) => file.split(sep)[0];

test('every folder of src-main has a place in the order', () => {
  expect(order).toEqual(expect.arrayContaining([...new Set(files.map(folderOf))]));
});

test('a folder imports only those before it', () => {
  const upward = files.flatMap((file) =>
    [...readFileSync(join(MAIN, file), 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)]
      .map(([, specifier]) => join(dirname(file), specifier))
      .filter((target) => order.indexOf(folderOf(target)) > order.indexOf(folderOf(file)))
      .map((target) => `${file} imports ${target}`),
  );
  expect(upward).toEqual([]);
});
