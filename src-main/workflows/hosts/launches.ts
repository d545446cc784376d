// How each real host is pointed at the stand-in model and the mock, with nothing of the user's.
import { join } from 'node:path';
import { stringify as toToml } from 'smol-toml';
import { codexNamespace, codexServerName } from '../../analysis/hosts/profiles/codex-names';
import { ANTHROPIC_MESSAGES, GEMINI_CONTENT, type ModelApi, openAiResponses } from './model-apis';

export interface Setting {
  home: string;
  serverName: string;
  modelOrigin: string;
  mockUrl: string;
}

export interface Launch {
  /** The command's usual name. */
  program: string;
  api(serverName: string): ModelApi;
  /** What the names of the server's tools start with, and those of the host's own do not. */
  prefix(serverName: string): string;
  /** Finds a server's instructions in a text of the request, as its first group. */
  instructions: RegExp;
  /** What it prints where it cannot read the list of tools, and ends without a request. */
  listFailure?: RegExp;
  /** `files` go by their path in the home. */
  plan(setting: Setting): { args: string[]; env: Record<string, string>; files: Record<string, string> };
}

const KEY = 'wirelens-dummy-key';
const PROMPT = 'hi';
const plain = (name: string): string => name.replaceAll(/[^\w-]/g, '_');

export const LAUNCHES = {
  'claude-code': {
    program: 'claude',
    api: () => ANTHROPIC_MESSAGES,
    prefix: () => 'mcp__',
    instructions:
      /# MCP Server Instructions\n.*?\n## [^\n]*\n(.*?)(?:\n\n# Unavailable MCP|\n\nThe following skills|\n<\/system-reminder>|$)/s,
    plan: ({ home, serverName, modelOrigin, mockUrl }) => ({
      args: [
        '-p',
        PROMPT,
        '--strict-mcp-config',
        '--mcp-config',
        join(home, 'mcp.json'),
        '--allowedTools',
        `mcp__${plain(serverName)}`,
      ],
      env: {
        CLAUDE_CONFIG_DIR: join(home, '.claude'),
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        ANTHROPIC_BASE_URL: modelOrigin,
        ANTHROPIC_API_KEY: KEY,
        ENABLE_TOOL_SEARCH: 'false',
      },
      files: { 'mcp.json': JSON.stringify({ mcpServers: { [serverName]: { type: 'http', url: mockUrl } } }) },
    }),
  },
  codex: {
    program: 'codex',
    api: (serverName) => openAiResponses(codexNamespace(serverName)),
    prefix: () => 'mcp__',
    instructions: /^(?!Tools in the \S+ namespace\.$)(.+)$/s,
    listFailure: /required MCP servers failed to initialize/,
    plan: ({ home, serverName, modelOrigin, mockUrl }) => ({
      args: ['exec', '--skip-git-repo-check', PROMPT],
      env: { CODEX_HOME: join(home, '.codex'), STAND_IN_KEY: KEY },
      files: {
        '.codex/config.toml': toToml({
          model: 'gpt-5.5',
          model_provider: 'stand_in',
          cli_auth_credentials_store: 'file',
          mcp_oauth_credentials_store: 'file',
          check_for_update_on_startup: false,
          analytics: { enabled: false },
          model_providers: {
            stand_in: {
              name: 'Stand-in',
              base_url: `${modelOrigin}/v1`,
              wire_api: 'responses',
              env_key: 'STAND_IN_KEY',
            },
          },
          // A deferred tool would be sent only once the model has searched for it.
          mcp_servers: {
            [codexServerName(serverName)]: {
              url: mockUrl,
              required: true,
              default_tools_approval_mode: 'approve',
              omit_tools_from: ['deferred'],
            },
          },
        }),
      },
    }),
  },
  'gemini-cli': {
    program: 'gemini',
    api: () => GEMINI_CONTENT,
    prefix: () => 'mcp_',
    instructions: /---\[start of server instructions]---\n(.*)\n---\[end of server instructions]---/s,
    plan: ({ home, serverName, modelOrigin, mockUrl }) => ({
      args: ['-m', 'gemini-2.5-flash', '-p', PROMPT],
      env: {
        GEMINI_CLI_HOME: home,
        GEMINI_CLI_TRUST_WORKSPACE: 'true',
        GEMINI_FORCE_FILE_STORAGE: 'true',
        GOOGLE_GEMINI_BASE_URL: modelOrigin,
        GEMINI_API_KEY: KEY,
      },
      files: {
        '.gemini/settings.json': JSON.stringify({
          general: { enableAutoUpdate: false },
          privacy: { usageStatisticsEnabled: false },
          model: { disableLoopDetection: true },
          security: { auth: { selectedType: 'gemini-api-key' } },
          // Trusting the server would not do: that misses a name with a space, and its tools are left out.
          tools: { allowed: ['mcp_*'] },
          mcpServers: { [serverName]: { httpUrl: mockUrl } },
        }),
      },
    }),
  },
  opencode: {
    program: 'opencode',
    api: () => ANTHROPIC_MESSAGES,
    prefix: (serverName) => `${plain(serverName)}_`,
    instructions:
      /<mcp_instructions>\n {2}<server name="[^\n]*">\n(.*)\n {2}<\/server>\n<\/mcp_instructions>/s,
    plan: ({ serverName, modelOrigin, mockUrl }) => ({
      args: ['run', '--title', PROMPT, '-m', 'stand-in/stand-in', PROMPT],
      env: {
        OPENCODE_DISABLE_MODELS_FETCH: '1',
        OPENCODE_DISABLE_AUTOUPDATE: '1',
        OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      },
      files: {
        '.config/opencode/opencode.json': JSON.stringify({
          provider: {
            'stand-in': {
              npm: '@ai-sdk/anthropic',
              options: { baseURL: `${modelOrigin}/v1`, apiKey: KEY },
              models: { 'stand-in': { modalities: { input: ['text', 'image', 'pdf'], output: ['text'] } } },
            },
          },
          permission: { '*': 'ask', [`${plain(serverName)}_*`]: 'allow' },
          mcp: { [serverName]: { type: 'remote', url: mockUrl, oauth: false } },
        }),
      },
    }),
  },
} satisfies Record<string, Launch>;

export type LiveHostId = keyof typeof LAUNCHES;
