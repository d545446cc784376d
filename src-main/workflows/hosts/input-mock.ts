// Serves a recording's tools and results to a real host, on loopback. Unlike `wirelens mock`, it gives the
// result that the stand-in model is waiting for, whatever the host has made of the arguments.
import { RawJson } from '@shared/json/exact';
import { asString, dig } from '@shared/json/values';
import { type Message, parseFrame } from '@shared/messages';
import { isModern, isProtocolVersion, NEWEST_LEGACY_VERSION } from '@shared/protocol-versions';
import type { HostInput, RecordedResult } from '../../analysis/hosts/input';
import { errorFrame, resultFrame } from '../../proxy/frames';
import { Interceptor } from '../../proxy/intercept/interceptor';
import { serveHttp } from '../../proxy/listen/http-front';
import type { StartResponder } from '../../proxy/listen/responder';
import type { Recorder } from '../../proxy/listen/traffic-log';

export const UNRECORDED: Recorder = { record: () => 0 };
const METHOD_NOT_FOUND = -32601;

export class InputMock {
  /** What the next call gets. It is cleared once it has been served. */
  result?: RecordedResult;
  listed = false;

  constructor(private readonly input: HostInput) {}

  serve(): ReturnType<typeof serveHttp> {
    const start: StartResponder = (host) => ({
      receive: (frame) => {
        for (const message of parseFrame(frame.toString()).messages) {
          if (message.kind !== 'request') continue;
          const { id } = message;
          const result = this.resultFor(message);
          host.send(
            result ? resultFrame(id, result) : errorFrame(id, METHOD_NOT_FOUND, 'Method not found'),
            id,
          );
        }
      },
      settled: async () => {},
      close: async () => {},
    });
    return serveHttp(0, UNRECORDED, start, new Interceptor(UNRECORDED));
  }

  private resultFor({ method, value: { params } }: Message): object | undefined {
    const { serverName, instructions, tools } = this.input;
    if (method === 'ping') return {};
    if (method === 'initialize') {
      const asked = dig(params, 'protocolVersion');
      const protocolVersion = isProtocolVersion(asked) && !isModern(asked) ? asked : NEWEST_LEGACY_VERSION;
      const serverInfo = { name: serverName, version: '0' };
      return { protocolVersion, capabilities: { tools: {} }, serverInfo, instructions };
    }
    if (method === 'tools/list') {
      this.listed = true;
      const asked = Number(asString(dig(params, 'cursor')) ?? 0);
      return {
        tools: tools.filter(({ page }) => page === asked).map(({ text }) => new RawJson(text)),
        nextCursor: tools.some(({ page }) => page > asked) ? String(asked + 1) : undefined,
      };
    }
    if (method !== 'tools/call' || !this.result) return undefined;
    const { text } = this.result;
    this.result = undefined;
    return new RawJson(text);
  }
}
