// A call as a whole program on an official SDK.
import { eachToken, indent } from '@shared/json/text';
import { headerAnnotations } from '@shared/mcp-headers';
import { isModern } from '@shared/protocol-versions';
import { visible } from '@shared/visible';
import type { Subject, Text } from './subject';

/** Valid in both languages. Python would not join the two escapes of a character past U+FFFF. */
const literal = (text: string): string =>
  JSON.stringify(text).replace(/[\x20-\uffff]+/gu, (part) => visible(part));
const indented = (code: string, spaces: number): string => code.replaceAll('\n', `\n${' '.repeat(spaces)}`);

/** Indented JSON with each token rewritten. */
function rewrite(json: string, change: (token: string, isKey: boolean) => string): string {
  const text = indent(json);
  let output = '';
  let done = 0;
  eachToken(text, (start, end) => {
    const token = text.slice(start, end);
    const plain = token.startsWith('"') ? literal(JSON.parse(token) as string) : token;
    output += text.slice(done, start) + change(plain, text[end] === ':');
    done = end;
  });
  return output;
}

interface Expressions {
  text: (parts: Text) => string;
  list: (items: Text[]) => string;
  map: (pairs: [string, Text][]) => string;
}

function expressions(variable: (name: string) => string): Expressions {
  const text = (parts: Text): string =>
    parts.map((part) => (typeof part === 'string' ? literal(part) : variable(part.variable))).join(' + ') ||
    '""';
  return {
    text,
    list: (items: Text[]): string => `[${items.map(text).join(', ')}]`,
    map: (pairs: [string, Text][]): string =>
      `{ ${pairs.map(([name, value]) => `${literal(name)}: ${text(value)}`).join(', ')} }`,
  };
}

function checkTransport({ transport }: Subject): void {
  if (!['stdio', 'http', 'sse'].includes(transport))
    throw new Error('The official SDKs speak only stdio, Streamable HTTP and HTTP+SSE.');
}

export function typescriptProgram(subject: Subject): string {
  checkTransport(subject);
  const { server, transport, protocolVersion, tool, args, commandArgs, env, url, headers, meta } = subject;
  const { text, list, map } = expressions((name) => `(process.env.${name} ?? "")`);
  // Written plainly, this key would set the object's prototype.
  const value = (json: string): string =>
    indented(
      rewrite(json, (token, isKey) => (isKey && token === '"__proto__"' ? `[${token}]` : token)),
      2,
    );
  const remote = transport === 'sse' ? 'SSEClientTransport' : 'StreamableHTTPClientTransport';
  const connecting =
    transport === 'stdio'
      ? [
          'import { Client } from "@modelcontextprotocol/client";',
          'import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";',
          '',
          'const transport = new StdioClientTransport({',
          `  command: ${literal(server.command ?? '')},`,
          `  args: ${list(commandArgs)},`,
          ...(env.length > 0 ? [`  env: ${map(env)},`] : []),
          ...(server.cwd ? [`  cwd: ${literal(server.cwd)},`] : []),
          '});',
        ]
      : [
          `import { Client, ${remote} } from "@modelcontextprotocol/client";`,
          '',
          `const transport = new ${remote}(new URL(${text(url)})${headers.length > 0 ? `, {\n  requestInit: { headers: ${map(headers)} },\n}` : ''});`,
        ];
  const negotiation = isModern(protocolVersion)
    ? `, {\n  versionNegotiation: { mode: { pin: ${literal(protocolVersion ?? '')} } },\n}`
    : '';
  return [
    ...connecting,
    `const client = new Client({ name: "example", version: "1.0.0" }${negotiation});`,
    'await client.connect(transport);',
    ...(listsFirst(subject) ? ['await client.listTools();'] : []),
    'const result = await client.callTool({',
    `  name: ${literal(tool)},`,
    `  arguments: ${value(args)},`,
    ...(meta ? [`  _meta: ${value(JSON.stringify(meta))},`] : []),
    '});',
    'console.log(JSON.stringify(result, null, 2));',
    'await client.close();',
  ].join('\n');
}

/** An SDK learns from the list which arguments it has to mirror in headers. */
const listsFirst = ({ transport, protocolVersion, inputSchema }: Subject): boolean =>
  transport === 'http' && isModern(protocolVersion) && headerAnnotations(inputSchema).mirrored.length > 0;

const PYTHON_WORDS = new Map(Object.entries({ true: 'True', false: 'False', null: 'None' }));

/** `Client` came with version 2 of the SDK. A legacy call is written so that version 1 runs it too. */
export function pythonProgram(subject: Subject): string {
  checkTransport(subject);
  const { server, transport, protocolVersion, tool, args, commandArgs, env, url, headers, meta, variables } =
    subject;
  const { text, list, map } = expressions((name) => `os.environ[${literal(name)}]`);
  const value = (json: string): string => rewrite(json, (token) => PYTHON_WORDS.get(token) ?? token);
  const modern = isModern(protocolVersion);
  const [module, names, settings] =
    transport === 'stdio'
      ? [
          'stdio',
          'StdioServerParameters, stdio_client',
          [
            'stdio_client(StdioServerParameters(',
            `    command=${literal(server.command ?? '')},`,
            `    args=${list(commandArgs)},`,
            ...(env.length > 0 ? [`    env=${map(env)},`] : []),
            ...(server.cwd ? [`    cwd=${literal(server.cwd)},`] : []),
            '))',
          ].join('\n'),
        ]
      : transport === 'sse'
        ? [
            'sse',
            'sse_client',
            `sse_client(${text(url)}${headers.length > 0 ? `, headers=${map(headers)}` : ''})`,
          ]
        : headers.length === 0
          ? ['streamable_http', 'streamable_http_client', `streamable_http_client(${text(url)})`]
          : [
              'streamable_http',
              'create_mcp_http_client, streamable_http_client',
              `streamable_http_client(\n    ${text(url)},\n    http_client=create_mcp_http_client(headers=${map(headers)}),\n)`,
            ];
  const more = meta ? `, meta=${value(JSON.stringify(meta))}` : '';
  return [
    'import asyncio',
    ...(variables.length > 0 ? ['import os'] : []),
    '',
    `from mcp import ${modern ? 'Client' : 'ClientSession'}`,
    `from mcp.client.${module} import ${names}`,
    '',
    '',
    'async def main():',
    `    transport = ${indented(settings, 4)}`,
    ...(modern
      ? ['    async with Client(transport) as client:']
      : [
          '    async with transport as (read, write, *_), ClientSession(read, write) as client:',
          '        await client.initialize()',
        ]),
    ...(listsFirst(subject) ? ['        await client.list_tools()'] : []),
    indented(`        result = await client.call_tool(${literal(tool)}, ${value(args)}${more})`, 8),
    '        print(result.model_dump_json(indent=2, by_alias=True, exclude_none=True))',
    '',
    '',
    'asyncio.run(main())',
  ].join('\n');
}
