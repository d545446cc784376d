import { quoteCommandLine } from '@shared/command-line';
import { clip } from '@shared/format';
import { type ExactObject, parseExact, RawJson, stringifyExact } from '@shared/json/exact';
import { compact, textAt } from '@shared/json/text';
import { asString, dig, isObject } from '@shared/json/values';
import { callersMarkOf, viewUriOf } from '@shared/mcp-apps/definitions';
import { branchLabel, choiceLabel, describeShape, showValue } from '@shared/schema/describe';
import { exampleFor } from '@shared/schema/examples';
import { readSchema } from '@shared/schema/read';
import { branchesOf, type Shape, textKeyword } from '@shared/schema/shape';
import { typedValue } from '@shared/schema/values';
import type { ServerConfig } from '@shared/server-config';
import type { TransportKind } from '@shared/transport-kind';
import { revealed, revealedLine } from '@shared/visible';
import { wirelensCommand } from '../../../workflows/snippets/commands';
import { subjectOf } from '../../../workflows/snippets/subject';
import type { CliCommand } from '../command';
import { EXIT } from '../errors';
import { printTable } from '../table';
import { type Piece, print, printJson, warn } from '../terminal';
import { addOperationOptions, type OperationOptions, withOperations } from '../with-operations';

const DEEPEST_LEVEL = 2;
const NAMES_SHOWN = 30;

export const command: CliCommand<OperationOptions> = {
  define: (describe) => addOperationOptions(describe.argument('<tool>')),
  run: (invocation) =>
    withOperations(invocation, async (server, connection) => {
      const [name = ''] = invocation.args;
      const { items, problem } = await server.list({ kind: 'tools' });
      const tool = items.find(({ value }) => dig(value, 'name') === name);
      if (!tool) {
        const names = items.flatMap(({ value }) => asString(dig(value, 'name')) ?? []);
        const known =
          names.length > NAMES_SHOWN ? 'wirelens list tools names them.' : `It has: ${names.join(', ')}.`;
        warn(
          `error: ${problem ?? `The server has no tool "${name}". ${names.length > 0 ? known : ''}`}`,
          'red',
        );
        connection?.recording.keepEarlier();
        return EXIT.no;
      }
      const schema = textAt(tool.text, ['inputSchema']) ?? '{}';
      const args = compact(exampleFor(schema));
      const { transport } = await server.info({});
      const example = exampleCall({ name, args, schema, transport }, invocation.options, connection?.server);
      if (invocation.options.json)
        printJson(
          stringifyExact({ tool: new RawJson(tool.text), arguments: new RawJson(args), command: example }),
        );
      else printTool(name, tool.value, tool.text, example);
      return EXIT.done;
    }),
};

function printTool(name: string, tool: unknown, text: string, example: string | null): void {
  const annotations = dig(tool, 'annotations');
  const hints = Object.entries(isObject(annotations) ? annotations : {})
    .filter(([, value]) => typeof value === 'boolean')
    .map(([key, value]) => `${key}: ${String(value)}`);
  const view = viewUriOf(tool);
  const marks = [...hints, view && `view: ${view}`, callersMarkOf(tool)].filter(Boolean).join(', ');
  print([revealedLine(name), 'bold'], [marks && `  ${revealedLine(marks)}`, 'dim']);
  const description = asString(dig(tool, 'description'));
  if (description) print(revealed(description));
  for (const [title, field] of Object.entries({
    Arguments: 'inputSchema',
    'Structured result': 'outputSchema',
  })) {
    const schema = textAt(text, [field]);
    if (schema === undefined) continue;
    const rows = rowsOf(readSchema(schema), 0);
    print('\n', [title, 'bold']);
    printTable(rows.length > 0 ? rows : [[['None are named.', 'dim']]], { indent: 2 });
  }
  if (example) print('\n', ['Example', 'bold'], `\n  ${example}`);
}

function rowsOf(shape: Shape, level: number): Piece[][] {
  const margin = '  '.repeat(level);
  const branches = branchesOf(shape.kind === 'array' && shape.rest ? shape.rest() : shape);
  return branches.flatMap((branch) => {
    const rows = [...branch.properties].flatMap(([key, slot]): Piece[][] => [
      [
        margin + key,
        describeShape(slot()),
        branch.required.has(key) ? 'required' : '',
        [clip(revealedLine(remarksOn(slot())), 200), 'dim'],
      ],
      ...(level + 1 < DEEPEST_LEVEL ? rowsOf(slot(), level + 1) : []),
    ]);
    return branches.length > 1 && rows.length > 0
      ? [[[`${margin}(${branchLabel(branch)})`, 'dim']], ...rows]
      : rows;
  });
}

function remarksOn(shape: Shape): string {
  const preset = shape.keywords.get('default');
  return [
    shape.choices.length > 0 && `One of: ${shape.choices.map(choiceLabel).join(', ')}.`,
    preset !== undefined && `Default: ${showValue(preset)}.`,
    textKeyword(shape, 'description'),
  ]
    .filter(Boolean)
    .join(' ');
}

interface Example {
  name: string;
  args: string;
  schema: string;
  transport: TransportKind;
}

/** For a POSIX shell. Null where the tool's name or arguments cannot be typed on a command line. */
function exampleCall(example: Example, options: OperationOptions, server?: ServerConfig): string | null {
  const { name, args, schema, transport } = example;
  const given = parseExact(args);
  if (!(given instanceof Map) || name.startsWith('-')) return null;
  const words = ['call', name, ...(pairsOf(given, readSchema(schema)) ?? ['--args', args])];
  if (options.session) return quoteCommandLine(['wirelens', ...words, '--session', options.session]);
  if (options.server && !options.config)
    return quoteCommandLine(['wirelens', ...words, '--server', options.server]);
  try {
    return server
      ? wirelensCommand(subjectOf({ server, transport, tool: name, args }, false), 'posix', words)
      : null;
  } catch {
    return null;
  }
}

/** `key=text` wherever `call` reads that as the same value. Undefined where a key would not be read as one. */
function pairsOf(args: ExactObject, schema: Shape): string[] | undefined {
  if (![...args.keys()].every((key) => /^\w[\w.-]*$/.test(key))) return undefined;
  return [...args].map(([key, value]) => {
    const json = stringifyExact(value);
    const text = typeof value === 'string' ? value : json;
    const shape = schema.properties.get(key)?.();
    return shape && stringifyExact(typedValue(shape, text)) === json ? `${key}=${text}` : `${key}:=${json}`;
  });
}
