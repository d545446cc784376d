// A call as a JSON-RPC frame, and as command lines for a POSIX shell or PowerShell 7.3.
import type { Shell } from '@shared/api/edit-loop';
import { clientInfo, modernMeta } from '@shared/identity';
import { RawJson, stringifyExact } from '@shared/json/exact';
import { mirroredHeaders } from '@shared/mcp-headers';
import { type Message, parseFrame } from '@shared/messages';
import { isModern, isHandshakeMethod, NEWEST_LEGACY_VERSION } from '@shared/protocol-versions';
import { visible } from '@shared/visible';
import type { Subject, Text } from './subject';

type Word = string | Text;

const SESSION = { variable: 'mcp_session' };

const QUOTING: Record<Shell, { word(parts: Text): string; continuation: string }> = {
  posix: {
    word: (parts) =>
      parts
        .map((part) =>
          typeof part === 'string' ? `'${part.replaceAll("'", `'\\''`)}'` : `"$${part.variable}"`,
        )
        .join(''),
    continuation: ' \\\n  ',
  },
  powershell: {
    // It takes typographic quotes for plain ones.
    word(parts) {
      if (parts.every((part) => typeof part === 'string'))
        return `'${parts.join('').replace(/['‘-‛]/g, '$&$&')}'`;
      const inner = parts.map((part) =>
        typeof part === 'string' ? part.replace(/[`$"“-„]/g, '`$&') : `\${env:${part.variable}}`,
      );
      return `"${inner.join('')}"`;
    },
    continuation: ' `\n  ',
  },
};

/** With no two plain parts side by side. */
function joined(text: Text): Text {
  const parts: Text = [];
  for (const part of text)
    parts.push(
      typeof part === 'string' && typeof parts.at(-1) === 'string' ? String(parts.pop()) + part : part,
    );
  return parts;
}

function quote(word: Word, shell: Shell): string {
  const parts = joined(typeof word === 'string' ? [word] : word);
  const literal = parts.filter((part) => typeof part === 'string').join('');
  // A terminal acts on these as they are pasted, whatever the quotes around them.
  if (visible(literal, '\n') !== literal)
    throw new Error(
      `${visible(literal).slice(0, 80)} has a character that is not safe to paste into a terminal.`,
    );
  const isPlain = shell === 'posix' ? /^[\w/.:-][\w/.:=@-]*$/ : /^-{0,2}[A-Za-z][\w-]*$/;
  if (parts.length === 1 && isPlain.test(literal)) return literal;
  return QUOTING[shell].word(parts) || "''";
}

const lines = (groups: Word[][], shell: Shell): string =>
  groups.map((words) => words.map((word) => quote(word, shell)).join(' ')).join(QUOTING[shell].continuation);

export function frameOf({ server, protocolVersion = '', tool, args, meta, frame }: Subject): string {
  if (frame !== undefined) return visible(frame);
  const all = { ...(isModern(protocolVersion) && modernMeta(server, protocolVersion)), ...meta };
  const params = {
    name: tool,
    arguments: new RawJson(args),
    _meta: Object.keys(all).length > 0 ? all : undefined,
  };
  return visible(stringifyExact({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }));
}

/** The command for a recorded request that is no plain tool call. Every command does its own initialization. */
function actionFor({ frame, tool }: Subject): string[] | undefined {
  if (frame === undefined || tool) return undefined;
  return isHandshakeMethod(parseFrame(frame).messages[0]?.method ?? '') ? ['info'] : ['send', visible(frame)];
}

/** `action` is another command than `call`, with its arguments, for the same server. */
export function wirelensCommand(subject: Subject, shell: Shell, action = actionFor(subject)): string {
  const { server, tool, args, env, headers, url, commandArgs } = subject;
  if (!action && tool.startsWith('-'))
    throw new Error('A command line would take this tool’s name for an option.');
  const json = (value?: object): string | undefined => value && visible(JSON.stringify(value));
  const settings = {
    '--cwd': server.cwd,
    '--ca': server.tls?.caFile,
    '--cert': server.tls?.certFile,
    '--key': server.tls?.keyFile,
    '--transport-module': server.transportModule,
    '--protocol': server.protocol === 'auto' ? undefined : server.protocol,
    '--transport': server.url && subject.transport === 'sse' ? 'sse' : undefined,
    '--timeout': server.timeoutSeconds?.toString(),
    '--client-name': server.clientName,
    '--capabilities': json(server.capabilities),
    '--extensions': json(server.extensions),
    '--meta': json(server.meta),
  };
  return lines(
    [
      ['wirelens', ...(action ?? ['call', tool, ...(args === '{}' ? [] : ['--args', visible(args)])])],
      ...Object.entries(settings).flatMap(([flag, value]) => (value ? [[flag, value]] : [])),
      ...(server.roots ?? []).map(({ uri }) => ['--root', uri]),
      ...(server.apps ? [['--apps']] : []),
      ...(server.minimalEnv ? [['--minimal-env']] : []),
      ...(server.tls?.skipVerification ? [['--insecure']] : []),
      ...env.map(([name, value]) => ['-e', [`${name}=`, ...value]]),
      ...headers.map(([name, value]) => ['-H', [`${name}: `, ...value]]),
      ...(server.url ? [['--url', url]] : server.command ? [['--', server.command, ...commandArgs]] : []),
    ],
    shell,
  );
}

export function curlCommand(subject: Subject, shell: Shell): string {
  const { server, transport, protocolVersion = NEWEST_LEGACY_VERSION, url, headers, inputSchema } = subject;
  if (transport !== 'http') throw new Error('curl can only call a server on Streamable HTTP.');
  const { caFile, certFile, keyFile, skipVerification } = server.tls ?? {};
  const files = Object.entries({ '--cacert': caFile, '--cert': certFile, '--key': keyFile });
  const post = (body: string, own: Record<string, Word>, ...flags: string[]): string =>
    lines(
      [
        ['curl', '-sSN', '--globoff', ...flags, ...(skipVerification ? ['--insecure'] : []), '--url', url],
        ...files.flatMap(([flag, file]) => (file ? [[flag, file]] : [])),
        ['-H', 'Content-Type: application/json'],
        ['-H', 'Accept: application/json, text/event-stream'],
        // Only with a semicolon does curl send a header that is empty.
        ...[...Object.entries(own), ...headers].map(([name, value]) => [
          '-H',
          value.length === 0 ? `${name};` : [`${name}: `, ...[value].flat()],
        ]),
        ['--data-raw', body],
      ],
      shell,
    );
  const frame = frameOf(subject);
  const message = parseFrame(frame).messages[0] as Message;
  if (message.method === 'initialize') return post(frame, {});
  if (isModern(protocolVersion) || message.method === 'server/discover')
    return post(frame, mirroredHeaders(message, frame, inputSchema));

  // Legacy versions have a handshake first. For a server with no sessions the header is empty, and curl leaves it out.
  const params = { protocolVersion, capabilities: {}, clientInfo: clientInfo(server) };
  const initialize = visible(JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'initialize', params }));
  const handshake = post(initialize, {}, '-w', '\\n%header{mcp-session-id}\\n');
  const inSession = { 'Mcp-Session-Id': [SESSION], 'MCP-Protocol-Version': protocolVersion };
  return [
    shell === 'posix'
      ? `${SESSION.variable}=$(${handshake} | tail -n 1)`
      : `$env:${SESSION.variable} = ${handshake} | Select-Object -Last 1`,
    post('{"jsonrpc":"2.0","method":"notifications/initialized"}', inSession),
    post(frame, inSession),
  ].join('\n');
}
