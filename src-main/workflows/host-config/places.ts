// Where each host keeps its servers.
import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import type { HostId } from '@shared/hosts';

export interface Place {
  host: HostId;
  file: string;
}

export interface Machine {
  platform: NodeJS.Platform;
  home: string;
  env: NodeJS.ProcessEnv;
}

const OPENCODE_FILES = ['opencode.json', 'opencode.jsonc'];

const PROJECT_FILES: [HostId, string][] = [
  ['claude-code', '.mcp.json'],
  ['vscode', '.vscode/mcp.json'],
  ['vscode', '.vscode/settings.json'],
  ['cursor', '.cursor/mcp.json'],
  ['windsurf', '.devin/mcp_config.json'],
  ['windsurf', '.devin/mcp_config.local.json'],
  ['codex', '.codex/config.toml'],
  ['gemini-cli', '.gemini/settings.json'],
  ...OPENCODE_FILES.flatMap((name): [HostId, string][] => [
    ['opencode', `.opencode/${name}`],
    ['opencode', name],
  ]),
  ['zed', '.zed/settings.json'],
];

/** Names that only one host uses, wherever the file lies. */
const FILE_NAMES: [HostId, RegExp][] = [
  ['claude-desktop', /claude_desktop_config\.json$/i],
  ['claude-code', /^\.claude\.json$/i],
  ['windsurf', /mcp_config\.json$/i],
  ['opencode', /^opencode\.jsonc?$/i],
  ['cline', /cline_mcp_settings\.json$/i],
];

const VSCODE_BUILDS = ['Code', 'Code - Insiders', 'VSCodium'];
const CLINE_FILE = 'settings/cline_mcp_settings.json';

const thisMachine = (): Machine => ({ platform: process.platform, home: homedir(), env: process.env });

function foldersIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** The files that hold a user's servers for every project. They need not exist. */
export function userPlaces({ platform, home, env }: Machine = thisMachine()): Place[] {
  const xdg = (platform !== 'darwin' && env.XDG_CONFIG_HOME) || join(home, '.config');
  const roaming = env.APPDATA || join(home, 'AppData/Roaming');
  const isWindows = platform === 'win32';
  const appData =
    platform === 'darwin' ? join(home, 'Library/Application Support') : isWindows ? roaming : xdg;
  // The Microsoft Store's build gets an application data folder of its own.
  const storeData = (
    isWindows ? foldersIn(join(env.LOCALAPPDATA || join(home, 'AppData/Local'), 'Packages')) : []
  )
    .filter((folder) => basename(folder).startsWith('Claude_'))
    .map((folder) => join(folder, 'LocalCache/Roaming'));
  const userFolder = (editor: string): string => join(appData, editor, 'User');
  const files: Record<HostId, string[]> = {
    'claude-desktop': [appData, ...storeData].map((data) => join(data, 'Claude/claude_desktop_config.json')),
    'claude-code': [join(env.CLAUDE_CONFIG_DIR || home, '.claude.json')],
    vscode: VSCODE_BUILDS.map(userFolder)
      .flatMap((user) => [user, ...foldersIn(join(user, 'profiles'))])
      .flatMap((profile) => [join(profile, 'mcp.json'), join(profile, 'settings.json')]),
    cursor: [join(home, '.cursor/mcp.json')],
    windsurf: [
      join(home, '.codeium/windsurf/mcp_config.json'),
      join(isWindows ? roaming : xdg, 'devin/mcp_config.json'),
    ],
    cline: [
      ...[...VSCODE_BUILDS, 'Cursor', 'Windsurf'].map((editor) =>
        join(userFolder(editor), 'globalStorage/saoudrizwan.claude-dev', CLINE_FILE),
      ),
      join(home, '.cline/data', CLINE_FILE),
    ],
    codex: [join(env.CODEX_HOME || join(home, '.codex'), 'config.toml')],
    'gemini-cli': [join(env.GEMINI_CLI_HOME || home, '.gemini/settings.json')],
    opencode: [
      ...[...OPENCODE_FILES, 'config.json'].map((name) =>
        join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode', name),
      ),
      ...(env.OPENCODE_CONFIG ? [env.OPENCODE_CONFIG] : []),
    ],
    goose: [isWindows ? join(roaming, 'Block/goose/config/config.yaml') : join(xdg, 'goose/config.yaml')],
    zed: [isWindows ? join(roaming, 'Zed/settings.json') : join(xdg, 'zed/settings.json')],
    inspector: [env.MCP_CATALOG_PATH || join(home, '.mcp-inspector/mcp.json')],
  };
  return Object.entries(files).flatMap(([host, list]) =>
    list.map((file) => ({ host: host as HostId, file })),
  );
}

export function projectPlaces(folder: string): Place[] {
  return PROJECT_FILES.map(([host, file]) => ({ host, file: join(folder, file) }));
}

/** What a file's path tells: whose it is, and the project that it belongs to. */
export function placeOf(file: string): { host?: HostId; project?: string; isUsers?: boolean } {
  const usual = userPlaces().find((place) => place.file === file);
  if (usual) return { host: usual.host, isUsers: true };
  for (const project of [dirname(dirname(file)), dirname(file)]) {
    const place = projectPlaces(project).find((each) => each.file === file);
    if (place) return { host: place.host, project };
  }
  return { host: FILE_NAMES.find(([, pattern]) => pattern.test(basename(file)))?.[0] };
}
