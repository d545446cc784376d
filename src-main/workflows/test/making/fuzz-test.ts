import { clip } from '@shared/format';
import { parseExact } from '@shared/json/exact';
import { maskServer } from '@shared/masking';
import type { ServerConfig } from '@shared/server-config';
import { escapeVariables } from '../variables';
import { asWritten } from './expectations';
import type { MadeTest } from './make-test';
import { SecretNames } from './secret-names';
import { mapping } from './volatile';

export interface FuzzFailure {
  tool: string;
  kind: string;
  /** The JSON text of an object. */
  arguments: string;
  message?: string;
  seed?: number;
}

const NAMES: Record<string, string> = {
  crash: 'does not crash',
  timeout: 'responds in time',
  'internal-error': 'has no internal error',
  'output-mismatch': 'keeps to its output schema',
};

/** It fails while the fault is there, and passes once the tool gives a result or refuses the arguments. */
export function fuzzTest(server: ServerConfig, failure: FuzzFailure): MadeTest {
  const { tool, kind, message, seed } = failure;
  const step = mapping({
    call: escapeVariables(tool),
    args: asWritten(parseExact(failure.arguments)),
    error: 'allowed',
  });
  return {
    name: `${tool} ${NAMES[kind] ?? 'breaks no rule'} with ${clip(failure.arguments, 60)}`,
    steps: [step],
    seqs: [],
    notes: [
      `Found by wirelens fuzz${seed === undefined ? '' : ` --seed ${seed}`}${message ? `: ${clip(message, 200)}` : '.'}`,
    ],
    server: { ...maskServer(server), timeoutSeconds: server.timeoutSeconds },
    secrets: new SecretNames(),
  };
}
