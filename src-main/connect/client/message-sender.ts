import { modernMeta } from '@shared/identity';
import { RawJson, stringifyExact } from '@shared/json/exact';
import { asObject, asString, dig, type JsonObject } from '@shared/json/values';
import { mirroredHeaders, versionHeader } from '@shared/mcp-headers';
import { parseFrame } from '@shared/messages';
import type { AbandonCause, Failure } from '@shared/records';
import { isModern, META } from '@shared/protocol-versions';
import type { ServerConfig } from '@shared/server-config';
import { isOverHttp } from '@shared/transport-kind';
import type { Delivery } from '../transports/transport';
import type { Channel } from './channel';
import type { SentFrame } from './sent-frame';

export type HeaderOverrides = Record<string, string | null>;

/** What lasts across restarts. */
export interface SenderContext {
  server: ServerConfig;
  /** It declares MCP Apps, unless the server's settings say otherwise. */
  offersApps?: boolean;
  nextId(): number;
  /** A tool's `inputSchema`, for its mirrored headers. */
  toolSchema(name: string): unknown;
}

const WITH_PROGRESS = new Set(['tools/call', 'resources/read', 'prompts/get']);

/** Builds and sends JSON-RPC messages for one channel and one protocol version. */
export class MessageSender {
  constructor(
    readonly channel: Channel,
    private readonly context: SenderContext,
    /** Undefined before any handshake. */
    readonly protocolVersion?: string,
  ) {}

  get modern(): boolean {
    return isModern(this.protocolVersion);
  }

  /** A request under a fresh id. `params` may hold `RawJson`. */
  compose(method: string, params: JsonObject = {}, id = this.context.nextId()): string {
    const { server, offersApps } = this.context;
    const meta = {
      ...(this.protocolVersion && this.modern ? modernMeta(server, this.protocolVersion, offersApps) : {}),
      ...(WITH_PROGRESS.has(method) ? { progressToken: id } : {}),
      ...server.meta,
      ...asObject(params._meta),
    };
    const all = Object.keys(meta).length > 0 ? { ...params, _meta: meta } : params;
    const isEmpty = Object.values(all).every((value) => value === undefined);
    return stringifyExact({ jsonrpc: '2.0', id, method, params: isEmpty ? undefined : all });
  }

  request(method: string, params?: JsonObject): SentFrame {
    const id = this.context.nextId();
    const text = this.compose(method, params, id);
    // Only HTTP needs the text parsed again, for its headers.
    if (isOverHttp(this.channel.kind)) return this.sendText(text);
    return this.channel.send({ bytes: Buffer.from(text), request: { id: String(id), method } });
  }

  notify(method: string, params?: JsonObject): Promise<Delivery> {
    return this.sendText(stringifyExact({ jsonrpc: '2.0', method, params })).delivery;
  }

  respond(id: string, outcome: { result: unknown } | { error: unknown }): void {
    if (!this.channel.ended)
      this.sendText(stringifyExact({ jsonrpc: '2.0', id: new RawJson(id), ...outcome }));
  }

  sendText(text: string | Buffer, overrides: HeaderOverrides = {}): SentFrame {
    const { messages, json = '' } = parseFrame(text.toString());
    const request = messages.find((message) => message.kind === 'request');
    const message = request ?? messages[0];
    const headers: HeaderOverrides = {};
    if (message?.method === 'initialize') headers['Mcp-Session-Id'] = null;
    else Object.assign(headers, versionHeader(this.protocolVersion));
    const claimsModern = dig(message?.value, 'params', '_meta', META.protocolVersion) !== undefined;
    if (message && this.channel.kind === 'http' && (this.modern || claimsModern)) {
      const tool =
        message.method === 'tools/call' ? asString(dig(message.value, 'params', 'name')) : undefined;
      Object.assign(
        headers,
        mirroredHeaders(message, json, tool === undefined ? undefined : this.context.toolSchema(tool)),
      );
    }
    const overridden = new Set(Object.keys(overrides).map((name) => name.toLowerCase()));
    const kept = Object.entries(headers).filter(([name]) => !overridden.has(name.toLowerCase()));
    return this.channel.send({
      bytes: Buffer.from(text),
      headers: { ...Object.fromEntries(kept), ...overrides },
      request: request && { id: request.id ?? '', method: request.method ?? '' },
    });
  }

  /** Modern HTTP cancels by closing the response; everything else by a notification. False if its response had come. */
  cancel(sent: SentFrame, cause: AbandonCause, failure: Failure): boolean {
    // A request that waits for authorization has not begun, and must not go out again after it.
    const hangUp = (this.modern && this.channel.kind === 'http') || sent.awaitsAuthorization;
    if (!sent.abandon(cause, failure, { hangUp })) return false;
    // The spec forbids cancelling initialize, which can be sent as a raw frame.
    if (!hangUp && sent.method !== 'initialize')
      void this.notify('notifications/cancelled', {
        requestId: new RawJson(sent.id),
        reason: failure.message,
      });
    return true;
  }
}
