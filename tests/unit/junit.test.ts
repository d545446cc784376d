import { expect, test } from 'vitest';
import { junitXml } from '../../src-main/apps/cli/junit';

test('the totals count each kind of problem', () => {
  const xml = junitXml({
    name: 'orders',
    cases: [
      { name: 'a', milliseconds: 1500 },
      { name: 'b', problem: { kind: 'failure', message: 'differs' } },
      { name: 'c', problem: { kind: 'error', message: 'no response' } },
      { name: 'd', problem: { kind: 'skipped', message: 'not chosen' } },
    ],
  });
  expect(xml).toContain(
    '<testsuite name="orders" tests="4" failures="1" errors="1" time="1.500" skipped="1">',
  );
  expect(xml).toContain('<testcase name="a" classname="orders" time="1.500"/>');
});

test('markup, control characters and half a surrogate pair stay text', () => {
  const text = '<b a="1">&]]>\0\x1b\ud800\uffff😀\n';
  const xml = junitXml({
    name: 's',
    cases: [{ name: 'n', problem: { kind: 'failure', message: text, details: text } }],
  });
  const safe = '&#60;b a=&#34;1&#34;&#62;&#38;]]&#62;\\u0000\\u001b\\ud800\\uffff😀';
  expect(xml).toContain(`<failure message="${safe}\\n">${safe}\n</failure>`);
});
