import { expect, it } from 'vitest';
import { expand, type Typed, variablesOf } from '../../src-renderer/features/resources/uri-template';

const typed = new Map<string, Typed>([
  ['word', { shape: 'text', text: 'a b/c' }],
  ['empty', { shape: 'text', text: '' }],
  ['list', { shape: 'list', text: 'red\r\ngreen\n' }],
  ['none', { shape: 'list', text: '' }],
  ['map', { shape: 'map', text: 'k=1=2\nflag' }],
]);

it.each([
  ['{word}', 'a%20b%2Fc'],
  ['{+word}', 'a%20b/c'],
  ['{#word:1}', '#a'],
  ['{word:1,list}', 'a,red,green'],
  ['{;empty,unset}', ';empty'],
  ['{?empty,unset,none}', '?empty='],
  ['{/list*}{.list}', '/red/green.red,green'],
  ['{?list*}{&map*}', '?list=red&list=green&k=1%3D2&flag='],
  ['{?map}', '?map=k,1%3D2,flag,'],
  ['x{?constructor}', 'x'],
])('%s expands to %s', (template, uri) => {
  expect(expand(template, typed)).toBe(uri);
});

it('a template names each variable once, with its modifiers', () => {
  expect(variablesOf('a://{x:2}/{x}{?y*,z}{}')).toEqual([
    { name: 'x', exploded: false, textOnly: true },
    { name: 'y', exploded: true, textOnly: false },
    { name: 'z', exploded: false, textOnly: false },
  ]);
});

it('half a surrogate pair gives no URI', () => {
  expect(expand('{x}', new Map([['x', { shape: 'text', text: '\ud83d' }]]))).toBeUndefined();
});
