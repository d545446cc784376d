// The programs whose configuration Wirelens reads and writes.

export const HOSTS = [
  'claude-desktop',
  'claude-code',
  'vscode',
  'cursor',
  'windsurf',
  'cline',
  'codex',
  'gemini-cli',
  'opencode',
  'goose',
  'zed',
  'inspector',
] as const;
export type HostId = (typeof HOSTS)[number];

/** `generic` is the `mcpServers` shape where nothing tells whose it is. */
export const DIALECTS = [...HOSTS, 'registry', 'generic'] as const;
export type Dialect = (typeof DIALECTS)[number];

export const DIALECT_LABELS: Record<Dialect, string> = {
  'claude-desktop': 'Claude Desktop',
  'claude-code': 'Claude Code',
  vscode: 'VS Code',
  cursor: 'Cursor',
  windsurf: 'Windsurf',
  cline: 'Cline',
  codex: 'Codex',
  'gemini-cli': 'Gemini CLI',
  opencode: 'opencode',
  goose: 'Goose',
  zed: 'Zed',
  inspector: 'MCP Inspector',
  registry: 'server.json',
  generic: 'MCP configuration',
};
