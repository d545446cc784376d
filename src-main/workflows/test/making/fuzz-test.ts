import { resolve } from 'node:path';
import { clip } from '@shared/format';
import type { FuzzFailure } from '@shared/fuzz';
import { parseExact } from '@shared/json/exact';
import { maskServer } from '@shared/masking';
import type { ServerConfig } from '@shared/server-config';
import { escapeVariables } from '../variables';
import { asWritten } from './expectations';
import type { MadeTest } from './make-test';
import { SecretNames } from './secret-names';
import { mapping } from './volatile';

const NAMES: Record<string, string> = {
  crash: 'does not crash',
  timeout: 'responds in time',
  'internal-error': 'has no internal error',
  'output-mismatch': 'keeps to its output schema',
};

/** It fails while the fault is there, and passes once the tool gives a result or refuses the arguments. */
export function fuzzTest(server: ServerConfig, failure: FuzzFailure & { seed: number }): MadeTest {
  const { tool, kind, message, seed, repeats } = failure;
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
      `Found by wirelens fuzz --seed ${seed}: ${clip(message, 200)}`,
      ...(repeats === false
        ? ['This call did not fail a second time, so it may need the calls before it.']
        : []),
    ],
    server: {
      ...maskServer(server),
      cwd: server.command && resolve(server.cwd ?? '.'),
      timeoutSeconds: server.timeoutSeconds,
    },
    secrets: new SecretNames(),
  };
}
