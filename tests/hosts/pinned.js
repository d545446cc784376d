// What `npm run test:hosts` installs. `program` is a path in the folder's node_modules.

export const HOSTS = [
  {
    id: 'claude-code',
    package: '@anthropic-ai/claude-code',
    version: '2.1.358',
    program: '@anthropic-ai/claude-code-linux-x64/claude',
  },
  { id: 'codex', package: '@openai/codex', version: '0.177.3', program: '.bin/codex' },
  { id: 'gemini-cli', package: '@google/gemini-cli', version: '0.72.0', program: '.bin/gemini' },
  { id: 'opencode', package: 'opencode-ai', version: '1.19.5', program: 'opencode-linux-x64/bin/opencode' },
];

/** `keys` are the variables without which it does not start. Each gets a dummy. */
export const SERVERS = [
  { package: '@modelcontextprotocol/server-everything@2026.8.31', bin: 'mcp-server-everything' },
  { package: '@modelcontextprotocol/server-filesystem@2026.8.31', bin: 'mcp-server-filesystem', args: ['.'] },
  { package: '@modelcontextprotocol/server-memory@2026.8.31', bin: 'mcp-server-memory' },
  {
    package: '@modelcontextprotocol/server-sequential-thinking@2026.8.31',
    bin: 'mcp-server-sequential-thinking',
  },
  { package: '@modelcontextprotocol/server-github@2025.4.8', bin: 'mcp-server-github' },
  {
    package: '@modelcontextprotocol/server-slack@2025.4.25',
    bin: 'mcp-server-slack',
    keys: ['SLACK_BOT_TOKEN', 'SLACK_TEAM_ID'],
  },
  { package: '@hubspot/mcp-server@0.4.0', bin: 'mcp-hubspot', keys: ['PRIVATE_APP_ACCESS_TOKEN'] },
  { package: '@notionhq/notion-mcp-server@2.5.2', bin: 'notion-mcp-server' },
  { package: '@playwright/mcp@0.0.86', bin: 'playwright-mcp' },
  { package: '@upstash/context7-mcp@4.7.1', bin: 'context7-mcp' },
  { package: '@zereight/mcp-gitlab@3.5.3', bin: 'mcp-gitlab', keys: ['GITLAB_PERSONAL_ACCESS_TOKEN'] },
  { package: 'airtable-mcp-server@1.14.0', bin: 'airtable-mcp-server', keys: ['AIRTABLE_API_KEY'] },
  { package: 'chrome-devtools-mcp@1.13.0', bin: 'chrome-devtools-mcp' },
  { package: 'firecrawl-mcp@3.22.2', bin: 'firecrawl-mcp', keys: ['FIRECRAWL_API_KEY'] },
  { package: 'tavily-mcp@0.2.22', bin: 'tavily-mcp', keys: ['TAVILY_API_KEY'] },
];

export const folderOf = ({ id, version }) => `${id}-${version}`;

export const INSTALLS = {
  ...Object.fromEntries(HOSTS.map((host) => [folderOf(host), [`${host.package}@${host.version}`]])),
  servers: SERVERS.map((server) => server.package),
};
