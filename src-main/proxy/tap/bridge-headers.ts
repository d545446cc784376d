import { asArray, asString, dig } from '@shared/json/values';
import { mirroredHeaders, versionHeader } from '@shared/mcp-headers';
import { type Message, subjectOf } from '@shared/messages';
import { claimedVersion } from '../frames';

/** The HTTP headers that a host on stdio cannot send, worked out from the traffic that passes. */
export class BridgeHeaders {
  /** Whether the host's last request named its own protocol version. */
  modern = false;
  private protocolVersion?: string;
  private readonly toolSchemas = new Map<string, unknown>();

  for(message: Message | undefined, json: string): Record<string, string | null> {
    if (message?.kind === 'request') this.modern = claimedVersion(message) !== undefined;
    if (message?.method === 'initialize') return { 'Mcp-Session-Id': null };
    if (!message || !this.modern) return this.ofSession();
    const tool = message.method === 'tools/call' ? subjectOf(message) : undefined;
    return mirroredHeaders(message, json, this.toolSchemas.get(tool ?? ''));
  }

  ofSession(): Record<string, string> {
    return versionHeader(this.protocolVersion);
  }

  learn(method: string | undefined, { value: { result } }: Message): void {
    if (method === 'initialize') this.protocolVersion = asString(dig(result, 'protocolVersion'));
    if (method !== 'tools/list') return;
    for (const tool of asArray(dig(result, 'tools')))
      this.toolSchemas.set(String(dig(tool, 'name')), dig(tool, 'inputSchema'));
  }
}
