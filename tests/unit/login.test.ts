import fc from 'fast-check';
import { expect, test } from 'vitest';
import { problemsOf, scenarios } from '../../conformance/scenarios.js';
import { challengeIn } from '../../src-main/connect/auth/challenge';
import { factsOfToken } from '../../src-main/connect/auth/token-facts';
import { maskOAuthBody } from '../../src-shared/masking';

const SEED = { seed: 6, numRuns: 300 };

test('a challenge gives back any quoted scope, whatever stands around it', () => {
  const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&')}"`;
  fc.assert(
    fc.property(fc.string({ minLength: 1 }), fc.string(), (scope, realm) => {
      const lines = [
        `Basic realm=${quoted(realm)}, scope=no`,
        `bearer old_scope=no,Scope = ${quoted(scope)}`,
      ];
      const challenge = challengeIn(
        401,
        lines.map((line) => ['WWW-Authenticate', line]),
      );
      expect(challenge).toMatchObject({ scope, schemes: ['basic', 'bearer'] });
    }),
    SEED,
  );
});

test('any secret in a form or in JSON is masked, and the rest stays', () => {
  fc.assert(
    fc.property(fc.string({ minLength: 1, unit: 'grapheme' }), (secret) => {
      const body = (value: string) => ({ refresh_token: value, token_type: 'Bearer', client_secret: value });
      expect(JSON.parse(maskOAuthBody(JSON.stringify(body(secret))))).toEqual(body('***'));
      const form = maskOAuthBody(String(new URLSearchParams({ ...body(secret), code: secret })));
      expect(Object.fromEntries(new URLSearchParams(form))).toEqual({ ...body('***'), code: '***' });
    }),
    SEED,
  );
});

test('the facts of a JWT are texts, whatever it claims', () => {
  const jwt = (claims: unknown) => `x.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.y`;
  expect(factsOfToken(jwt({ scp: ['a', 'b'], aud: ['c'], exp: 1 }))).toMatchObject({
    scope: 'a b',
    audience: 'c',
    expires: '1970-01-01T00:00:01.000Z',
  });
  const any = fc.jsonValue();
  fc.assert(
    fc.property(fc.record({ iss: any, scope: any, aud: any, exp: fc.oneof(any, fc.double()) }), (claims) => {
      const { refreshable, ...facts } = factsOfToken(jwt(claims));
      return Object.values(facts).every((value) => value === undefined || typeof value === 'string');
    }),
    SEED,
  );
});

test('a conformance scenario counts only if a check passed and nothing went wrong', () => {
  const verdict = (exitCode: number, ...statuses: string[]) =>
    problemsOf({ exitCode, checks: statuses.map((status) => ({ status })) }).length === 0;
  expect(verdict(0, 'INFO', 'SUCCESS')).toBe(true);
  expect([
    verdict(0),
    verdict(0, 'INFO', 'SKIPPED'),
    verdict(0, 'SUCCESS', 'WARNING'),
    verdict(1, 'SUCCESS'),
  ]).not.toContain(true);
  expect(scenarios().filter(({ group }) => group === 'scored')).toHaveLength(18 + 32);
});
