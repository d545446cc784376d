// What the four measured profiles call a loss. `npm run test:hosts` holds what they send to the real hosts.
import { describe, expect, test } from 'vitest';
import { PROFILES } from '../../src-main/analysis/hosts/profile-list';
import { hostReport } from '../../src-main/analysis/hosts/report';
import { GAPS, isAsPredicted } from '../../src-main/analysis/hosts/steps/results';
import { type Case, CASES, tool } from '../hosts/cases';
import { randomTools } from '../hosts/random-tools';
import { inputOf } from '../support/host-input';

const MEASURED = PROFILES.filter(({ id }) => ['claude-code', 'codex', 'gemini-cli', 'opencode'].includes(id));
const reports = (given: Case) => MEASURED.map((profile) => hostReport(inputOf(given), profile));
/** A rejection is marked with "!". */
const rulesOf = ({ issues }: { issues: { rule: string; status: string }[] }): string =>
  issues.map(({ rule, status }) => (status === 'rejected' ? `${rule}!` : rule)).join(' ');

describe('in the order Claude Code, Codex, Gemini CLI, opencode', () => {
  const definitions = reports(CASES.definitions!);
  test.each([
    ['a.b', '', 'name-hashed', '', 'name-collision!'],
    ['a_b', 'name-collision!', 'name-hashed', '', ''],
    ['119'.padEnd(119, 'n'), 'name-too-long!', 'name-cut', 'name-cut', ''],
    ['on_page_2', '', '', 'later-page!', ''],
    ['fits', '', '', '', ''],
    ['long', 'description-cut', '', '', ''],
    ['unicode', 'characters-changed', '', '', ''],
    ['app_only', '', '', 'app-tool-shown', 'app-tool-shown'],
    ['digits', 'number-rounded', 'type-invented', 'number-rounded', 'number-rounded'],
    ['bounds', '', 'keywords-removed', '', ''],
    ['open', '', '', '', 'arguments-forbidden'],
    ['tuple', 'invalid-schema!', 'items-as-list!', '', ''],
    ['no_items', '', 'type-invented', '', ''],
    ['key', 'property-key!', '', '', ''],
    ['own_wait', '', '', 'argument-replaced', ''],
    ['wordy', '', 'descriptions-removed', '', ''],
    ['one_of', 'union-flattened', 'type-invented', '', 'arguments-forbidden'],
  ])('the tool %s', (name, ...rules) => {
    expect(definitions.map(({ tools }) => rulesOf(tools.find((each) => each.name === name)!))).toEqual(rules);
  });

  test.each([
    ['results', 'text', '', '', '', ''],
    [
      'results',
      'text and structured',
      'text-not-sent',
      'text-not-sent',
      'structured-not-sent',
      'structured-not-sent',
    ],
    ['results', 'structured only', 'number-rounded', '', 'structured-not-sent!', 'number-rounded'],
    ['results', 'half a character', '', 'lone-surrogate!', '', ''],
    ['results', 'link', '', '', '', 'block-not-sent'],
    ['results', 'missing output', '', '', 'no-structured-content!', 'no-structured-content!'],
    ['large results', '50,000', '', 'result-cut', 'result-cut', ''],
    ['large results', '100,002', 'result-too-large!', 'result-cut', 'result-cut', 'result-too-large!'],
  ])('among the %s, %s', (group, name, ...rules) => {
    const { pages, results } = CASES[group]!;
    expect(
      reports({ pages, results: { name: results![name]! } }).map((host) => rulesOf(host.results[0]!)),
    ).toEqual(rules);
  });

  test('true as a property costs two of them every tool', () => {
    const sent = reports(CASES['true as a property']!).map(
      ({ tools }) => tools.filter(({ seen }) => seen).length,
    );
    expect(sent).toEqual([2, 2, 0, 0]);
  });
});

test('what generators write for a plain tool and its result is no loss', () => {
  const id = {
    type: 'integer',
    title: 'Id',
    minimum: -Number.MAX_SAFE_INTEGER,
    maximum: Number.MAX_SAFE_INTEGER,
  };
  const note = { anyOf: [{ type: 'string' }, { type: 'null' }], default: null, description: 'In m² …' };
  const root = { $schema: 'http://json-schema.org/draft-07/schema#', required: ['id'] };
  const hosts = reports({
    instructions: 'Look an order up first.',
    pages: [[tool('echo', { id, note }, root)]],
    results: {
      python: {
        content: [{ type: 'text', text: '{"city": "K\\u00f6ln", "total": 1.0}' }],
        structuredContent: { city: 'Köln', total: 1 },
      },
      wrapped: {
        content: [{ type: 'text', text: 'One\n"two"' }],
        structuredContent: { result: 'One\n"two"' },
      },
    },
  });
  expect(hosts.map(({ status, unknown }) => [status, unknown])).toEqual(MEASURED.map(() => ['ok', []]));
});

test('Codex keeps every digit', () => {
  const [, codex] = reports(CASES.definitions!);
  expect(codex!.tools.find(({ name }) => name === 'digits')!.seen!.inputSchema).toContain(
    '[9007199254740993,1.0,1e+2]',
  );
});

test('for any tools, a profile changes no input, sends JSON under distinct names and explains each rejection', () => {
  const odd = [
    'null',
    '{"name":1}',
    '{"name":"proto","inputSchema":{"type":"object","properties":{"__proto__":{"enum":[1]}}}}',
  ];
  for (const tools of [randomTools(7, 60), odd]) {
    const input = inputOf({ pages: [tools] });
    const before = JSON.stringify(input);
    for (const profile of MEASURED) {
      const { tools: reported, issues } = hostReport(input, profile);
      const sent = reported.flatMap(({ seen }) => seen ?? []);
      expect(new Set(sent.map(({ name }) => name)).size).toBe(sent.length);
      for (const { inputSchema } of sent) expect(JSON.parse(inputSchema)).toBeTypeOf('object');
      for (const { seen, issues: own } of reported)
        expect(seen === null).toBe(/!/.test(rulesOf({ issues: [...issues, ...own] })));
    }
    expect(JSON.stringify(input)).toBe(before);
  }
});

test('a gap in a prediction stands for any text, and the rest is exact', () => {
  const predicted = `Saved to ${GAPS.path}. ${GAPS.advice}!`;
  expect(isAsPredicted(predicted, 'Saved to /a/b. Read it!')).toBe(true);
  for (const actual of ['saved to /a. Read it!', 'Saved to /a, read it!', 'Saved to /a. Read it.'])
    expect(isAsPredicted(predicted, actual)).toBe(false);
  expect(isAsPredicted('Done', 'Done.')).toBe(false);
});
