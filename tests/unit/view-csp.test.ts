import fc from 'fast-check';
import { expect, test } from 'vitest';
import { allows, policyOf, readCsp, sourceFor } from '../../src-shared/mcp-apps/csp';

test.each([
  ['https://example.com', 'https://example.com/a?b', true],
  ['https://example.com', 'https://example.com:8443/', false],
  ['https://example.com', 'http://example.com/', false],
  ['https://example.com', 'https://example.com.other.test/', false],
  ['https://example.com', 'https://example.com@other.test/', false],
  ['https://example.com', 'wss://example.com/', false],
  ['http://example.com', 'https://example.com/', true],
  ['EXAMPLE.com', 'https://example.com/', true],
  ['https://*.example.com', 'https://a.b.example.com/', true],
  ['https://*.example.com', 'https://example.com/', false],
  ['https://*.example.com', 'https://badexample.com/', false],
  ['https://*.com', 'https://example.com/', false],
  ['https:', 'https://example.com/', false],
  ['*', 'https://example.com/', false],
  ['http://localhost:*', 'http://localhost:5173/', true],
  ['https://example.com/lib/', 'https://example.com/lib/a.js', true],
  ['https://example.com/lib/', 'https://example.com/other.js', false],
])('%s for %s: %s', (entry, url, allowed) => {
  expect(allows(readCsp({ connectDomains: [entry] }).connectDomains, url)).toBe(allowed);
});

test('no entry adds a directive, a keyword or a second source to the policy', () => {
  const pieces = [
    'https://',
    'a.test',
    '*',
    '.',
    ';',
    ',',
    ' ',
    '\n',
    '\t',
    '/',
    ':',
    '80',
    "'unsafe-eval'",
    'file:',
  ];
  const entry = fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((parts) => parts.join(''));
  const bare = policyOf(readCsp({}));
  fc.assert(
    fc.property(entry, (text) => {
      const policy = policyOf(readCsp({ frameDomains: [text] }));
      expect(policy.replace(/frame-src https:\/\/[^\s;,']+;/, "frame-src 'none';")).toBe(bare);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test('the entry that is suggested for an address allows it', () => {
  fc.assert(
    fc.property(fc.webUrl(), (url) => allows([sourceFor(url) ?? ''], url)),
    { seed: 1 },
  );
  expect(sourceFor('file:///etc/hosts')).toBeUndefined();
});
