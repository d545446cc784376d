// Adds to a failed initialization what its transport could not know: what came instead, and an address that works.
import { clip } from '@shared/format';
import { isLoopbackHost } from '@shared/links';
import { maskArguments, maskUrl } from '@shared/masking';
import type { Entry, Failure } from '@shared/records';
import { refusedCapability } from '@shared/refused-capability';
import type { ServerConfig } from '@shared/server-config';
import { isOverHttp, transportKindOf } from '@shared/transport-kind';
import type { LiveRecording } from '../../recording/store/live-recording';
import { textOf } from '../../recording/store/payload';
import type { RecordKind } from '../../recording/store/summaries';
import { listeningUrl } from './listening';
import { missingFile } from './missing-file';
import { failedInitialization, recordsSince } from './steps';
import { tildeAdvice } from './unexpanded-tilde';

/** How long a program that has announced a port gets to respond on stdio before the port is tried. */
const LISTENER_WAIT_MS = 2500;
/** The newest protocol version whose capabilities have no members of their own. */
const FEWER_CAPABILITIES = '2025-06-18';
const LINES_SHOWN = 8;
const WRONG_PATH = new Set([200, 404, 405]);

/** Watches one initialization. */
export class Investigation {
  private listening?: string;
  private responded = false;
  private over = false;
  private timer?: NodeJS.Timeout;
  private readonly stopObserving: () => void;

  /** `failEarly` is called where the cause is certain before any timeout. */
  constructor(
    private readonly server: ServerConfig,
    private readonly recording: LiveRecording,
    failEarly: (failure: Failure) => void,
  ) {
    this.stopObserving = recording.observe(({ record, parsed }) => {
      if (transportKindOf(server) !== 'stdio') return;
      if (record.type === 'frame' && record.from === 'server' && parsed?.messages.length)
        this.responded = true;
      if (this.responded || this.listening || !(this.listening = listeningUrl(record))) return;
      this.timer = setTimeout(async () => {
        const url = this.responded ? undefined : await this.listener();
        if (url && !this.responded && !this.over) failEarly(this.httpServerFailure(url));
      }, LISTENER_WAIT_MS);
    });
  }

  stop(): void {
    this.over = true;
    clearTimeout(this.timer);
    this.stopObserving();
  }

  /** Never rejects. */
  async explain(failure: Failure): Promise<Failure> {
    clearTimeout(this.timer);
    const kind = transportKindOf(this.server);
    if (failure.fix) return failure;
    const capability = refusedCapability([failure.message, ...(failure.evidence ?? [])].join('\n'));
    if (capability) return { ...failure, ...this.capabilityAdvice(capability) };
    const tilde =
      kind === 'stdio' && failure.stage === 'exit' && tildeAdvice(this.server, failure.evidence ?? []);
    if (tilde) return { ...failure, ...tilde };
    if (kind === 'stdio' && failure.stage === 'answer') {
      const url = this.responded ? undefined : await this.listener();
      return url
        ? this.httpServerFailure(url)
        : { ...failure, evidence: failure.evidence ?? this.whatCame() };
    }
    if (kind === 'stdio' && failure.stage === 'exit')
      return failure.evidence?.length
        ? this.withMissingFile(failure, failure.evidence)
        : { ...failure, evidence: this.whatCame() };
    if (!isOverHttp(kind)) return failure;
    return failure.stage === 'tls' ? this.withoutTls(failure) : this.withOtherPath(failure);
  }

  private async find(server: ServerConfig, url: string, itself: boolean): Promise<string | undefined> {
    const { findEndpoint, otherPaths } = await import('./find-endpoint');
    const record = (entry: Entry, arrivedAt?: number): number =>
      this.over ? 0 : this.recording.append(entry, arrivedAt);
    return findEndpoint(server, [...(itself ? [url] : []), ...otherPaths(url)], { record });
  }

  private async listener(): Promise<string | undefined> {
    return this.listening && this.find({ name: this.server.name }, this.listening, true);
  }

  private capabilityAdvice(name: string): Pick<Failure, 'advice' | 'fix'> {
    const cause = `The server refuses client capabilities that it does not know, as the Java SDK does up to 0.17.`;
    const { capabilities, extensions, protocol } = this.server;
    if (name === 'extensions' && !capabilities && !extensions && this.server.apps !== false)
      return {
        advice: `${cause} Update it, or turn MCP Apps off.`,
        fix: { label: 'Turn MCP Apps off', change: { apps: false } },
      };
    if (capabilities || extensions || protocol === FEWER_CAPABILITIES)
      return { advice: `${cause} Update it, or declare capabilities without "${name}".` };
    return {
      advice: `${cause} Update it, or pin ${FEWER_CAPABILITIES}, which has no "${name}".`,
      fix: { label: `Pin ${FEWER_CAPABILITIES}`, change: { protocol: FEWER_CAPABILITIES } },
    };
  }

  private httpServerFailure(url: string): Failure {
    const stdio = {
      command: undefined,
      args: undefined,
      env: undefined,
      cwd: undefined,
      minimalEnv: undefined,
    };
    return {
      stage: 'answer',
      message: `This program serves MCP over HTTP at ${url}, and does not respond on stdio.`,
      evidence: this.whatCame(),
      advice: 'Start it in a terminal and connect to that URL, or give it its option for stdio.',
      fix: { label: `Connect to ${url}`, change: { ...stdio, url } },
    };
  }

  private since(kinds: RecordKind[], most?: number): ReturnType<typeof recordsSince> {
    return recordsSince(this.recording, failedInitialization(this.recording) ?? 0, kinds, most);
  }

  private whatCame(): string[] {
    const lines = this.since(['invalid', 'stderr'], LINES_SHOWN).flatMap((record) =>
      record.type === 'frame' || record.type === 'stderr'
        ? `${record.type === 'frame' ? 'stdout' : 'stderr'}: ${clip(textOf(record), 300)}`
        : [],
    );
    return lines.length > 0 || this.responded ? lines : ['It wrote nothing to stdout or stderr.'];
  }

  private withMissingFile(failure: Failure, stderr: string[]): Failure {
    const [start] = this.since(['processStart'], 1);
    if (start?.type !== 'process-start') return failure;
    const file = missingFile(start, stderr);
    const advice = `There is no ${file} in ${start.cwd}, the folder that the server starts in. Set its working directory, or give the full path.`;
    return file ? { ...failure, advice } : failure;
  }

  /** Credentials in the URL or the headers would travel in the clear, so only loopback gets the button. */
  private withoutTls(failure: Failure): Failure {
    const url = this.server.url?.trim().replace(/^https:/i, 'http:') ?? '';
    const isLocal = isLoopbackHost(URL.parse(url)?.hostname ?? '');
    return isLocal && failure.message.includes('does not speak TLS')
      ? { ...failure, fix: { label: 'Use http://', change: { url } } }
      : failure;
  }

  private async withOtherPath(failure: Failure): Promise<Failure> {
    const { url = '', transport = 'auto' } = this.server;
    if (failure.stage !== 'http' && failure.stage !== 'answer') return failure;
    const exchanges = this.since(['httpResponse', 'sse']);
    // A stream that named its POST address was at the right path.
    if (exchanges.some((record) => record.type === 'sse' && record.event === 'endpoint')) return failure;
    const statuses = exchanges.flatMap((record) => (record.type === 'http-response' ? record.status : []));
    // Streamable HTTP refuses a GET without a session, and HTTP+SSE refuses a POST to its stream.
    const mayBeMispinned = transport === 'sse' || (transport === 'http' && /\/sse\/?$/.test(url));
    const refusedInMcp = failure.stage === 'answer' && this.since(['response'], 1).length > 0;
    if (refusedInMcp || !statuses.some((status) => WRONG_PATH.has(status) || mayBeMispinned)) return failure;
    const found = await this.find(this.server, url.trim(), mayBeMispinned);
    if (!found) return failure;
    const { pathname } = new URL(found);
    const detect = transport === 'auto' ? {} : ({ transport: 'auto' } as const);
    return found === url.trim()
      ? {
          ...failure,
          advice: 'The server responds at this URL, but not by the transport that is pinned.',
          fix: { label: 'Detect the transport', change: detect },
        }
      : {
          ...failure,
          advice: `The server responds at ${maskUrl(found)}.`,
          fix: { label: `Use ${pathname}`, change: { url: found, ...detect } },
        };
  }
}

/** A fix may hold the server's URL or arguments, and with them a secret. */
export function maskFailure(failure: Failure): Failure {
  const { fix } = failure;
  if (!fix) return failure;
  const { url, args } = fix.change;
  const change = {
    ...fix.change,
    ...(url && { url: maskUrl(url) }),
    ...(args && { args: maskArguments(args) }),
  };
  return { ...failure, fix: { ...fix, change } };
}
