import { exchange, handshake, tool } from '../../support/findings';
import type { Cases } from './cases';
import { call, lists, modernTask, notifiedTask, oldTask, TOTAL, withSchema } from './message-cases';

const takes = (a: object) => lists(withSchema({ properties: { a } }));
const gives = (a: object) => lists(tool({ outputSchema: { type: 'object', properties: { a } } }));
const closed = (name: string) => ({
  properties: { [name]: {} },
  required: [name],
  additionalProperties: false,
});

export const schemaCases: Cases = {
  'uncompilable-schema': {
    fires: [
      [gives({ pattern: '^https\\:' }), 'outputSchema.properties.a has the pattern "^https\\:"'],
      [takes({ items: { pattern: '(?P<n>a)' } }), 'a.items has the pattern'],
      [gives({ patternProperties: { '[': {} } }), 'has the pattern "["'],
      [gives({ enum: [] }), 'an empty enum'],
      [gives({ nullable: true }), '"nullable" without "type"'],
      [gives({ type: 'null', nullable: false }), 'beside the type null'],
      [gives({ id: 'a' }), 'written "$id"'],
      [gives({ $ref: '#/properties/a' }), 'refers to itself'],
    ],
    silent: [
      gives({ pattern: '^(a+)+\\/\\p{L}$', default: { pattern: '[' } }),
      gives({ properties: { id: {}, nullable: {}, pattern: {}, next: { $ref: '#/properties/a' } } }),
    ],
  },
  'duplicate-description': {
    fires: [
      [
        lists(tool({ name: 'a' }), tool({ name: 'b', description: 'Does a.' })),
        '"b" has the same description as "a"',
      ],
    ],
    silent: [lists(tool({ name: 'a' }), tool({ name: 'b' }))],
  },
  'host-rejection': {
    fires: [
      [takes({ type: 'array' }), 'OpenAI API, Gemini API, at $.inputSchema.properties.a. An array has no'],
      [takes({ enum: [1, 2] }), 'is lost in Gemini API'],
    ],
    silent: [takes({ type: 'array', items: { type: 'string' } })],
  },
  'unsatisfiable-schema': {
    fires: [
      [takes({ minimum: 2, maximum: 1 }), 'no number can meet minimum 2 and maximum 1'],
      [takes({ minimum: 1, exclusiveMaximum: 1 }), 'exclusiveMaximum 1'],
      [gives({ minItems: 2, maxItems: 1 }), 'no array'],
      [takes({ type: 'string', enum: [1, 2] }), 'no value of its enum is'],
      [takes({ type: 'integer', const: '1' }), 'its const is not'],
      [takes({ required: ['b'], additionalProperties: false }), 'requires "b", and also forbids it'],
      [takes({ allOf: [closed('b'), closed('c')] }), 'requires "b"'],
      [takes({ allOf: [{ type: 'string' }, { type: 'object' }] }), 'no type in common'],
    ],
    silent: [
      takes({ type: 'integer', minimum: 1, maximum: 1, enum: [1, null], allOf: [{ type: 'number' }] }),
      takes({ required: ['b'], additionalProperties: false, patternProperties: { b: {} } }),
      takes({ anyOf: [closed('b'), closed('c')], not: { minimum: 2, maximum: 1 } }),
    ],
  },
  'nullable-keyword': {
    fires: [[gives({ type: 'number', nullable: true }), 'a has "nullable": true']],
    silent: [gives({ type: ['number', 'null'], nullable: true }), takes({ type: 'number', nullable: true })],
  },
};

const PNG = 'iVBORw0KGgo=';
const image = (data: string, mimeType = 'image/png') =>
  call({ content: [{ type: 'image', data, mimeType }] });
const BAD_IMAGE = { ...TOTAL, content: [{ type: 'image', data: 'AA-_', mimeType: 'image/png' }] };
const text = (value: string) => call({ content: [{ type: 'text', text: value }] });
const read = (more: object) => [
  handshake(),
  exchange(1, 'resources/read', { uri: 'a:b' }, { contents: [{ uri: 'a:b', ...more }] }),
];

export const contentCases: Cases = {
  'invalid-base64': {
    fires: [
      [image('data:image/png;base64,AAAA'), 'data: URL'],
      [image('AA-_'), '"-" at offset 2'],
      [image('AA==AA=='), '"=" at offset 2'],
      [image('AAAAA'), 'cut short'],
      [image('AAAA\nA\n'), 'cut short'],
      [image('AAAAAA'), 'lacks its = padding'],
      [oldTask(BAD_IMAGE), '$.result.content[0].data'],
      [modernTask(BAD_IMAGE), '$.result.result.content[0].data'],
      [notifiedTask(BAD_IMAGE), '$.params.result.content[0].data'],
    ],
    silent: ['AA==', '', 'AAAA\nAA==\n'].map((data) => image(data, 'image/x-own')),
  },
  'mime-type-mismatch': {
    fires: [
      [image(PNG, 'image/jpeg'), 'sent as image/jpeg, but its bytes are image/png'],
      [image(btoa(PNG)), 'base64 twice'],
      [image(''), 'is empty'],
      [read({ mimeType: 'application/pdf', blob: btoa('<html>') }), 'begin with 3c68746d6c3e'],
      [read({ mimeType: 'application/json; charset=utf-8', text: "{'a': 1}" }), 'is not JSON'],
    ],
    silent: [
      image(PNG),
      image(btoa('\n<svg/>'), 'image/svg+xml'),
      read({ mimeType: 'application/json', text: 'null' }),
    ],
  },
  'lone-surrogate': {
    fires: [
      [text('ok 😀'.slice(0, 4)), '$.result.content[0].text has the lone surrogate \\ud83d at offset 3'],
      [call({ ...TOTAL, structuredContent: { '\ude00': 1 } }), 'lone surrogate \\ude00'],
    ],
    silent: [text('😀 and \\ud83d')],
  },
  'structured-content-only': {
    fires: [
      [call({ ...TOTAL, content: [] }), 'its content is empty'],
      [notifiedTask({ ...TOTAL, content: [{ type: 'text', text: '' }] }), '"a"'],
    ],
    silent: [call(TOTAL), call({ content: [] })],
  },
};
