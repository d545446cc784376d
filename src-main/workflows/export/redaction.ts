// Redacts in two passes: the first learns what is secret, so that the second masks it wherever it appears.
import { createHash, randomBytes } from 'node:crypto';
import { createContext, runInContext } from 'node:vm';
import type { MaskedValue, RedactionChoice, RedactionPreview } from '@shared/api/export';
import { clip, formatCount, plural } from '@shared/format';
import { isObject } from '@shared/json/values';
import { maskUrl } from '@shared/masking';
import type { HeaderList, WireRecord } from '@shared/records';
import { partsOfSecret } from '@shared/secrets/assignments';
import { secrecyOf } from '@shared/secrets/names';
import type { Why } from '@shared/secrets/shapes';
import type { SecretFilter } from '@shared/secrets/text-masker';
import { ExportError } from './export-error';
import { secretsOf } from './known-secrets';
import { pathShorteners, withoutInherited } from './local-details';
import { PayloadMasker } from './payload-masker';
import { PrivateKeyLines } from './private-key-lines';
import { compilePatterns, MOST_VALUES, SecretFinder } from './secret-finder';
import { batchesOf, type Source } from './source';

export interface RedactionRules extends RedactionChoice {
  /** Values from outside the recording, each with the place that it is known from. */
  known: [value: string, label: string][];
}

const MOST_LISTED = 500;
const SHORTEST_LEARNED = 6;
const PATTERN_MS_PER_MIB = 5000;
/** The format's own words. */
const FIXED_FIELDS = new Set(
  'format started source type from kind event by step oauth outcome cause stage transport action to'.split(
    ' ',
  ),
);
const SALT = randomBytes(16);

const idOf = (value: string): string =>
  createHash('sha256').update(SALT).update(value).digest('base64url').slice(0, 16);

function hintOf(value: string): string {
  const shown = value.slice(0, Math.min(6, Math.floor(value.length / 4)));
  return `${shown}… (${plural(value.length, 'character')})`;
}

function maskHeaders(headers: HeaderList, masker: PayloadMasker): HeaderList {
  return headers.map(([name, value]) => {
    if (/^[\w.-]+=\*\*\*$/.test(value)) return [name, value];
    // Whoever has a session's id can act in that session.
    if (secrecyOf(name) === 'always' || /^mcp-session-id$/i.test(name))
      return [name, masker.maskWhole(value, name)];
    const encoded = /^=\?base64\?(.*)\?=$/.exec(value)?.[1];
    return [name, encoded ? `=?base64?${masker.maskBase64(encoded)}?=` : masker.mask(value)];
  });
}

/** Masks every text of a record, a header or an annotation, in fields that this version does not know too. */
function maskFields<Value>(value: Value, masker: PayloadMasker, field = ''): Value {
  if (typeof value === 'string') {
    if (FIXED_FIELDS.has(field) && /^[\w:.-]{0,24}$/.test(value)) return value;
    return (field === 'base64' ? masker.maskBase64(value) : masker.mask(value)) as Value;
  }
  if (Array.isArray(value)) {
    const isHeaderList = field === 'headers' && value.every((pair) => typeof pair?.[1] === 'string');
    return (
      isHeaderList ? maskHeaders(value, masker) : value.map((item) => maskFields(item, masker))
    ) as Value;
  }
  if (!isObject(value)) return value;
  const holdsSettings = field === 'env' || field === 'headers';
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key,
      holdsSettings && typeof item === 'string' && secrecyOf(key) === 'always'
        ? masker.maskWhole(item, key)
        : maskFields(item, masker, key),
    ]),
  ) as Value;
}

/** Runs every text past `onSecret`, which is told the record's `seq` as well. */
async function survey(
  source: Source,
  finder: SecretFinder,
  guarded: boolean,
  onSecret: (...found: [...Parameters<SecretFilter>, seq?: number]) => void,
  onRecord?: (record: WireRecord) => void,
): Promise<void> {
  let seq: number | undefined;
  const masker = new PayloadMasker(finder, (value, why) => {
    onSecret(value, why, seq);
    return true;
  });
  const sandbox = createContext({});
  const run = (bytes: number, work: () => unknown): unknown => {
    if (!guarded) return work();
    try {
      const timeout = Math.ceil(bytes / 2 ** 20) * PATTERN_MS_PER_MIB;
      return runInContext('work()', Object.assign(sandbox, { work }), { timeout });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      throw new ExportError(
        `A pattern takes too long on ${seq ? `record ${seq}` : 'the header'}. Look for a repeat inside a repeat, such as (a+)+.`,
      );
    }
  };
  for await (const batch of batchesOf(source)) {
    const bytes = batch.reduce((sum, { size }) => sum + size, 1);
    run(bytes, () => {
      for (const summary of batch) {
        seq = summary.seq;
        const record = source.read(seq);
        if (record) onRecord?.(record);
        maskFields(record, masker);
      }
    });
  }
  seq = undefined;
  run(1, () => maskFields([source.header, source.annotations], masker));
}

async function learn(source: Source, rules: Omit<RedactionRules, 'keep'>): Promise<SecretFinder> {
  const { server } = source.header;
  const finder = new SecretFinder(compilePatterns(rules.patterns), server.url && maskUrl(server.url));
  // The header may come from a version that masked less.
  for (const [value, label] of [...rules.known, ...secretsOf(server)])
    finder.know(value, { reason: 'known', label });
  const found = new Map<string, Why>();
  const add = (value: string, why: Why): void => {
    if (found.size <= MOST_VALUES && !found.has(value)) found.set(value, why);
  };
  const keyLines = new PrivateKeyLines((line) => add(line, { reason: 'shape', label: 'private key' }));
  const onSecret = (secret: string, why: Why): void => {
    // A password that is "password" must not take that key out of every message.
    for (const value of [secret, ...partsOfSecret(why.label, secret)])
      if (value.length >= SHORTEST_LEARNED && !isCommonWord(value)) add(value, why);
  };
  await survey(source, finder, rules.patterns.length > 0, onSecret, (record) => keyLines.read(record));
  for (const [value, why] of found) finder.know(value, why);
  return finder;
}

function isCommonWord(value: string): boolean {
  return /^(password|secret|string|object|number|bearer|default|required|optional|missing|invalid|expired|result|content)$/i.test(
    value,
  );
}

/** Throws an `ExportError` for a pattern that is wrong or takes too long. */
export async function redacted(source: Source, rules: RedactionRules): Promise<Source> {
  const keep = new Set(rules.keep);
  const finder = await learn(source, rules);
  const accepts = (value: string): boolean => keep.size === 0 || !keep.has(idOf(value));
  const shorten = rules.keepPaths ? undefined : pathShorteners(source);
  const masker = new PayloadMasker(finder, accepts, shorten?.elsewhere);
  const frameMasker = new PayloadMasker(finder, accepts, shorten?.inFrames);
  return {
    ...source,
    header: { ...maskFields(source.header, masker), redacted: true },
    annotations: maskFields(source.annotations, masker),
    read(seq) {
      const record = source.read(seq);
      return record?.type === 'process-start'
        ? maskFields(withoutInherited(record, source.header, rules.keepPaths), masker)
        : maskFields(record, record?.type === 'frame' || record?.type === 'intercept' ? frameMasker : masker);
    },
  };
}

/** Each value that redaction would mask, with the variable, key or kind of token that gave it away. */
export async function secretsIn(source: Source, rules: RedactionRules): Promise<Map<string, string>> {
  const secrets = new Map<string, string>();
  await survey(source, await learn(source, rules), false, (value, { reason, label }) => {
    if (!secrets.has(value) && !rules.keep.includes(idOf(value)))
      secrets.set(value, reason === 'pattern' ? 'secret' : label);
  });
  return secrets;
}

export async function previewRedaction(
  source: Source,
  rules: Omit<RedactionRules, 'keep'>,
): Promise<RedactionPreview> {
  const finder = await learn(source, rules);
  const listed = new Map<string, MaskedValue>();
  let places = 0;
  let unlisted = false;
  await survey(source, finder, false, (value, { reason, label }, seq) => {
    places++;
    const entry = listed.get(value);
    if (entry) entry.count++;
    else if (listed.size === MOST_LISTED) unlisted = true;
    else
      listed.set(value, {
        id: idOf(value),
        reason,
        label: clip(label, 80),
        hint: hintOf(value),
        count: 1,
        seq,
      });
  });
  const notices = [
    unlisted && `Only the first ${MOST_LISTED} values are listed. The others are masked too.`,
    finder.overflowed &&
      `There are over ${formatCount(MOST_VALUES)} secret values. The later ones are masked only where their key or shape gives them away.`,
  ];
  return {
    masked: [...listed.values()],
    places,
    notices: notices.filter((notice) => typeof notice === 'string'),
  };
}
