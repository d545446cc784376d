// The keys of a test file. The reader checks by this, and the published JSON Schema is made from it.
import { LIST_KINDS } from '@shared/lists';
import { serverConfigSchema } from '@shared/server-config';
import { z } from 'zod';

export const TEST_FILE_VERSION = 1;
export const STEP_KINDS = ['call', 'read', 'prompt', 'list', 'send'] as const;
export type StepKind = (typeof STEP_KINDS)[number];
export const DURATION = /^(\d+(?:\.\d+)?) ?(ms|s|min)$/;

const text = z.string().min(1, 'is empty');
const object = z.record(z.string(), z.unknown());
const name = z.string().regex(/^[A-Za-z_]\w*$/);
const scalar = z.union([z.string(), z.number(), z.boolean()], 'must be text');
const vars = z.record(name, z.unknown()).describe('Values for ${name}. They may use the environment.');

const { tls, login } = serverConfigSchema.shape;
const server = z
  .strictObject({
    ...serverConfigSchema.omit({ source: true }).partial().shape,
    type: z.enum(['stdio', 'http', 'streamable-http', 'sse']).optional(),
    args: z.array(scalar).optional(),
    env: z.record(z.string(), scalar).optional(),
    headers: z.record(z.string(), scalar).optional(),
    tls: tls.unwrap().strict().optional(),
    login: login.unwrap().strict().optional(),
  })
  .meta({ id: 'server', description: 'As in a host’s configuration. Paths start from this file.' });

const saved = z.union(
  [
    text,
    z.strictObject({
      path: text,
      pattern: text.optional().describe('A regular expression. Its first group is saved.'),
      type: z.enum(['string', 'number']).optional(),
    }),
  ],
  'must be a path, or { path, pattern, type }',
);

const step = z
  .strictObject({
    call: text.optional().describe('The tool to call.'),
    read: text.optional().describe('The URI of the resource to read.'),
    prompt: text.optional().describe('The prompt to get.'),
    list: z.enum(LIST_KINDS).optional().describe('The list to fetch, with all its pages.'),
    send: z
      .union([text, object], 'must be a method or a frame')
      .optional()
      .describe('Any method, with args as its params, or a whole frame.'),
    args: z
      .union([object, z.string().regex(/^\$\{[^{}]+\}$/, 'must be a mapping')], 'must be a mapping')
      .optional()
      .describe('The arguments.'),
    answer: z
      .union([object, z.array(object)], 'must be a mapping, or a list of them')
      .optional()
      .describe('The result for an elicitation or a sampling request, or one for each in order.'),
    error: z
      .literal([true, false, 'allowed'])
      .optional()
      .describe('true: it must be an error. allowed: it may be any error but an internal one.'),
    expect: object
      .refine((paths) => Object.keys(paths).length > 0, 'is empty, so it checks nothing')
      .meta({ minProperties: 1 })
      .optional()
      .describe('For each path, a value to equal or a JSON Schema.'),
    within: z
      .string('must be a time with its unit, such as 500ms or 2s')
      .regex(DURATION, 'must be a time with its unit, such as 500ms or 2s')
      .optional()
      .describe('The longest that the response may take, such as 500ms.'),
    save: z.record(name, saved).optional().describe('For each variable, the path of its value.'),
  })
  .meta({ id: 'step', oneOf: STEP_KINDS.map((kind) => ({ required: [kind] })) });

export const testFileDefinition = z
  .strictObject({
    version: z.literal(TEST_FILE_VERSION),
    server: server.optional(),
    vars: vars.optional(),
    environments: z
      .record(z.string(), z.strictObject({ server: server.optional(), vars: vars.optional() }))
      .optional()
      .describe('What --environment NAME changes.'),
    tests: z
      .array(
        z.strictObject({
          name: text,
          steps: z.array(step).min(1, 'is empty, so the test checks nothing'),
          cleanup: z.array(step).optional().describe('Steps that run even after a failure.'),
        }),
      )
      .min(1, 'is empty'),
  })
  .meta({ title: 'Wirelens test file' });

export type StepDefinition = z.infer<typeof step>;

export function testFileJsonSchema(): string {
  return `${JSON.stringify(z.toJSONSchema(testFileDefinition, { target: 'draft-7' }), null, 2)}\n`;
}
