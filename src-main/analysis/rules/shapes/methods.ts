// The params and the result of each method. What has a rule of its own, such as resultType, is left to it.
import { dig } from '@shared/json/values';
import { needsInput, taskIn } from '@shared/messages';
import { isModern, LOG_LEVELS, META } from '@shared/protocol-versions';
import { extensions, fileUri, iconSource, meta, mimeType, uri, url } from './formats';
import {
  allOf,
  anyObject,
  anything,
  arrayOf,
  base64,
  boolean,
  chosen,
  type Fields,
  integer,
  mapOf,
  number,
  object,
  oneOf,
  satisfying,
  type Shape,
  share,
  since,
  string,
  tagged,
  token,
} from './shape';

const strings = arrayOf(string);
const role = oneOf('user', 'assistant');
const level = oneOf(...LOG_LEVELS);
const annotations = object({}, { audience: arrayOf(role), priority: share, lastModified: string });
const icons = arrayOf(
  object({ src: iconSource }, { mimeType, sizes: strings, theme: oneOf('light', 'dark') }),
);
const described: Fields = { title: string, description: string, icons, _meta: meta };
const implementation = object(
  { name: string, version: string },
  { title: string, description: string, icons, websiteUrl: string },
);

const changing = object({}, { listChanged: boolean });
const open: Fields = { experimental: mapOf(anyObject), extensions, tasks: anyObject };
const serverCapabilities = object(
  {},
  {
    ...open,
    logging: anyObject,
    completions: anyObject,
    tools: changing,
    prompts: changing,
    resources: object({}, { listChanged: boolean, subscribe: boolean }),
  },
);
const clientCapabilities = object(
  {},
  { ...open, roots: changing, sampling: anyObject, elicitation: anyObject },
);

const textContents = object({ uri, text: string }, { mimeType, _meta: meta });
const blobContents = object({ uri, blob: base64 }, { mimeType, _meta: meta });
const contents = chosen((value) =>
  typeof dig(value, 'text') !== 'string' && dig(value, 'blob') !== undefined ? blobContents : textContents,
);
const resource = object({ uri, name: string }, { ...described, mimeType, size: integer, annotations });
const template = object({ uriTemplate: string, name: string }, { ...described, mimeType, annotations });
const prompt = object(
  { name: string },
  {
    ...described,
    arguments: arrayOf(object({ name: string }, { title: string, description: string, required: boolean })),
  },
);
const digest = satisfying(
  'sha256: and 64 lower-case hexadecimal digits',
  (value) => typeof value === 'string' && /^sha256:[\da-f]{64}$/.test(value),
);
const skillFiles = arrayOf(object({ uri, digest, size: integer }));
const dynamic = satisfying('an array or "dynamic"', (value) => value === 'dynamic');
const skill = object({
  uri,
  frontmatter: object({ name: string, description: string }),
  resources: chosen((value) => (Array.isArray(value) ? skillFiles : dynamic)),
});
const hints = {
  readOnlyHint: boolean,
  destructiveHint: boolean,
  idempotentHint: boolean,
  openWorldHint: boolean,
};
const tool = object({ name: string }, { ...described, annotations: object({}, { title: string, ...hints }) });

const block = (required: Fields): Shape => object(required, { annotations, _meta: meta });
const media = block({ data: base64, mimeType });
const plainBlocks: Fields = {
  text: block({ text: string }),
  image: media,
  audio: since('2025-03-26', media),
};
const content = tagged('type', {
  ...plainBlocks,
  resource: block({ resource: contents }),
  resource_link: since('2025-06-18', resource),
});
const samplingBlock = tagged('type', {
  ...plainBlocks,
  tool_use: since('2025-11-25', object({ id: string, name: string, input: anyObject })),
  tool_result: since(
    '2025-11-25',
    object({ toolUseId: string, content: arrayOf(content) }, { isError: boolean }),
  ),
});
const samplingBlocks = since('2025-11-25', arrayOf(samplingBlock));
const sampled: Fields = {
  role,
  content: chosen((value) => (Array.isArray(value) ? samplingBlocks : samplingBlock)),
};

const formField = object({ type: oneOf('string', 'number', 'integer', 'boolean', 'array') });
const formElicitation = object(
  {
    message: string,
    requestedSchema: object({ type: oneOf('object'), properties: mapOf(formField) }, { required: strings }),
  },
  { mode: oneOf('form', 'url') },
);
const urlElicitation = object({ message: string, url });
const legacyUrlElicitation = object({ message: string, url, elicitationId: string });
const elicitation = chosen((value, protocolVersion) =>
  dig(value, 'mode') !== 'url'
    ? formElicitation
    : isModern(protocolVersion)
      ? urlElicitation
      : legacyUrlElicitation,
);
const sampling = object(
  { messages: arrayOf(object(sampled)), maxTokens: integer },
  {
    systemPrompt: string,
    temperature: number,
    stopSequences: strings,
    modelPreferences: anyObject,
    tools: arrayOf(tool),
  },
);

const taskFields: Fields = {
  taskId: string,
  status: oneOf('working', 'input_required', 'completed', 'failed', 'cancelled'),
};
const timestamp = satisfying(
  'an ISO 8601 timestamp',
  (value) => typeof value === 'string' && /^\d{4}-\d\d-\d\dT\d\d:\d\d/.test(value),
);
const extensionTask = object(taskFields);
const legacyTask = object({
  ...taskFields,
  createdAt: timestamp,
  lastUpdatedAt: timestamp,
  ttl: satisfying('a number or null', (value) => value === null || typeof value === 'number'),
});
const task = chosen((_, protocolVersion) => (isModern(protocolVersion) ? extensionTask : legacyTask));

const requestMeta = object(
  {},
  {
    progressToken: token,
    [META.clientInfo]: implementation,
    [META.clientCapabilities]: clientCapabilities,
    [META.logLevel]: level,
  },
);
const params = (required: Fields, optional: Fields = {}): Shape =>
  object(required, { _meta: allOf(meta, requestMeta), ...optional });
const retried: Fields = { inputResponses: mapOf(anyObject), requestState: string };
const paged = params({}, { cursor: string });
const filter = object(
  {},
  {
    toolsListChanged: boolean,
    promptsListChanged: boolean,
    resourcesListChanged: boolean,
    resourceSubscriptions: strings,
  },
);

export const PARAMS = new Map<string, Shape>(
  Object.entries({
    initialize: params({
      protocolVersion: string,
      capabilities: clientCapabilities,
      clientInfo: implementation,
    }),
    'server/discover': params({}),
    'tools/list': paged,
    'prompts/list': paged,
    'resources/list': paged,
    'resources/templates/list': paged,
    'resources/directory/read': params({ uri: string }, { cursor: string }),
    'skills/list': paged,
    'skills/get': params({ uri: string }),
    'tools/call': params({ name: string }, { arguments: anyObject, ...retried }),
    'prompts/get': params({ name: string }, { arguments: mapOf(string), ...retried }),
    'resources/read': params({ uri: string }, retried),
    'resources/subscribe': params({ uri: string }),
    'resources/unsubscribe': params({ uri: string }),
    'subscriptions/listen': params({ notifications: filter }),
    'logging/setLevel': params({ level }),
    'completion/complete': params(
      {
        ref: tagged('type', {
          'ref/prompt': object({ name: string }),
          'ref/resource': object({ uri: string }),
        }),
        argument: object({ name: string, value: string }),
      },
      { context: object({}, { arguments: mapOf(string) }) },
    ),
    'tasks/get': params({ taskId: string }),
    'tasks/result': params({ taskId: string }),
    'tasks/update': params({ taskId: string }),
    'tasks/cancel': params({ taskId: string }),
    'sampling/createMessage': sampling,
    'elicitation/create': elicitation,
    'notifications/cancelled': object({}, { requestId: token, reason: string }),
    'notifications/progress': object(
      { progressToken: token, progress: number },
      { total: number, message: string },
    ),
    'notifications/message': object({ level, data: anything }, { logger: string }),
    'notifications/elicitation/complete': object({ elicitationId: string }),
    'notifications/tasks/status': task,
    'notifications/resources/updated': object({ uri: string }),
    'notifications/subscriptions/acknowledged': object({ notifications: filter }),
  }),
);

const resultMeta = object({}, { [META.serverInfo]: implementation });
const result = (required: Fields, optional: Fields = {}): Shape =>
  object(required, { _meta: allOf(meta, resultMeta), ...optional });
const page = (field: string, item: Shape): Shape =>
  result({ [field]: arrayOf(item) }, { nextCursor: string });
const createTaskResult = object({ task });
const inputRequests = mapOf(
  tagged('method', {
    'elicitation/create': object({ params: elicitation }),
    'sampling/createMessage': object({ params: sampling }),
    'roots/list': anyObject,
  }),
);
const inputRequired = result({}, { inputRequests, requestState: string });
const emptyInputRequired = satisfying('a result with inputRequests, requestState or both', () => false);

/** A call may also respond that it needs input, or that it has become a task. */
const orInterim = (final: Shape): Shape =>
  chosen((value, protocolVersion) => {
    if (taskIn(value)) return dig(value, 'resultType') === 'task' ? task : createTaskResult;
    if (!isModern(protocolVersion) || !needsInput(value)) return final;
    return (dig(value, 'inputRequests') ?? dig(value, 'requestState')) === undefined
      ? emptyInputRequired
      : inputRequired;
  });

const completions: Shape = (value, inspection) => {
  strings(value, inspection);
  if (Array.isArray(value) && value.length > 100)
    inspection.fault(`has ${value.length} items, but may have 100 at most`);
};

export const TOOL_RESULT: Shape = result(
  { content: arrayOf(content) },
  {
    isError: boolean,
    structuredContent: chosen((_, protocolVersion) => (isModern(protocolVersion) ? anything : anyObject)),
  },
);

export const RESULTS = new Map<string, Shape>(
  Object.entries({
    initialize: result(
      { protocolVersion: string, capabilities: serverCapabilities, serverInfo: implementation },
      { instructions: string },
    ),
    'server/discover': result(
      { supportedVersions: strings, capabilities: serverCapabilities },
      { instructions: string },
    ),
    'tools/list': page('tools', tool),
    'prompts/list': page('prompts', prompt),
    'resources/list': page('resources', resource),
    'resources/templates/list': page('resourceTemplates', template),
    'resources/directory/read': page('resources', resource),
    'skills/list': page('skills', skill),
    'skills/get': result({ skill }),
    'tools/call': orInterim(TOOL_RESULT),
    'prompts/get': orInterim(
      result({ messages: arrayOf(object({ role, content })) }, { description: string }),
    ),
    'resources/read': orInterim(result({ contents: arrayOf(contents) })),
    'completion/complete': result({
      completion: object({ values: completions }, { total: integer, hasMore: boolean }),
    }),
    'tasks/get': task,
    'tasks/list': page('tasks', task),
    'roots/list': result({ roots: arrayOf(object({ uri: fileUri }, { name: string })) }),
    'sampling/createMessage': orInterim(result({ ...sampled, model: string }, { stopReason: string })),
    'elicitation/create': orInterim(
      result({ action: oneOf('accept', 'decline', 'cancel') }, { content: anyObject }),
    ),
  }),
);
