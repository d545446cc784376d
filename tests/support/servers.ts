import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import type { ServerConfig } from '../../src-shared/server-config';
import { fixturePath, ROOT } from './paths';

export { fixturePath };

export type Era = 'modern' | 'legacy' | 'both';
type Overrides = Partial<ServerConfig>;

export interface RunningServer {
  url: string;
  config: ServerConfig;
  stop(): Promise<void>;
}

const EVERYTHING = join(ROOT, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js');
/** Written by scripts/build-test-servers.js before the tests run. */
const SDK = fixturePath('built/sdk-server.js');
const TASKS = fixturePath('built/tasks-server.js');
const running = new Set<RunningServer['stop']>();

/** Node with these arguments, as a stdio server. */
export function nodeServer(name: string, args: string[], overrides: Overrides = {}): ServerConfig {
  return { name, command: process.execPath, args, ...overrides };
}

export const everythingStdio = (overrides?: Overrides) =>
  nodeServer('everything', [EVERYTHING, 'stdio'], overrides);

export const sdkStdio = (era: Era = 'both', overrides?: Overrides) =>
  nodeServer('sdk', [SDK, '--era', era], overrides);

export const rawStdio = (overrides?: Overrides) =>
  nodeServer('raw', [fixturePath('raw-server.js')], overrides);

export const unrulyStdio = (era: 'modern' | 'legacy') =>
  nodeServer('unruly', [fixturePath('unruly-server.js'), era]);

/** Tasks as 2025-11-25 has them. The SDK fixture has the 2026-07-28 extension. */
export const legacyTasksStdio = (overrides?: Overrides) => nodeServer('tasks', [TASKS], overrides);

/** The CLI's way to name a server. It goes last on the line. */
export function serverArgs(config: ServerConfig): string[] {
  return config.command ? ['--', config.command, ...(config.args ?? [])] : ['--url', config.url ?? ''];
}

/** Runs Node with these arguments, and waits for the first line of stdout that is a URL. */
export async function startServer(name: string, args: string[], path = ''): Promise<RunningServer> {
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'pipe'] });
  const closed = once(child, 'close');
  const stop = async () => {
    running.delete(stop);
    child.kill('SIGKILL');
    await closed;
  };
  running.add(stop);

  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text));
  const url = await new Promise<string>((resolve, reject) => {
    createInterface(child.stdout).on('line', (line) => /^\w+:\/\//.test(line) && resolve(line + path));
    closed.then(() => reject(new Error(`${name} ended before it printed a URL:\n${stderr}`)), reject);
  });
  return { url, config: { name, url }, stop };
}

/** The official server-everything, over Streamable HTTP or the old HTTP+SSE. */
export function startEverything(transport: 'http' | 'sse' = 'http'): Promise<RunningServer> {
  const preload = pathToFileURL(fixturePath('loopback-preload.js')).href;
  const [mode, path] = transport === 'http' ? ['streamableHttp', '/mcp'] : ['sse', '/sse'];
  return startServer('everything', ['--import', preload, EVERYTHING, mode], path);
}

/** The SDK fixture over Streamable HTTP. Its legacy era has sessions. */
export function startSdkHttp(era: Era = 'both'): Promise<RunningServer> {
  return startServer('sdk', [SDK, '--era', era, '--http']);
}

/** Ends whatever a test left running. Both test runners call it. */
export async function stopServers(): Promise<void> {
  await Promise.all([...running].map((stop) => stop()));
}
