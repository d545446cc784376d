import { expect, test } from 'vitest';
import { varyingArguments } from '../../src-main/workflows/load/varying-arguments';
import { readSchema } from '../../src-shared/schema/read';

test('a value that is just ${n} has the type of its place in the schema, at any depth', () => {
  const order = { type: 'object', properties: { id: { type: 'string' }, count: { type: 'integer' } } };
  const schema = {
    type: 'object',
    properties: { orders: { type: 'array', items: { anyOf: [{ type: 'boolean' }, order] } } },
  };
  const args = '{"orders":[{"id":"${n}","count":"${n}","key-${n}":1.0}],"plain":"$${n}"}';
  expect(varyingArguments(args, readSchema(JSON.stringify(schema)))(7).text).toBe(
    '{"orders":[{"id":"7","count":7,"key-7":1.0}],"plain":"${n}"}',
  );
});
