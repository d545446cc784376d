import type { CallToolResult } from '@modelcontextprotocol/server';

export const READ_ONLY = { readOnlyHint: true, openWorldHint: false };

export const textResult = (text: string): CallToolResult => ({ content: [{ type: 'text', text }] });

export const failure = (text: string): CallToolResult => ({ ...textResult(text), isError: true });

/** The spec asks for the same JSON as text, for clients that do not read structured content. */
export function structuredResult(structuredContent: Record<string, unknown>): CallToolResult {
  return { ...textResult(JSON.stringify(structuredContent, null, 2)), structuredContent };
}
