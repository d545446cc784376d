// A fuzz run: which tools are called, one after the other, on one recorded connection.
import { randomInt } from 'node:crypto';
import { FUZZ_DEFAULTS, type FuzzProgress, type FuzzReport, MAX_FUZZ_SEED } from '@shared/fuzz';
import { textAt } from '@shared/json/text';
import { asString, dig } from '@shared/json/values';
import { DEFAULT_CONNECT_SECONDS } from '@shared/limits';
import type { ServerConfig } from '@shared/server-config';
import { quote } from '../../analysis/rules/rule';
import { RecordedConnection, type RecordedConnectionOptions } from '../../api/wiring';
import type { ListedItem } from '../../recording/flows/listing';
import { whyUnsafe } from './safety';
import { Halt, Target } from './target';
import { ToolRun, type ToolSettings } from './tool-run';

export interface FuzzOptions extends Partial<ToolSettings> {
  /** These alone are called. By default, every read-only tool. */
  tools?: string[];
  /** Those of `tools` that are called whatever their annotations. By default, all of them. */
  mayWrite?: string[];
  connection?: Pick<RecordedConnectionOptions, 'record' | 'replaceOnClose' | 'onNotice' | 'loginGuide'>;
  onProgress?(progress: FuzzProgress): void;
}

/** The run cannot start: a named tool is not there, or the tools cannot be listed. */
export class FuzzError extends Error {}

export class Fuzzer {
  readonly connection: RecordedConnection;
  /** It grows as the run goes on. */
  readonly report: FuzzReport;
  /** Set if the run ended early: it was stopped, or the server took no more calls. */
  halted?: Halt;
  private readonly stopping = new AbortController();

  /** The caller closes the connection. Every input request is declined. */
  constructor(
    private readonly server: ServerConfig,
    private readonly options: FuzzOptions = {},
  ) {
    const timeoutSeconds = server.timeoutSeconds ?? FUZZ_DEFAULTS.timeoutSeconds;
    // A short timeout is meant for the calls, and a restart may take longer.
    const connectTimeoutSeconds =
      server.connectTimeoutSeconds ?? Math.max(timeoutSeconds, DEFAULT_CONNECT_SECONDS);
    this.connection = new RecordedConnection(
      { ...server, timeoutSeconds, connectTimeoutSeconds },
      { ...options.connection, source: 'fuzz' },
    );
    const seed = options.seed ?? randomInt(MAX_FUZZ_SEED);
    const recording = this.connection.recording.path;
    this.report = { seed, recording, tools: [], skipped: [], failures: [], notes: [] };
  }

  /** Throws a `ConnectionError` or a `FuzzError`, and only before the first call. */
  async run(): Promise<FuzzReport> {
    const { connection, report, options } = this;
    const { signal } = this.stopping;
    const { items, problem } = await (await connection.open()).list('tools', signal);
    if (problem) throw new FuzzError(`The tools cannot be listed. ${problem}`);
    const chosen = this.choose(items);
    const target = new Target(connection, signal, this.server.timeoutSeconds === undefined);
    const settings = { ...options, seed: report.seed };
    for (const [index, tool] of chosen.entries()) {
      if (this.halted) {
        report.skipped.push({ tool: tool.name, reason: this.halted.message });
        continue;
      }
      const progress = (): void =>
        options.onProgress?.({
          tool: run.summary,
          position: index + 1,
          total: chosen.length,
          shrinking: run.shrinking,
        });
      const run = new ToolRun(tool, target, settings, report, progress);
      report.tools.push(run.summary);
      progress();
      this.halted = await run.run().then(
        () => undefined,
        (error: unknown) => (error instanceof Halt ? error : Promise.reject(error)),
      );
    }
    return report;
  }

  /** Cancels the call under way. `run()` then gives what was found so far. */
  stop(): void {
    this.stopping.abort();
    if (this.connection.status === 'connecting') void this.connection.close();
  }

  private choose(items: ListedItem[]): { name: string; schema: string }[] {
    const { tools: named = [], mayWrite = named } = this.options;
    const schemas = new Map<string, string>();
    const reasons = new Map<string, string>();
    for (const { value, text } of items) {
      const name = asString(dig(value, 'name'));
      if (name === undefined) continue;
      schemas.set(name, textAt(text, ['inputSchema']) ?? 'true');
      // Of two tools with one name, either may get the call.
      const reason = mayWrite.includes(name) ? undefined : whyUnsafe(value);
      if (named.length > 0 && !named.includes(name)) reasons.set(name, 'It was not chosen.');
      else if (reason) reasons.set(name, reason);
    }
    const missing = named.find((name) => !schemas.has(name));
    if (missing !== undefined) throw new FuzzError(`The server lists no tool named ${quote(missing)}.`);
    this.report.skipped = [...reasons].map(([tool, reason]) => ({ tool, reason }));
    return [...schemas].filter(([name]) => !reasons.has(name)).map(([name, schema]) => ({ name, schema }));
  }
}
