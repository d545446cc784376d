// A model that thinks nothing. It keeps what a host sends, and calls the recorded calls again, one in a turn.
import type { SeenTool } from '@shared/host-report';
import { tryParse } from '@shared/json/values';
import type { RecordedResult } from '../../analysis/hosts/input';
import { respondJson, type Visit } from '../../proxy/listen/listener';
import type { InputMock } from './input-mock';
import type { Launch } from './launches';
import { eventStream, type ModelApi, type ToolCall } from './model-apis';

export interface Capture {
  tools: SeenTool[];
  instructions: string | null;
  /** By the request's `seq`. A call that the host did not pass on to the mock is left out. */
  results: Map<number, string>;
}

/** A recorded call, under the name that the host gave its tool. */
export interface PlannedCall {
  name: string;
  result: RecordedResult;
}

export class StandIn {
  /** Undefined until the host's first turn. */
  capture?: Capture;
  /** Resolves when nothing is left to ask. */
  readonly finished: Promise<void>;
  private finish!: () => void;
  private readonly api: ModelApi;
  private calls: PlannedCall[] = [];

  constructor(
    private readonly launch: Launch,
    private readonly serverName: string,
    private readonly mock: InputMock,
    private readonly plan: (tools: SeenTool[]) => PlannedCall[],
  ) {
    this.api = launch.api(serverName);
    this.finished = new Promise((resolve) => (this.finish = resolve));
  }

  get isFinished(): boolean {
    return this.capture !== undefined && this.calls.length === 0;
  }

  handle({ request: { url = '' }, body, response }: Visit): void {
    if (!this.api.turn.test(url)) return respondJson(response, 404, Buffer.from('{}'));
    const events = this.api.events(this.nextCall(body.toString()));
    response.writeHead(200, { 'Content-Type': 'text/event-stream' }).end(eventStream(events));
  }

  private nextCall(body: string): ToolCall | undefined {
    const request = tryParse(body);
    const [asked] = this.calls;
    const output = asked && this.api.output(request, idOf(asked));
    if (asked && output !== undefined) {
      if (!this.mock.result) this.capture?.results.set(asked.result.seq, output);
      this.calls.shift();
    } else if (this.capture || request === undefined || !this.captureFirstTurn(body, request))
      return undefined;

    const [next] = this.calls;
    this.mock.result = next?.result;
    if (!next) this.finish();
    return next && { id: idOf(next), name: next.name, arguments: next.result.arguments ?? '{}' };
  }

  /** False for a request on the side, as for a title, which has no tools at all. */
  private captureFirstTurn(body: string, request: unknown): boolean {
    const all = this.api.tools(body);
    if (all.length === 0) return false;
    const tools = all.filter(({ name }) => name.startsWith(this.launch.prefix(this.serverName)));
    const found = this.api.texts(request).flatMap((text) => this.launch.instructions.exec(text)?.[1] ?? []);
    this.capture = { tools, instructions: found[0] ?? null, results: new Map() };
    this.calls = this.plan(tools);
    return true;
  }
}

const idOf = ({ result }: PlannedCall): string => `call_${result.seq}_wirelens`;
