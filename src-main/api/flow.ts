import { inspect } from 'node:util';
import type { Flow } from '../recording/flows/flow';
import { partOf } from '../recording/store/recording';
import { parseJson } from './bigint-json';
import type * as Public from './public';

/** What a flow has in the file, as exact text. */
export interface FlowTexts {
  params?: string;
  result?: string;
  error?: string;
  reason?: string;
}

export function readTexts(flow: Flow): FlowTexts {
  const { request, response, interruption } = flow;
  return {
    params: partOf(request, 'params'),
    ...(response && { [response.field]: response.text }),
    reason: interruption?.message,
  };
}

/** A flow as it stood when this was made. `read` is called at most once, when a payload is first used. */
export class PublicFlow implements Public.Flow {
  readonly seq: number;
  readonly method: string;
  readonly name: string | undefined;
  readonly outcome: Public.Outcome;
  readonly durationMs: number | undefined;
  readonly #read: (flow: Flow) => FlowTexts;
  readonly #flow: Flow;
  #texts?: FlowTexts;
  #values?: Record<string, unknown>;

  constructor(flow: Flow, read: (flow: Flow) => FlowTexts) {
    this.seq = flow.seq;
    this.method = flow.method;
    this.name = flow.name || undefined;
    this.outcome = flow.outcome;
    // Records are timed to a hundredth of a millisecond.
    this.durationMs = flow.durationMs && Math.round(flow.durationMs * 100) / 100;
    this.#flow = flow;
    this.#read = read;
  }

  get params(): Public.Json {
    return this.#valueOf('params');
  }

  get result(): Public.Json {
    return this.#valueOf('result');
  }

  get error(): Public.Json {
    return this.#valueOf('error');
  }

  get text(): string | undefined {
    return this.#textOf('result') ?? this.#textOf('error');
  }

  get reason(): string | undefined {
    return this.#textOf('reason');
  }

  /** So that logs, snapshots and failed assertions show the payloads. */
  toJSON(): object {
    const { params, result, error, reason } = this;
    return { ...this, params, result, error, reason };
  }

  [inspect.custom](): object {
    return this.toJSON();
  }

  #textOf(part: keyof FlowTexts): string | undefined {
    return (this.#texts ??= this.#read(this.#flow))[part];
  }

  #valueOf(part: keyof FlowTexts): unknown {
    return ((this.#values ??= {})[part] ??= parseJson(this.#textOf(part)));
  }
}
