// Tools that ask the client for something. In the legacy era the SDK turns each round into server requests.
import { inputRequired } from '@modelcontextprotocol/server';
import { textResult } from '../line-server.js';
import { toolAdder } from './tools.js';

const form = inputRequired.elicit({
  message: 'Tell us about yourself.',
  requestedSchema: {
    type: 'object',
    properties: {
      name: { type: 'string', default: 'Ada' },
      age: { type: 'integer', minimum: 0, default: 36 },
      colour: { type: 'string', enum: ['red', 'green', 'blue'], default: 'green' },
      sure: { type: 'boolean', default: true },
    },
    required: ['name'],
  },
});
const link = inputRequired.elicitUrl({
  message: 'Confirm in your browser.',
  url: 'http://127.0.0.1:9/confirm?code=1234',
});
const sampling = {
  systemPrompt: 'Answer briefly.',
  messages: [{ role: 'user', content: { type: 'text', text: 'What is the weather in Oslo?' } }],
  maxTokens: 100,
};
const weatherTool = {
  name: 'get_weather',
  description: 'Looks up the weather.',
  inputSchema: { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] },
};

/** A handler that asks once, then returns the client's response as JSON text. */
const askOnce =
  (request) =>
  (_, { mcpReq: { inputResponses } }) =>
    inputResponses?.answer
      ? textResult(JSON.stringify(inputResponses.answer))
      : inputRequired({ inputRequests: { answer: request } });

function twoRounds(_, { mcpReq: { inputResponses, requestState } }) {
  if (inputResponses?.roots) {
    return textResult(JSON.stringify({ form: JSON.parse(requestState()), roots: inputResponses.roots }));
  }
  if (!inputResponses?.form) return inputRequired({ inputRequests: { form } });
  return inputRequired({
    inputRequests: { roots: inputRequired.listRoots() },
    requestState: JSON.stringify(inputResponses.form),
  });
}

export function addInputRequestTools(server) {
  const tool = toolAdder(server);
  const withTools = { ...sampling, tools: [weatherTool], toolChoice: { mode: 'auto' } };
  tool('elicit', 'Asks with a form that has defaults.', {}, askOnce(form));
  tool('elicit_url', 'Asks the user to open a URL.', {}, askOnce(link));
  tool('sample', 'Asks for a completion.', {}, askOnce(inputRequired.createMessage(sampling)));
  tool(
    'sample_tools',
    'Asks for a completion that may use a tool.',
    {},
    askOnce(inputRequired.createMessage(withTools)),
  );
  tool('roots', 'Asks for the roots.', {}, askOnce(inputRequired.listRoots()));
  tool('two_rounds', 'Asks with a form, then for the roots.', {}, twoRounds);
  tool('ask_forever', 'Asks for the roots again and again.', {}, () =>
    inputRequired({ inputRequests: { roots: inputRequired.listRoots() } }),
  );
}
