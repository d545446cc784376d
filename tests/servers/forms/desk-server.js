// Tools for the window's form and Result: text fields, an elicitation on cue, stderr and stack traces.
import { initializeAs, request, serveLines, textResult, toolHandlers } from '../line-server.js';

const TRACEBACK = [
  'Traceback (most recent call last):',
  '  File "/srv/desk.py", line 12, in total',
  '    return prices[sku]',
  "KeyError: 'sku-7'",
].join('\n');
const JAVA_TRACE = [
  'Exception in thread "main" java.lang.IllegalStateException: the pool is closed',
  ...Array.from({ length: 40 }, (_, depth) => `\tat desk.Pool.take(Pool.java:${depth + 1})`),
].join('\n');

const elicit = (message) =>
  request('elicitation/create', {
    message,
    requestedSchema: { type: 'object', properties: { reason: { type: 'string' } } },
  });
const text = { type: 'string' };
/** As pydantic writes a tag that has a default: not required. */
const pet = (kind) => ({ type: 'object', properties: { kind: { const: kind, default: kind } } });
let notes = 0;
let cue = () => {};

serveLines({
  initialize: initializeAs('desk', { tools: {}, prompts: {}, resources: {} }),
  // A ping is the cue, since a test can send one without leaving the field that it types in.
  ping: () => (cue(), {}),
  'prompts/list': () => ({ prompts: [{ name: 'letter', arguments: [{ name: 'to' }, { name: 'from' }] }] }),
  'prompts/get': ({ arguments: given }) => ({
    messages: [{ role: 'user', content: { type: 'text', text: `to ${given.to} from ${given.from}` } }],
  }),
  'resources/list': () => ({ resources: [{ name: 'memo', uri: 'desk://memo' }] }),
  'resources/templates/list': () => ({ resourceTemplates: [] }),
  'resources/read': ({ uri }) => ({ contents: [{ uri, text: 'a memo' }] }),
  ...toolHandlers({
    note: {
      inputSchema: {
        type: 'object',
        properties: { title: text, body: { type: ['string', 'null'] } },
        required: ['title'],
      },
      run: (given) => textResult(`note ${++notes} ${JSON.stringify(given)}`),
    },
    deploy: {
      async run() {
        await new Promise((resolve) => (cue = resolve));
        const first = await elicit('Really deploy to production?');
        const second = await elicit('And drop the old tables?');
        return textResult(
          `${first.result.action} ${first.result.content?.reason}, then ${second.result.action}`,
        );
      },
    },
    arm: {
      run() {
        cue = () => setTimeout(() => void elicit('Is anybody there?'), 50);
        return textResult('armed');
      },
    },
    total: {
      run() {
        process.stderr.write(`\u001b[31mlooking up\u001b[0m\u202e\n${TRACEBACK}\n`);
        return { ...textResult(TRACEBACK), isError: true };
      },
    },
    exact: { run: () => ({ ...textResult('{"id":9007199254740993,"ratio":1.0}'), structuredContent: {} }) },
    greet: {
      description: 'يرحب بالمستخدم (greet).',
      inputSchema: { type: 'object', properties: { name: { ...text, description: 'שם המשתמש.' } } },
      run: ({ name }) => textResult(`مرحبا ${name}!`),
    },
    adopt: {
      inputSchema: {
        type: 'object',
        properties: { ownerName: text, pet: { oneOf: [pet('cat'), pet('dog')] } },
        required: ['ownerName', 'pet'],
      },
      run: (given) => textResult(`adopted ${JSON.stringify(given)}`),
    },
    crash: {
      run: () =>
        new Promise(() =>
          process.stderr.write(`${'draining\n'.repeat(5)}${JAVA_TRACE}\n`, () => process.exit(1)),
        ),
    },
  }),
});
