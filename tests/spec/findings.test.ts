import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { client, COMPLETE, discovery, findingsIn, modern, server } from '../support/findings';
import { ROOT } from '../support/paths';
import { specChecker } from '../support/spec-schema';

const EXAMPLES = resolve(ROOT, process.env.WIRELENS_SPEC_DIR || '../shared/spec', '2026-07-28', 'examples');
const official = specChecker('2026-07-28');
const SHAPE_RULES =
  /^(invalid-|missing-(request-meta|result-type|cache-fields)|external-ref|duplicate-key|removed-feature)/;

const responseTo =
  (method: string, params = {}) =>
  (result: object) => [client(modern(1, method, params)), server({ id: 1, result })];
const called = responseTo('tools/call', { name: 'a' });
const read = responseTo('resources/read', { uri: 'a:b' });
const inBlock = (block: object) => called({ ...COMPLETE, content: [block] });
const asked = (inputRequests: object) => called({ resultType: 'input_required', inputRequests });
const inputRequest = (method: string) => (params: object) => asked({ a: { method, params } });
const inForm = (field: object) =>
  inputRequest('elicitation/create')({
    message: '',
    requestedSchema: { type: 'object', properties: { field } },
  });
const sampling = (more: object) =>
  inputRequest('sampling/createMessage')({ messages: [], maxTokens: 1, ...more });
const sent = (method: string) => (params: any) => [client(modern(1, method, params, params._meta))];
const notice = (method: string) => (params: object) => [server({ method, params })];
const cancelling = (params: any) => [
  client(modern(params.requestId, 'tools/list')),
  client({ method: 'notifications/cancelled', params }),
];
const response = (method: string) => (result: object) => [
  server({ id: 1, method }),
  client({ id: 1, result }),
];

const METHODS = {
  CallTool: 'tools/call',
  Complete: 'completion/complete',
  Discover: 'server/discover',
  GetPrompt: 'prompts/get',
  ListPrompts: 'prompts/list',
  ListResourceTemplates: 'resources/templates/list',
  ListResources: 'resources/list',
  ListTools: 'tools/list',
  ReadResource: 'resources/read',
  SubscriptionsListen: 'subscriptions/listen',
};

/** How each kind of example travels, by a pattern for its definition's name. */
const CARRIERS: [RegExp, (example: any, name: string) => any[]][] = [
  [/^(CreateMessage|Elicit|ListRoots)Request$/, (request) => asked({ a: request })],
  [/^CreateMessageRequestParams$/, inputRequest('sampling/createMessage')],
  [/^ElicitRequest\w+Params$/, inputRequest('elicitation/create')],
  [/^CreateMessageResult$/, response('sampling/createMessage')],
  [/^ElicitResult$/, response('elicitation/create')],
  [/^ListRootsResult$/, response('roots/list')],
  [/^Root$/, (root) => response('roots/list')({ roots: [root] })],
  [/^InputRequests$/, asked],
  [/^InputRequiredResult$/, called],
  [/^InputResponses$/, (inputResponses) => sent('tools/call')({ name: 'a', inputResponses })],
  [/Request$/, (request) => [client(request)]],
  [/^CancelledNotification$/, ({ params }) => cancelling(params)],
  [/Notification$/, (notification) => [server(notification)]],
  [
    /ResultResponse$/,
    (example, name) => responseTo(METHODS[name.replace('ResultResponse', '')])(example.result),
  ],
  [/Result$/, (result, name) => responseTo(METHODS[name.replace('Result', '')])(result)],
  [/^PaginatedRequestParams$/, sent('tools/list')],
  [/RequestParams$/, (params, name) => sent(METHODS[name.replace('RequestParams', '')])(params)],
  [/^CancelledNotificationParams$/, cancelling],
  [/^LoggingMessageNotificationParams$/, notice('notifications/message')],
  [/^ProgressNotificationParams$/, notice('notifications/progress')],
  [/^ResourceUpdatedNotificationParams$/, notice('notifications/resources/updated')],
  [/Error$/, (error) => [client(modern(1, 'x')), server({ id: 1, error: error.error ?? error })]],
  [/^Tool(Use|Result)Content$/, (content) => sampling({ messages: [{ role: 'user', content }] })],
  [/^SamplingMessage$/, (message) => sampling({ messages: [message] })],
  [/^ModelPreferences$/, (modelPreferences) => sampling({ modelPreferences })],
  [/Content$|^EmbeddedResource$|^ResourceLink$/, inBlock],
  [/ResourceContents$/, (contents) => read({ ...COMPLETE, contents: [contents] })],
  [/^Resource$/, (resource) => responseTo('resources/list')({ ...COMPLETE, resources: [resource] })],
  [/^Tool$/, (tool) => responseTo('tools/list')({ ...COMPLETE, tools: [tool] })],
  [/Schema$/, inForm],
  [
    /^ServerCapabilities$/,
    (capabilities) =>
      responseTo('server/discover')({ ...COMPLETE, supportedVersions: ['2026-07-28'], capabilities }),
  ],
  [
    /^ClientCapabilities$/,
    (declared) => [
      client(modern(1, 'tools/list', {}, { 'io.modelcontextprotocol/clientCapabilities': declared })),
    ],
  ],
];

const examples = readdirSync(EXAMPLES).flatMap((name) =>
  readdirSync(join(EXAMPLES, name)).map((file) => ({
    name,
    file,
    value: JSON.parse(readFileSync(join(EXAMPLES, name, file), 'utf8')),
  })),
);

/** What the shape rules say of the example itself, and not of the messages that carry it. */
async function shapeFindings(name: string, value: unknown) {
  const script = CARRIERS.find(([pattern]) => pattern.test(name))![1](value, name);
  const findings = (await findingsIn([discovery, script])).list();
  const isInputResult = /^(CreateMessageResult|ElicitResult|ListRootsResult|Root)$/.test(name);
  const carrier = script.length === 2 ? 3 : 0;
  return findings.filter(
    ({ rule, seq }) =>
      SHAPE_RULES.test(rule) && seq !== carrier && !(isInputResult && rule === 'removed-feature'),
  );
}

test.each(examples)('the official example $name/$file raises no shape finding', async ({ name, value }) => {
  const found = await shapeFindings(name, value);
  // One example lacks the ttlMs and cacheScope that the official schema of its result requires.
  const lacksCacheFields =
    name === 'ReadResourceResultResponse' && official('ReadResourceResult', value.result).length > 0;
  expect(found.map(({ rule }) => rule)).toEqual(lacksCacheFields ? ['missing-cache-fields'] : []);
});

function* withOneFieldSpoilt(value: any): Generator<any> {
  if (typeof value !== 'object' || value === null) return;
  for (const key of Object.keys(value)) {
    const changed = (member: unknown) =>
      Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: member });
    yield changed(null);
    if (!Array.isArray(value)) yield changed(undefined);
    for (const member of withOneFieldSpoilt(value[key])) yield changed(member);
  }
}

test('with any one field nulled or removed, a result is invalid exactly when the official schema says so', async () => {
  const results = examples.filter(({ name }) =>
    /^(CallTool|GetPrompt|ReadResource|ListResources|ListResourceTemplates|ListPrompts|Complete)Result$/.test(
      name,
    ),
  );
  const disagreements: string[] = [];
  let invalid = 0;
  for (const { name, value } of results)
    for (const spoilt of withOneFieldSpoilt(value)) {
      const problems = official(name, JSON.parse(JSON.stringify(spoilt)));
      const found = await shapeFindings(name, spoilt);
      if (problems.length > 0) invalid++;
      if (problems.length > 0 !== found.length > 0)
        disagreements.push(`${name}: ${problems[0] ?? found[0].message}`);
    }
  expect(disagreements).toEqual([]);
  expect(invalid).toBeGreaterThan(100);
});
