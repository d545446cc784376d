// A test from recorded calls.
import { clip } from '@shared/format';
import type { ExactObject } from '@shared/json/exact';
import type { JsonPath } from '@shared/json/text';
import type { RecordedServer } from '@shared/records';
import { callResponse } from '../../../analysis/diff/responses';
import type { Flow } from '../../../recording/flows/flow';
import { flowOf } from '../../../recording/flows/flows';
import type { Recording } from '../../../recording/store/recording';
import { ExportError } from '../../export/export-error';
import { knownSecrets } from '../../export/known-secrets';
import { type RedactionRules, secretsIn } from '../../export/redaction';
import { sourceOf } from '../../export/source';
import { Expectations, type MadeAssertion } from './expectations';
import { KnownValues } from './known-values';
import { recordedCalls } from './recorded-calls';
import { treeOf } from './response-values';
import { SecretNames } from './secret-names';
import { StepMaker } from './step-maker';

export interface MadeTest {
  name: string;
  steps: ExactObject[];
  /** The request that each step was made from. */
  seqs: number[];
  /** What to look at before it is trusted. They are written above it as comments. */
  notes: string[];
  server: RecordedServer & { timeoutSeconds?: number };
  /** The variables that its steps take from the environment. */
  secrets: SecretNames;
}

/** What is secret is found as for a redacted copy. */
export interface MakeOptions extends Partial<RedactionRules> {
  /** Any frame of each call. By default every call but the lists and other housekeeping. */
  seqs?: number[];
  name?: string;
  /** Values to assert in any case. A path starts at the top of the response: `['result', …]`. */
  picks?: { seq: number; path: JsonPath }[];
}

async function knownIn(
  recording: Recording,
  { known, patterns = [], keep = [] }: Partial<RedactionRules>,
): Promise<KnownValues> {
  const rules = { patterns, keep, known: known ?? (await knownSecrets(recording.header.server)) };
  return new KnownValues(await secretsIn(sourceOf(recording), rules));
}

/** Throws an `ExportError` where there is no call. */
export async function makeTest(recording: Recording, options: MakeOptions = {}): Promise<MadeTest> {
  const { seqs, picks = [] } = options;
  const calls = recordedCalls(recording, seqs && [...seqs, ...picks.map(({ seq }) => seq)]);
  if (calls.length === 0) throw new ExportError('There is no finished call to make a test of.');
  const secrets = new SecretNames();
  const maker = new StepMaker(calls, await knownIn(recording, options), secrets);
  const steps = calls.map((call) => {
    const own = picks.filter(({ seq }) => flowOf(recording, seq, Infinity)?.seq === call.flow.seq);
    return maker.make(
      call,
      own.map(({ path }) => path),
    );
  });
  const titles = [
    ...new Set(calls.map(({ method, name }) => (/^(tools|prompts)\//.test(method) && name) || method)),
  ];
  return {
    name: options.name || recording.annotations.name || clip(titles.join(', '), 80),
    steps,
    seqs: calls.map(({ seq }) => seq),
    notes: [...maker.notes],
    server: recording.header.server,
    secrets,
  };
}

/** For one value of a response, in a test that exists. Throws an Error that says why there can be none. */
export async function assertionFor(
  flow: Flow,
  path: JsonPath,
  rules: Partial<RedactionRules> = {},
): Promise<MadeAssertion> {
  const response = treeOf(callResponse(flow.response, flow.inputRequests, false));
  return new Expectations(await knownIn(flow.recording, rules)).at(response, path);
}
