import { resolve } from 'node:path';
import { type ExactObject, parseExact } from '@shared/json/exact';
import type { JsonObject } from '@shared/json/values';
import type { ListKind } from '@shared/lists';
import type { ServerConfig } from '@shared/server-config';
import type { Call } from '../connect/client/call';
import { callParams } from '../connect/client/call-params';
import type { Conversation } from '../connect/client/conversation';
import { exchangeRaw } from '../connect/client/raw-exchange';
import { ConnectionError } from '../connect/transports/transport';
import { withHome } from '../platform/home';
import { flowAt, flowOf } from '../recording/flows/flows';
import { isInLibrary } from '../recording/store/holds';
import { applyRetention } from '../recording/store/retention';
import { parseJson, stringifyJson } from './bigint-json';
import { ConnectError } from './connect-error';
import { publicFindings } from './findings';
import { PublicFlow, readTexts } from './flow';
import { listenersOf } from './handlers';
import type * as Public from './public';
import { RecordedConnection } from './wiring';

export const connect: typeof Public.connect = (server, options = {}) => PublicClient.connect(server, options);

class PublicClient implements Public.Client {
  protocolVersion = '';
  serverInfo: Public.Json;
  capabilities: Public.Json;
  instructions: string | undefined;
  readonly #connection: RecordedConnection;
  readonly #home?: string;
  /** They still have to read the recording. */
  readonly #running = new Set<Promise<unknown>>();
  /** What handlers threw, by the `seq` of the call or, outside any, of the input request. */
  readonly #handlerErrors = new Map<number, unknown>();
  #listingTools?: Promise<unknown>;
  #disconnecting?: Promise<void>;
  #closing?: Promise<void>;

  static async connect(server: Public.Server, options: Public.ConnectOptions): Promise<PublicClient> {
    options.signal?.throwIfAborted();
    const home = options.home && resolve(options.home);
    return withHome(home, async () => {
      // Loading zod sets globals, which an import of this package must not.
      const { serverConfigOf } = await import('./server');
      const client = new PublicClient(serverConfigOf(server, options), options, home);
      await client.#open(options.signal);
      return client;
    });
  }

  private constructor(server: ServerConfig, options: Public.ConnectOptions, home?: string) {
    this.#home = home;
    this.#connection = new RecordedConnection(server, {
      record: options.record && resolve(options.record),
      ...listenersOf(options, (error, seq) => this.#handlerFailed(error, seq)),
    });
  }

  /** A recording that replaces an earlier one has another name until the server's first result. */
  get recordingPath(): string {
    return this.#connection.recording.path;
  }

  listTools(options?: Public.CallOptions): Promise<Public.Json[]> {
    return this.#list('tools', options);
  }

  listResources(options?: Public.CallOptions): Promise<Public.Json[]> {
    return this.#list('resources', options);
  }

  listResourceTemplates(options?: Public.CallOptions): Promise<Public.Json[]> {
    return this.#list('templates', options);
  }

  listPrompts(options?: Public.CallOptions): Promise<Public.Json[]> {
    return this.#list('prompts', options);
  }

  callTool(name: string, args: object = {}, { signal }: Public.CallOptions = {}): Promise<Public.Flow> {
    return this.#run(signal, async (conversation) => {
      // The list gives mirrored headers, task support and the output schema. Without it, the tool is still called.
      if (!conversation.knowsTools)
        await unlessAborted((this.#listingTools ??= conversation.list('tools').catch(() => {})), signal);
      const params = callParams(conversation, { method: 'tools/call', name, args: stringifyJson(args) });
      return this.#follow(conversation.call('tools/call', params, signal));
    });
  }

  readResource(uri: string, options?: Public.CallOptions): Promise<Public.Flow> {
    return this.request('resources/read', { uri }, options);
  }

  getPrompt(name: string, args?: object, options?: Public.CallOptions): Promise<Public.Flow> {
    return this.request('prompts/get', { name, arguments: args }, options);
  }

  request(method: string, params: object = {}, { signal }: Public.CallOptions = {}): Promise<Public.Flow> {
    return this.#run(signal, (conversation) =>
      this.#follow(conversation.call(method, exactParams(params), signal)),
    );
  }

  send(frame: string | Uint8Array, { signal }: Public.CallOptions = {}): ReturnType<Public.Client['send']> {
    return this.#run(signal, async (conversation) => {
      const { call, response } = await exchangeRaw(conversation, Buffer.from(frame), { signal });
      return { response, flow: call && (await this.#flowOf(call)) };
    });
  }

  async findings(): Promise<Public.Finding[]> {
    const { findings } = this.#connection;
    await (this.#closing?.catch(() => {}) ?? findings.settled());
    return publicFindings(findings);
  }

  close(): Promise<void> {
    return (this.#closing ??= withHome(this.#home, async () => {
      await (this.#disconnecting = this.#connection.close());
      await Promise.allSettled(this.#running);
      await this.#connection.finish();
      // A library that cannot be trimmed is no reason to fail someone's test.
      if (isInLibrary(this.recordingPath))
        await applyRetention(undefined, [this.recordingPath]).catch(() => {});
      for (const error of this.#handlerErrors.values()) throw error;
    }));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #open(signal?: AbortSignal): Promise<void> {
    const connection = this.#connection;
    try {
      const { peer, sender } = await unlessAborted(connection.open(), signal);
      this.protocolVersion = sender.protocolVersion ?? '';
      this.serverInfo = peer?.serverInfo;
      this.capabilities = peer?.capabilities ?? {};
      this.instructions = peer?.instructions;
    } catch (error) {
      await connection.close();
      const thrown =
        error instanceof ConnectionError
          ? new ConnectError(error.failure, connection.recording, { whileConnecting: true })
          : error;
      await this.close();
      throw thrown;
    }
  }

  #run<Result>(
    signal: AbortSignal | undefined,
    job: (conversation: Conversation) => Promise<Result>,
  ): Promise<Result> {
    const running = withHome(this.#home, async () => {
      try {
        const conversation = await unlessAborted(this.#connection.ready(), signal);
        return await job(conversation);
      } catch (error) {
        signal?.throwIfAborted();
        throw error instanceof ConnectionError
          ? new ConnectError(error.failure, this.#connection.recording)
          : error;
      } finally {
        this.#running.delete(running);
      }
    });
    this.#running.add(running);
    return running;
  }

  #list(kind: ListKind, { signal }: Public.CallOptions = {}): Promise<Public.Json[]> {
    return this.#run(signal, async (conversation) => {
      const { items, problem } = await conversation.list(kind, signal).catch((error: unknown) => {
        // A timeout or a cancellation leaves the connection as it was.
        throw this.#connection.status === 'ready' ? new Error((error as Error).message) : error;
      });
      if (problem) throw new Error(problem);
      return items.map(({ text }) => parseJson(text));
    });
  }

  async #follow(call: Call): Promise<Public.Flow> {
    await call.outcome.catch((error: unknown) => {
      if (!(error instanceof ConnectionError)) throw error;
    });
    if (!this.#handlerErrors.has(call.seq)) return this.#flowOf(call);
    const error = this.#handlerErrors.get(call.seq);
    this.#handlerErrors.delete(call.seq);
    throw error;
  }

  /** Its texts are read at once, so that it outlives the recording. */
  async #flowOf({ seq }: Call): Promise<Public.Flow> {
    // A call that `close()` cut off ends with the record that says so.
    await this.#disconnecting;
    const { recording, failure } = this.#connection;
    const flow = recording.writer.failure ? undefined : flowAt(recording, seq);
    if (!flow)
      throw new ConnectionError(
        failure ?? {
          stage: 'recording',
          message: recording.writer.failure ?? 'The request is too large to record.',
        },
      );
    const texts = readTexts(flow);
    return new PublicFlow(flow, () => texts);
  }

  #handlerFailed(error: unknown, seq: number): void {
    const { recording, conversation } = this.#connection;
    const call = conversation?.calls.get(flowOf(recording, seq)?.seq ?? 0);
    this.#handlerErrors.set(call?.seq ?? seq, error);
    call?.cancel();
  }
}

/** Its own members and those of `_meta` stay open to what the client adds. */
function exactParams(params: object): JsonObject {
  const members = parseExact(stringifyJson(params));
  if (!(members instanceof Map))
    throw new TypeError('A request’s params are an object. send() takes any frame.');
  const meta = members.get('_meta') as ExactObject | undefined;
  return { ...Object.fromEntries(members), _meta: meta && Object.fromEntries(meta) };
}

async function unlessAborted<Result>(work: Promise<Result>, signal?: AbortSignal): Promise<Result> {
  const done = new AbortController();
  const aborted = new Promise<never>((_, reject) => {
    if (signal?.aborted) reject(signal.reason);
    signal?.addEventListener('abort', () => reject(signal.reason), { signal: done.signal });
  });
  try {
    return await Promise.race([aborted, work]);
  } finally {
    done.abort();
  }
}
