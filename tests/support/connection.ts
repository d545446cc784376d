import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import { Connection, type ConnectionOptions } from '../../src-main/connect/client/connection';
import { type Outcome, outcomeText } from '../../src-main/connect/client/outcome';
import { LiveRecording } from '../../src-main/recording/store/live-recording';
import type { Side } from '../../src-shared/records';
import type { ServerConfig } from '../../src-shared/server-config';
import { fixturePath, nodeServer } from './servers';
import { tempFile } from './temp';

/** The product's client on a recording of its own, closed when the test ends. It is not yet open. */
export function client(server: ServerConfig, options: Partial<ConnectionOptions> = {}) {
  const recording = new LiveRecording(server, { path: tempFile('test.wirelens') });
  const connection = new Connection(server, { recording, ...options });
  onTestFinished(async () => {
    await connection.close();
    await recording.close();
  });
  const records = (): any[] =>
    Array.from({ length: recording.index.count }, (_, slot) => recording.recordAt(slot));
  const ofType = (type: string) => records().filter((record) => record.type === type);
  const texts = (side: Side): string[] =>
    ofType('frame').flatMap(({ from, text }) => (from === side ? text : []));
  const sent = (): any[] => texts('client').map((text) => JSON.parse(text));
  const methods = (): string[] => sent().flatMap(({ method }) => method ?? []);
  const call = (name: string, args: object = {}) =>
    connection.request('tools/call', { name, arguments: args });
  return { connection, recording, records, ofType, texts, sent, methods, call };
}

export async function connected(server: ServerConfig, options?: Partial<ConnectionOptions>) {
  const made = client(server, options);
  return { ...made, conversation: await made.connection.open() };
}

export const firstText = (outcome: Outcome): string => JSON.parse(outcomeText(outcome)).content[0].text;

/** A stdio server from source text, with the exports of line-server.js in scope. */
export function scripted(source: string, overrides?: Partial<ServerConfig>): ServerConfig {
  const names =
    'initializeAs, NO_RESPONSE, notify, request, RpcError, send, serveLines, textResult, toolHandlers, writeLine';
  const imports = `import { ${names} } from '${pathToFileURL(fixturePath('line-server.js'))}';`;
  return nodeServer('scripted', [tempFile('server.mjs', `${imports}\n${source}`)], overrides);
}
