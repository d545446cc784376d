// Runs what is copied.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { isModern } from '@shared/protocol-versions';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { snippetOf } from '../../src-main/workflows/snippets/snippet';
import { scripted } from '../support/connection';
import { CLI_PATH, ROOT } from '../support/paths';
import { NO_PWSH, NO_PYTHON, PWSH, PWSH_ENV, PYTHON, pythonSdkMajor } from '../support/programs';
import { startEverything, startSdkHttp } from '../support/servers';
import { tempDir, tempFile } from '../support/temp';

const AWKWARD = `it's "$HOME" \`id\` $(id) \\n %PATH% ‘a’ “b” !x é😀 \u001b[201~\u202e\n; # {a,b} *`;
const SECRET = `s'e"c $ret`;

const SHELLS = ['posix', 'powershell'];
const ways = (...commands: string[]) => [
  ...commands.flatMap((form) => SHELLS.map((shell) => [form, shell])),
  ['typescript', 'posix'],
  ['python', 'posix'],
];

function skipWhatCannotRun({ skip }, form, shell, protocolVersion?) {
  if (form === 'python') {
    skip(!PYTHON, NO_PYTHON);
    skip(isModern(protocolVersion) && pythonSdkMajor() < 2, `${protocolVersion} needs mcp 2`);
  } else if (shell === 'powershell') skip(!PWSH, NO_PWSH);
  else skip(form !== 'typescript' && process.platform === 'win32', 'Windows has no sh');
}

async function run(
  call,
  form,
  shell,
  { withSecrets = false, env = {}, wirelens = CLI_PATH } = {},
): Promise<string> {
  const { text } = snippetOf(call, { form, shell, withSecrets });
  if (!withSecrets) expect(text).not.toContain('$ret');
  const folder = tempDir();
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  writeFileSync(join(folder, 'wirelens'), `#!/bin/sh\nexec "${process.execPath}" "${wirelens}" "$@"\n`, {
    mode: 0o700,
  });
  writeFileSync(join(folder, 'wirelens.ps1'), `& '${process.execPath}' '${wirelens}' $args`);
  const [program, file] = {
    typescript: [process.execPath, 'call.mjs'],
    python: [PYTHON, 'call.py'],
    posix: ['sh', 'call.sh'],
    powershell: [PWSH, 'call.ps1'],
  }[form === 'typescript' || form === 'python' ? form : shell];
  writeFileSync(join(folder, file), text);
  const variables = { ...process.env, ...PWSH_ENV, PATH: folder + delimiter + process.env.PATH, ...env };
  return (await promisify(execFile)(program, [join(folder, file)], { cwd: folder, env: variables })).stdout;
}

describe('on stdio', () => {
  test.for(ways('wirelens'))(
    '%s (%s) delivers the arguments, the command line and the environment',
    async ([form, shell], context) => {
      skipWhatCannotRun(context, form, shell);
      const heard = tempFile('heard.json');
      const { command, args } = scripted(`import { writeFileSync } from 'node:fs';
      serveLines({ 'tools/list': () => ({ tools: [] }), 'tools/call': (params, { line }) => {
        const { argv, env, cwd } = process;
        writeFileSync(${JSON.stringify(heard)}, JSON.stringify({ params, line, argv: argv.slice(2), key: env.API_KEY, cwd: cwd() }));
        return textResult('done');
      } });`);
      const server = {
        name: 'x',
        command,
        args: [...args!, `a 'b' $c`, '', '--token', SECRET],
        env: { API_KEY: SECRET },
        cwd: tempDir(),
      };
      const tool = `o'dd $(name)`;
      const json = `{"text":${JSON.stringify(AWKWARD)},"list":[true,null,{"a\\/b":-1.5e3}],"big":9007199254740993}`;
      const call = { server, transport: 'stdio', protocolVersion: '2025-11-25', tool, args: json };
      for (const options of [{ env: { API_KEY: SECRET, MCP_SECRET: SECRET } }, { withSecrets: true }]) {
        writeFileSync(heard, '{}');
        expect(await run(call, form, shell, options)).toContain('done');
        const { params, line, ...started } = JSON.parse(await readFile(heard, 'utf8'));
        expect(params).toMatchObject({ name: tool, arguments: JSON.parse(json) });
        expect(started).toEqual({ argv: server.args.slice(1), key: SECRET, cwd: server.cwd });
        if (form !== 'typescript') expect(line).toContain('9007199254740993');
      }
    },
  );
});

/** Passes on only the requests that carry the secret. */
async function guarded(target: string): Promise<string> {
  const guard = createServer((incoming, response) => {
    const { method, headers, url = '' } = incoming;
    if (headers.authorization !== `Bearer ${SECRET}`) return void response.writeHead(403).end();
    const onward = request(new URL(url, target), { method, headers }, (upstream) => {
      response.writeHead(upstream.statusCode!, upstream.headers).flushHeaders();
      upstream.on('error', () => {}).pipe(response);
    });
    incoming.pipe(onward.on('error', () => response.destroy()));
  }).listen(0, '127.0.0.1');
  await once(guard, 'listening');
  onTestFinished(() => void guard.close().closeAllConnections());
  return `http://127.0.0.1:${(guard.address() as AddressInfo).port}${new URL(target).pathname}`;
}

const inputSchema = { properties: { region: { type: 'string', 'x-mcp-header': 'Region' } } };

describe.each([
  [
    '2026-07-28',
    'http',
    () => startSdkHttp('modern'),
    'header',
    { region: `Malmö's $end` },
    '=?base64?TWFsbcO2J3MgJGVuZA==?=',
  ],
  ['2025-11-25', 'http', () => startSdkHttp('legacy'), 'echo', { message: `it's $5` }, `Echo: it's $5`],
  ['2024-11-05', 'sse', () => startEverything('sse'), 'echo', { message: `it's $5` }, `Echo: it's $5`],
])('%s on %s', (protocolVersion, transport, start, tool, args, expected) => {
  let started;
  test.for(transport === 'http' ? ways('wirelens', 'curl') : ways('wirelens'))(
    '%s (%s) gets the response',
    async ([form, shell], context) => {
      skipWhatCannotRun(context, form, shell, protocolVersion);
      const url = await guarded((await (started ??= start())).url);
      const server = { name: 'x', url, headers: { Authorization: `Bearer ${SECRET}` } };
      const call = { server, transport, protocolVersion, tool, args: JSON.stringify(args), inputSchema };
      expect(await run(call, form, shell, { env: { MCP_TOKEN: SECRET } })).toContain(expected);
    },
  );
});

const plain = {
  server: { name: 'x', command: 'server' },
  transport: 'stdio',
  tool: 'echo',
  args: '{}',
} as const;
const options = (form) => ({ form, shell: 'posix', withSecrets: false }) as const;

test.for(SHELLS)('any text reaches the command as it was, through %s', async (shell, context) => {
  skipWhatCannotRun(context, 'wirelens', shell);
  const unit = fc.constantFrom(...`'"\\$\`‘’‚‛“”„ \n!&|;<>(){}[]*?#~%@=,.:-a1é`);
  const words = fc.sample(fc.string({ unit, maxLength: 6 }), { seed: 8, numRuns: 400 });
  const server = { ...plain.server, args: words.flatMap((word) => [word, `${word}***${word}`]) };
  const wirelens = tempFile('argv.mjs', 'console.log(JSON.stringify(process.argv.slice(6)))');
  const { variables } = snippetOf({ ...plain, server }, options('wirelens'));
  const env = Object.fromEntries(variables.map((name) => [name, ' * ']));
  const printed = await run({ ...plain, server }, 'wirelens', shell, { env, wirelens });
  expect(JSON.parse(printed)).toEqual(server.args.map((word) => word.replaceAll('***', ' * ')));
});

test('the JSON-RPC frame keeps its digits, and says who it is in the new era', () => {
  const { text } = snippetOf(
    { ...plain, protocolVersion: '2026-07-28', args: '{ "n": 1.0 }' },
    options('json-rpc'),
  );
  expect(text).toContain('"arguments":{"n":1.0}');
  expect(JSON.parse(text).params._meta['io.modelcontextprotocol/protocolVersion']).toBe('2026-07-28');
});

test('what cannot be copied faithfully is refused or noted', () => {
  expect(() => snippetOf({ ...plain, tool: '--record=x' }, options('wirelens'))).toThrow('for an option');
  expect(() => snippetOf({ ...plain, tool: 'a\u001b[201~' }, options('wirelens'))).toThrow(
    'not safe to paste',
  );
  expect(() => snippetOf({ ...plain, args: '{' }, options('python'))).toThrow('not JSON');
  expect(() => snippetOf(plain, options('curl'))).toThrow('Streamable HTTP');
  expect(snippetOf({ ...plain, args: '{"n":9007199254740993}' }, options('typescript')).notes).toEqual([
    expect.stringContaining('rounds 9007199254740993'),
  ]);
});
