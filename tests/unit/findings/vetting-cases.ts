import { client, initialize, initialized, server, tool } from '../../support/findings';
import type { Cases } from './cases';
import { lists, withSchema } from './message-cases';

const instructs = (instructions: string) => [
  client(initialize()),
  server({ id: 'init', result: { ...initialized().result, instructions } }),
  client({ method: 'notifications/initialized' }),
];
const describes = (description: string) => lists(tool({ description }));
const takes = (a: object) => lists(withSchema({ properties: { a } }));

export const vettingCases: Cases = {
  'hidden-characters': {
    fires: [
      [describes('Adds.\u{e0049}'), 'U+E0049'],
      [takes({ description: 'a\u202eb' }), 'inputSchema.properties.a.description'],
      [takes({ enum: ['a', 'b\u200b'] }), 'a.enum[1] of "a"'],
      [takes({ properties: { 'b\u2060': {} } }), 'U+2060'],
      [instructs('Use\u200b it.'), 'instructions holds the invisible character U+200B'],
    ],
    silent: [
      describes('👩\u200d💻 ❤\ufe0f می\u200cخواهم\n🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}'),
      takes({ pattern: '^[^\u0000-\u001f]*$' }),
    ],
  },
};
