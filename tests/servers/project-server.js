// A server whose state lasts as long as its connection.
import { NO_RESPONSE, request, serveLines, textResult, toolHandlers, writeLine } from './line-server.js';

let project = 'none';
const key = { type: 'string', description: 'The project’s key.', examples: ['WEB'] };

serveLines({
  ...toolHandlers({
    use_project: {
      description: 'Chooses the project for later calls.',
      annotations: { idempotentHint: true },
      inputSchema: {
        type: 'object',
        properties: {
          key,
          limit: { type: 'integer', minimum: 1, maximum: 50, default: 10 },
          zip: { type: ['string', 'integer'], examples: [1234] },
          sort: { type: 'object', properties: { by: { enum: ['age', 'name'] } }, required: ['by'] },
        },
        required: ['key', 'limit', 'zip', 'sort'],
      },
      run(args) {
        project = args.key;
        console.error(`now in ${project}`);
        return textResult(JSON.stringify(args));
      },
    },
    current_project: { run: () => textResult(project) },
    pid: { run: () => textResult(String(process.pid)) },
    exact: {
      async run(_, { id, line }) {
        const args = /"arguments":(\{.*?\})/.exec(line)[1];
        await writeLine(`{"jsonrpc":"2.0","id":${id},"result":{"content":[],"structuredContent":${args}}}`);
        return NO_RESPONSE;
      },
    },
    confirm: {
      async run() {
        const requestedSchema = { type: 'object', properties: {} };
        return textResult(
          (await request('elicitation/create', { message: 'Sure?', requestedSchema })).result.action,
        );
      },
    },
    hang: { run: () => (console.error('hanging'), NO_RESPONSE) },
    crash: { run: () => process.exit(7) },
  }),
  'resources/read': ({ uri }) => ({ contents: [{ uri, text: `in ${project}` }] }),
  'prompts/get': ({ arguments: { who } }) => ({
    messages: [{ role: 'user', content: { type: 'text', text: `${who} in ${project}` } }],
  }),
});
