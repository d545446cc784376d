import { expect, test } from 'vitest';
import { client, exchange, findingsIn, handshake, rulesOf, server, tool } from '../../support/findings';

const outputSchema = { type: 'object', properties: { total: { type: 'number' } } };
const listed = [
  handshake(),
  exchange(1, 'tools/list', undefined, { tools: [tool({ name: 'sum', outputSchema })] }),
];
const CALL_SEQ = listed.flat(Infinity).length + 1;

const call = (more = {}) => ({
  jsonrpc: '2.0',
  id: 2,
  method: 'tools/call',
  params: { name: 'sum', ...more },
});
const response = (total: unknown) => {
  const content = [{ type: 'text', text: JSON.stringify({ total }) }];
  return { jsonrpc: '2.0', id: 2, result: { content, structuredContent: { total } } };
};
const progress = server({ method: 'notifications/progress', params: { progressToken: 'p', progress: 1 } });
const sentOn = (frame: number, to: string, message: object) => ({
  type: 'intercept',
  frame,
  action: 'patch',
  message: '',
  to,
  text: JSON.stringify(message),
});
const editedCall = (more: object) => sentOn(CALL_SEQ, 'server', call(more));
const found = async (...script) => rulesOf(await findingsIn([listed, client(call()), script]));

test('a response is checked as the server wrote it, whatever the host got', async () => {
  expect(await found(server(response(1)), sentOn(CALL_SEQ + 1, 'client', response('x')))).toEqual([]);
  expect(await found(server(response('x')), sentOn(CALL_SEQ + 1, 'client', response(1)))).toEqual([
    'output-schema-mismatch',
  ]);
});

test('the response to an edited request is not held to the one that the host sent', async () => {
  expect(await found(editedCall({ name: 'other' }), server(response('x')))).toEqual([]);
});

test('progress is not blamed on the server where an edit may have asked for it', async () => {
  const rest = [progress, server(response(1))];
  expect(await found(editedCall({ _meta: { progressToken: 'p' } }), rest)).toEqual([]);
  expect(await found(editedCall({ arguments: { a: 1 } }), rest)).toEqual(['unknown-progress-token']);
});
