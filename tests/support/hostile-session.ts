import { frame, writeRecording } from './log-samples';

/** What would become markup, or hide or turn text, if a report let it. */
export const HOSTILE =
  '</pre></script><script>document.title="ran"</script><img src=x onerror="document.title=`ran`">" \'\n````\n# heading\n| a | b |\n![x](http://127.0.0.1:9/x) @ann \u001b[2J\u0000\u202eevil\u2066 `';

/** A session with that text wherever a server can put one, a secret, and a large result. */
export function hostileSession(): string {
  const tool = { name: HOSTILE, description: HOSTILE, inputSchema: { type: 'object' } };
  const serverInfo = { name: HOSTILE, version: HOSTILE };
  return writeRecording([
    frame('client', { id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25' } }),
    frame('server', {
      id: 1,
      result: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo },
    }),
    frame('client', { method: 'notifications/initialized' }),
    frame('client', { id: 2, method: 'tools/list' }),
    frame('server', { id: 2, result: { tools: [tool] } }),
    frame('client', {
      id: 3,
      method: 'tools/call',
      params: { name: HOSTILE, arguments: { password: 'tulip-7' } },
    }),
    { type: 'stderr', text: `refused tulip-7 ${HOSTILE}` },
    frame('server', HOSTILE),
    frame('server', { id: 3, error: { code: -32603, message: HOSTILE } }),
    frame('client', { id: 4, method: 'resources/read', params: { uri: 'big:a' } }),
    frame('server', { id: 4, result: { contents: [{ uri: 'big:a', text: 'x '.repeat(1_000_000) }] } }),
  ]);
}
