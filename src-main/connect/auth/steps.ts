import { clip, messageOf } from '@shared/format';
import type { AuthorizationStep } from '@shared/authorization-steps';
import type { OAuthEntry } from '@shared/records';
import type { ServerConfig } from '@shared/server-config';
import { Network } from '../transports/network/network';
import { ConnectionError, type Wire } from '../transports/transport';
import { cancelled, AuthorizationError, unlessCancelled } from './authorization-error';
import { StepHttp } from './step-http';

const LONGEST_MESSAGE = 600;

export interface StepResult<T> extends Pick<OAuthEntry, 'message' | 'token'> {
  value: T;
  /** It went on, but not as the specification has it. */
  warning?: boolean;
  details?: Record<string, string | undefined>;
}

export interface StepContext {
  server: ServerConfig;
  wire: Pick<Wire, 'record'>;
  signal: AbortSignal;
  /** May take as long as it likes: this is where authorization pauses. */
  beforeStep?(step: AuthorizationStep): Promise<void>;
}

/** Runs the steps of an authorization and records how each ended. */
export class Steps {
  private readonly network: Network;

  private constructor(private readonly context: StepContext) {
    this.network = new Network(context.server);
  }

  static async during<T>(context: StepContext, work: (steps: Steps) => Promise<T>): Promise<T> {
    const steps = new Steps(context);
    try {
      return await work(steps);
    } finally {
      await steps.network.close();
    }
  }

  /** Rejects with a `AuthorizationError`. */
  async run<T>(step: AuthorizationStep, work: (http: StepHttp) => Promise<StepResult<T>>): Promise<T> {
    const { wire, signal, beforeStep } = this.context;
    const http = new StepHttp(step, this.network, wire, signal);
    const shown = (text: string): string => clip(http.masked(text), LONGEST_MESSAGE);
    const record = (entry: Omit<OAuthEntry, 'type' | 'step'>): void => {
      const requests = http.requests.length > 0 ? http.requests : undefined;
      wire.record({ type: 'oauth', step, ...entry, requests });
    };
    try {
      if (beforeStep) await unlessCancelled(beforeStep(step), signal);
      if (signal.aborted) throw cancelled();
      const { value, warning, message, details = {}, token } = await work(http);
      const known = Object.entries(details).filter((pair): pair is [string, string] => Boolean(pair[1]));
      record({
        outcome: warning ? 'warning' : 'ok',
        message: shown(message),
        details: known.length > 0 ? Object.fromEntries(known) : undefined,
        token,
      });
      return value;
    } catch (error) {
      const { expected, code, refused } =
        error instanceof AuthorizationError ? error : ({} as Partial<AuthorizationError>);
      const { evidence = [], advice, fix } = error instanceof ConnectionError ? error.failure : {};
      const message = shown(messageOf(error));
      record({ outcome: 'failed', message, expected });
      const lines = [...evidence.slice(expected ? 1 : 0), ...http.attempts].map(shown);
      throw new AuthorizationError(message, { expected, code, refused, evidence: lines, advice, fix });
    }
  }
}
