// Runs a real host against the stand-in model and a mock, in a home of its own.
import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import spawn from 'cross-spawn';
import type { SeenTool } from '@shared/host-report';
import type { HostInput } from '../../analysis/hosts/input';
import { ProcessGroup } from '../../connect/transports/process/process-group';
import { settlesWithin } from '../../connect/transports/waiting';
import { listen } from '../../proxy/listen/listener';
import { InputMock, UNRECORDED } from './input-mock';
import { type Launch, LAUNCHES, type LiveHostId } from './launches';
import { type Capture, type PlannedCall, StandIn } from './stand-in';

export interface InstalledHost {
  id: LiveHostId;
  label: string;
  /** The program's full path. */
  command: string;
  /** The PATH that it gets, which a script needs to find Node. */
  searchPath: string;
}

export interface HostRun extends Capture {
  /** As the program states it. */
  version: string | null;
}

/** The host did not get as far as a request with the server's tools. */
export class HostRunError extends Error {}

const TIME_LIMIT_SECONDS = 180;
const KEPT_OUTPUT = 2000;

export async function runHost(
  host: InstalledHost,
  input: HostInput,
  plan: (tools: SeenTool[]) => PlannedCall[],
  signal?: AbortSignal,
): Promise<HostRun> {
  const launch: Launch = LAUNCHES[host.id];
  const { serverName } = input;
  const mock = new InputMock(input);
  const standIn = new StandIn(launch, serverName, mock, plan);
  const home = await realpath(await mkdtemp(join(tmpdir(), 'wirelens-host-')));
  const serving = await mock.serve();
  const model = await listen(
    0,
    UNRECORDED,
    (visit) => standIn.handle(visit),
    () => undefined,
  );
  try {
    const { args, env, files } = launch.plan({
      home,
      serverName,
      modelOrigin: model.origin,
      mockUrl: serving.url ?? '',
    });
    // A repository of its own ends a host's search of the folders above for the user's project files.
    for (const [path, text] of Object.entries({ ...files, 'work/.git/HEAD': '', 'tmp/.keep': '' })) {
      await mkdir(dirname(join(home, path)), { recursive: true });
      await writeFile(join(home, path), text);
    }
    const options = {
      cwd: join(home, 'work'),
      env: { ...bareEnvironment(host, home, model.origin), ...env },
      signal,
    };
    const [version, output] = await Promise.all([
      run(host.command, ['--version'], options),
      run(host.command, args, options, standIn.finished),
    ]);
    signal?.throwIfAborted();
    const nothing = { tools: [], instructions: null, results: new Map() };
    const capture =
      standIn.capture ?? (mock.listed && launch.listFailure?.test(output) ? nothing : undefined);
    if (!capture || !mock.listed) {
      const what = capture ? 'did not list the mock’s tools' : 'sent no request to the stand-in model';
      throw new HostRunError(`${host.label} ${what}.${output && ` It printed:\n${output}`}`);
    }
    if (capture !== nothing && !standIn.isFinished)
      throw new HostRunError(
        `${host.label} ended before the last result.${output && ` It printed:\n${output}`}`,
      );
    return { ...capture, version: /\d+\.\d+\.\d+[\w.-]*/.exec(version)?.[0] ?? null };
  } finally {
    await Promise.all([serving.stop(), model.close()]);
    await rm(home, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** The proxy is the stand-in, which refuses to be one. So a host that honours it reaches nothing else. */
function bareEnvironment({ searchPath }: InstalledHost, home: string, proxy: string): NodeJS.ProcessEnv {
  const tmp = join(home, 'tmp');
  const { SystemRoot } = process.env;
  const windows = { SystemRoot, USERPROFILE: home, APPDATA: home, LOCALAPPDATA: home, TEMP: tmp, TMP: tmp };
  return {
    PATH: searchPath,
    HOME: home,
    TMPDIR: tmp,
    HTTP_PROXY: proxy,
    HTTPS_PROXY: proxy,
    NO_PROXY: '127.0.0.1',
    ...(process.platform === 'win32' && windows),
  };
}

interface RunOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

/** Gives the end of what it printed, once it and all that it started are gone. */
async function run(
  command: string,
  args: string[],
  options: RunOptions,
  enough?: Promise<void>,
): Promise<string> {
  const child = spawn(command, args, {
    ...options,
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  const group = new ProcessGroup(child);
  let output = '';
  const keep = (text: string): void => void (output = (output + text).slice(-KEPT_OUTPUT));
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', keep);
  const ended = new Promise<void>((resolve) => {
    child.on('close', resolve).on('error', ({ message }) => resolve(keep(message)));
    void enough?.then(resolve);
  });
  const inTime = await settlesWithin(ended, TIME_LIMIT_SECONDS * 1000);
  await group.kill();
  return `${output.trim()}${inTime ? '' : `\n(stopped after ${TIME_LIMIT_SECONDS} s)`}`;
}
