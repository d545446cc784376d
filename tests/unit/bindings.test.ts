import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Bindings } from '../../src-main/analysis/diff/bindings';

const json = JSON.stringify;
const uuid = (digit: number) => `${digit}b7e4a52-9c1d-4f3e-8a60-5d2c7b91e4f${digit}`;
const [OLD, NEW, OTHER, FOURTH] = [1, 2, 3, 4].map(uuid);
const text = (said: string) => ({ content: [{ type: 'text', text: said }] });
const mine = (id: unknown) => ({ id, text: 'milk' });
const theirs = (id: unknown) => ({ id, text: 'not yours' });

/** Each earlier call is [tool, arguments, recorded response, new response if any]. Gives what is sent, or why not. */
function sent(earlier: unknown[][], name: string, args: object, mayWrite = true) {
  const bindings = new Bindings();
  earlier.forEach(([tool, given, before, after], at) => {
    const caller = { number: at + 1, name: tool as string, mayWrite: !String(tool).startsWith('get') };
    const request = bindings.rewrite(json(given), caller);
    bindings.learn(
      caller,
      request,
      json(before),
      after ? { after: json(after) } : { missing: 'was left out' },
    );
  });
  const { text: request, problem } = bindings.rewrite(json(args), { number: 99, name, mayWrite });
  return problem ?? JSON.parse(request);
}

describe('a value from a response', () => {
  test.each([
    [
      { handle: OLD },
      { handle: NEW },
      { uri: `note://${OLD}/raw`, q: [`see ${OLD}.`] },
      { uri: `note://${NEW}/raw`, q: [`see ${NEW}.`] },
    ],
    [{ text: `Made ${OLD}` }, { text: `We have made ${NEW}!` }, { what: OLD }, { what: NEW }],
    [
      { text: json({ orderId: 7 }) },
      { text: json({ orderId: 12 }) },
      { order_id: 7, limit: 7 },
      { order_id: 12, limit: 7 },
    ],
    [
      { text: 'Opened ticket 41.' },
      { text: 'Opened ticket 58.' },
      { id: '41', page: 41 },
      { id: '58', page: 41 },
    ],
    [
      { room: 'calm-otter' },
      { room: 'bold-heron' },
      { room: 'calm-otter', say: 'calm-otter' },
      { room: 'bold-heron', say: 'calm-otter' },
    ],
    [{ cart: 'aMMuXMbnYPUY' }, { cart: 'Dn2jKsOn3KDq' }, { into: 'aMMuXMbnYPUY' }, { into: 'Dn2jKsOn3KDq' }],
    [{ slug: 'calm-otter' }, { slug: 'bold-heron' }, { site: 'calm-otter' }, { site: 'bold-heron' }],
    [{ token: 'aGk+/w==' }, { token: 'eW8/+Q==' }, { after: 'aGk+/w==' }, { after: 'eW8/+Q==' }],
    [
      { userId: 1, id: 1 },
      { userId: 5, id: 9 },
      { id: 1, userId: 1 },
      { id: 9, userId: 5 },
    ],
    [text(`Made\nid: ${OLD}\nok`), text(`Made\nid: ${NEW}\nok`), { id: OLD }, { id: NEW }],
    [
      text(`user ${OLD} in org ${OTHER}`),
      text(`user ${NEW} in org ${FOURTH}`),
      { org: OTHER },
      { org: FOURTH },
    ],
    [
      text('Created note 7'),
      text('Created note 8'),
      { note: 7, uri: 'note://7' },
      { note: 8, uri: 'note://8' },
    ],
    [{ uri: 'note://7/raw' }, { uri: 'note://8/raw' }, { ids: [7] }, { ids: [8] }],
    [{ id: OLD, total: 1, say: 'Hello' }, { id: NEW, total: 2, say: 'Hi' }, { id: OLD }, { id: NEW }],
  ])('from %j is replaced', (before, after, request, expected) =>
    expect(sent([['create', {}, before, after]], 'use', request)).toEqual(expected),
  );

  test.each([
    [{ count: 3 }, { count: 4 }, { id: 3, count: 3 }],
    [{ status: 'pending' }, { status: 'queued' }, { status: 'pending' }],
    [{ ids: [OLD, NEW] }, { ids: [NEW, OLD] }, { id: OLD }],
    [{ rows: [mine(1), theirs(2)] }, { rows: [theirs(2), mine(1)] }, { id: 1 }],
    [{ at: '2026-01-02T10:11:12Z' }, { at: '2026-01-02T10:11:13Z' }, { id: 12 }],
    [{ id: 7 }, { id: 8 }, { limit: 7, say: 'buy 7 eggs' }],
  ])('is not taken from %j', (before, after, request) =>
    expect(sent([['create', {}, before, after]], 'use', request)).toEqual(request),
  );

  test('is never one that the client sent first', () => {
    const request = { city: 'Oslo', key: OLD };
    expect(sent([['put', request, request, { city: 'OSLO', key: NEW }]], 'use', request)).toEqual(request);
  });
});

describe.each([
  ['a UUID', OLD, NEW, OTHER],
  ['a number', 1, 2, 1],
  ['a counted name', 'note-1', 'note-2', 'note-1'],
])('%s', (_, old, fresh, foreign) => {
  const create = ['create', { text: 'milk' }, mine(old), mine(fresh)];
  const quietCreate = ['create', { text: 'milk' }, text('ok'), text('ok')];
  const list = (...notes: object[]) => ['list', {}, { notes: [mine(old)] }, { notes }];
  const lines = (...notes: any[]) => text(notes.map((note) => `- id ${note.id} (${note.text})`).join('\n'));
  const byId = (...notes: any[]) => Object.fromEntries(notes.map((note) => [note.id, { ...note }]));

  test.each([
    ['a list that grew in front', [create, list(theirs(foreign), mine(fresh))]],
    ['a list with a look-alike', [create, list(mine(foreign), mine(fresh))]],
    ['a call that echoes it and was left out', [create, ['update', { id: old }, mine(old)]]],
    ['a list that first gave it', [quietCreate, list(theirs(foreign), mine(fresh))]],
    ['lines of text', [quietCreate, ['list', {}, lines(mine(old)), lines(theirs(foreign), mine(fresh))]]],
    ['a map by id', [quietCreate, ['list', {}, byId(mine(old)), byId(theirs(foreign), mine(fresh))]]],
  ])('follows its own record through %s', (_name, earlier) =>
    expect(sent(earlier, 'delete', { id: old })).toEqual({ id: fresh }),
  );

  test.each([
    ['its call was left out', [create.slice(0, 3), list(theirs(foreign))], /call 1, which was left out/],
    ['its item is gone', [quietCreate, list(theirs(foreign))], /came from call 2/],
    [
      'one line shows another record',
      [quietCreate, ['list', {}, lines(mine(old)), lines(theirs(foreign))]],
      /call 2/,
    ],
    ['an object shows another record', [quietCreate, ['latest', {}, mine(old), theirs(foreign)]], /call 2/],
    [
      'a look-alike stands in for what was not made',
      [quietCreate.slice(0, 3), list(mine(fresh))],
      /another record/,
    ],
    ['a bare list changed', [['list', {}, { ids: [old] }, { ids: [fresh, 'x99'] }]], /call 1/],
    [
      'ids in a row changed',
      [['list', {}, text(`ids: ${old}, 77777a`), text(`ids: 88888b, ${fresh}`)]],
      /call 1/,
    ],
    [
      'ids in a sentence changed',
      [['list', {}, text(`ids: ${old} and 5`), text(`ids: 6 and ${fresh}`)]],
      /call 1/,
    ],
    ['two calls gave it', [create, ['create', {}, { id: old }, { id: 'x12345' }]], /given twice/],
  ])('is not sent where %s', (_name, earlier, why) =>
    expect(sent(earlier, 'delete', { id: old })).toMatch(why),
  );

  test('is not sent where two items look alike, nor as the name of a field', () => {
    expect(sent([quietCreate, list(mine(fresh), mine('x12345'))], 'delete', { id: old })).toMatch(/call 2/);
    expect(sent([create], 'update', { [old]: true })).toMatch(/name of a field/);
  });

  test('of a record that the client did not write is followed only by read-only calls', () => {
    const found = ['get_all', {}, [theirs(old)], [theirs(fresh)]];
    expect(sent([found], 'get', { id: old }, false)).toEqual({ id: fresh });
    expect(sent([found], 'delete', { id: old })).toMatch(/may be another record/);
    const child = ['get', { id: old }, { child: 'child-1' }, { child: 'child-2' }];
    expect(sent([found, child], 'delete', { id: 'child-1' })).toMatch(/may be another record/);
  });
});

test('a short id goes by the kind of record that it names', () => {
  const user = ['create_user', {}, { id: 1 }, { id: 5 }];
  const order = ['create_order', {}, { id: 1 }, { id: 9 }];
  expect(sent([user, order], 'assign', { userId: 1, order_id: 1 })).toEqual({ userId: 5, order_id: 9 });
  expect(sent([user, order], 'delete_user', { id: 1 })).toEqual({ id: 5 });
  expect(sent([user, order], 'delete', { id: 1 })).toMatch(/given twice/);
  expect(sent([order], 'delete_user', { id: 1 })).toMatch(/or something else/);
  expect(sent([order], 'run', { sql: 'DELETE FROM orders WHERE id = 1' })).toMatch(/or something else/);
  expect(sent([['count', {}, text('Found 1 in all'), text('Found 2 in all')]], 'delete', { id: 1 })).toMatch(
    /call 1/,
  );
});

test('however a list is shuffled and grown, a delete hits the same note or is not sent', () => {
  const names = fc.uniqueArray(fc.constantFrom('milk', 'eggs', 'rye bread', 'tea', 'jam'), { minLength: 1 });
  const others = fc.array(fc.constantFrom('milk', 'tea', 'theirs'), { maxLength: 3 });
  const order = fc.array(fc.nat(), { minLength: 8, maxLength: 8 });
  fc.assert(
    fc.property(names, others, order, fc.boolean(), (own, foreign, ranks, isShort) => {
      const id = (run: number, at: number) => (isShort ? at + 1 : `${run}-${uuid(at)}`);
      const before = own.map((said, at) => ({ id: id(1, at), text: said }));
      const after = [...foreign, ...own].map((said, at) => ({ id: id(2, at), text: said }));
      const shuffled = after
        .map((note, at) => ({ note, rank: ranks[at] }))
        .toSorted((a, b) => a.rank - b.rank);
      const creates = own.map((said) => ['create', { text: said }, text('ok'), text('ok')]);
      const list = ['list', {}, before, shuffled.map(({ note }) => note)];
      const result = sent([...creates, list], 'delete', { id: before[0].id });
      if (foreign.includes(own[0])) expect(result).toMatch(/came from call/);
      else expect(result).toEqual({ id: after[foreign.length].id });
    }),
    { seed: 4, numRuns: 200 },
  );
});
