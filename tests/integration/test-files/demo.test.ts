import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { runCli } from '../../support/cli';
import { tempDir, tempFile } from '../../support/temp';

const ROOT = join(import.meta.dirname, '../../..');
const SUITE = 'tests/suites/demo.wirelens.yaml';
const lineOf = (text) =>
  readFileSync(join(ROOT, SUITE), 'utf8')
    .split('\n')
    .findIndex((line) => line.includes(text)) + 1;

test('the demo server passes its suite, which calls every tool', async () => {
  const { code, stdout } = await runCli(['test', 'tests/suites', '--fail-on', 'warning', '--json'], {
    cwd: ROOT,
  });
  expect(JSON.parse(stdout)).toMatchObject({
    passed: 4,
    failed: 0,
    coverage: {
      tools: 7,
      untested: [],
      unsentArguments: [{ tool: 'create_order', arguments: ['note', 'labels'] }],
    },
  });
  expect(code).toBe(0);
});

let copy;
beforeAll(() => {
  copy = tempDir();
  cpSync(join(ROOT, 'dist/main'), copy, { recursive: true });
  writeFileSync(join(copy, 'package.json'), '{"type":"module"}');
});

const SEARCH = 'const found = orders';
const FOUND = 'A new order is found';

test.each([
  {
    bug: 'empty results',
    change: [SEARCH, 'const found = []'],
    grep: FOUND,
    says: [
      `:${lineOf('orders[?@.id')}: call search_orders: structuredContent.orders[?@.id == "A-1006"].customer matches nothing`,
      'actual:   structuredContent.orders is []',
    ],
  },
  {
    bug: 'a bad date',
    change: ['.toISOString().slice(0, 10)', ' && String(new Date(NaN))'],
    grep: FOUND,
    says: [
      `:${lineOf('placedOn')}: call create_order: structuredContent.placedOn must be a valid date`,
      'actual:   "Invalid Date"',
    ],
  },
  {
    bug: 'a slow call',
    change: [SEARCH, `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2100); ${SEARCH}`],
    grep: FOUND,
    says: [`:${lineOf('within')}: call search_orders: The response took too long`, 'expected: within 2s'],
  },
  {
    bug: 'a stray print',
    change: [SEARCH, `console.log("searching for", customer); ${SEARCH}`],
    grep: FOUND,
    says: [
      `:${lineOf('call: search_orders')}: call search_orders: Finding (error)`,
      'searching for Night Owl Diner',
      'fix: ',
    ],
  },
  {
    bug: 'a crash on one boundary',
    change: [
      SEARCH,
      `if (limit === 50) { console.error("RangeError: page 50 of 49"); process.exit(1); } ${SEARCH}`,
    ],
    grep: 'keeps to its limits',
    says: [
      `:${lineOf('limit: 50') - 1}: call search_orders: No response to {"limit":50,"minTotal":100}`,
      'stderr:   RangeError: page 50 of 49',
    ],
    exit: 3,
  },
])(
  'the suite leads to $bug in a copy of the demo server',
  async ({ change: [from, to], grep, says, exit = 1 }) => {
    const source = readFileSync(join(ROOT, 'dist/main/demo-server.js'), 'utf8');
    expect(source).toContain(from);
    const [server, junit] = [join(copy, 'planted.js'), tempFile('junit.xml')];
    writeFileSync(server, source.replace(from, to));
    const { code, stdout } = await runCli(
      ['test', SUITE, '--grep', grep, '--junit', junit, '--', process.execPath, server],
      { cwd: ROOT },
    );
    for (const text of says) expect(stdout).toContain(text);
    expect(stdout).toMatch(/frame: +wirelens open --frame \d+ /);
    expect(readFileSync(junit, 'utf8')).toContain(exit === 1 ? 'failures="1"' : 'errors="1"');
    expect(code).toBe(exit);
  },
);
