// A call and its server, ready to be written in any language.
import type { JsonObject } from '@shared/json/values';
import { MASK, maskServer } from '@shared/masking';
import type { ServerConfig } from '@shared/server-config';
import type { TransportKind } from '@shared/transport-kind';

/** Plain text, with an environment variable in the place of each secret. */
export type Text = (string | { variable: string })[];

export interface CallToCopy {
  server: ServerConfig;
  transport: TransportKind;
  /** Undefined where there has been no handshake. */
  protocolVersion?: string;
  tool: string;
  /** JSON text on one line. */
  args: string;
  /** A recorded request, to send as it is. `tool` is empty unless it is a plain tool call. */
  frame?: string;
  inputSchema?: unknown;
  /** OAuth gave the connection a token. */
  loggedIn?: boolean;
}

export interface Subject extends CallToCopy {
  commandArgs: Text[];
  env: [string, Text][];
  url: Text;
  headers: [string, Text][];
  meta?: JsonObject;
  variables: string[];
}

/** A recording's server is masked already, so its secrets are variables even `withSecrets`. */
export function subjectOf(call: CallToCopy, withSecrets: boolean): Subject {
  const shown = withSecrets ? call.server : maskServer(call.server);
  const variables: string[] = [];
  const textOf = (value: string, wanted: string): Text =>
    (withSecrets ? [value] : value.split(MASK)).flatMap((part, position) => {
      if (position === 0) return part || [];
      const base = wanted.replace(/\W/g, '_').replace(/^(?=\d|$)/, '_');
      let variable = base;
      for (let count = 2; variables.includes(variable); count++) variable = `${base}_${count}`;
      variables.push(variable);
      return part ? [{ variable }, part] : { variable };
    });
  const headers = Object.entries(shown.headers ?? {}).map(([name, value]): [string, Text] => [
    name,
    textOf(value, /^authorization$/i.test(name) ? 'MCP_TOKEN' : `MCP_${name.toUpperCase()}`),
  ]);
  if (call.loggedIn && !headers.some(([name]) => /^authorization$/i.test(name))) {
    variables.push('MCP_TOKEN');
    headers.push(['Authorization', ['Bearer ', { variable: 'MCP_TOKEN' }]]);
  }
  return {
    ...call,
    env: Object.entries(shown.env ?? {}).map(([name, value]) => [name, textOf(value, name)]),
    commandArgs: (shown.args ?? []).map((argument) => textOf(argument, 'MCP_SECRET')),
    url: textOf(shown.url ?? '', 'MCP_SECRET'),
    headers,
    meta: call.server.meta,
    variables,
  };
}
