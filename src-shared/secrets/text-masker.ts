// Masks the secrets in a payload. JSON stays JSON, and every byte that is no secret stays as it was.
import { eachToken } from '../json/text';
import { holdsJson } from '../json/values';
import { looksSecret, secrecyOf } from './names';
import { type Hit, hitAt, looksRandom, MASK, SCHEME, type Why } from './shapes';

/** Hears of each secret, and says whether to mask it. */
export type SecretFilter = (value: string, why: Why) => boolean;

const isSecretKey = (key: string): boolean => secrecyOf(key) === 'always';

/** Hits may overlap, and come in any order. */
export function maskHits(text: string, hits: Hit[], accepts: SecretFilter = () => true): string {
  let output = '';
  let done = 0;
  for (const { start, end, value, ...why } of hits.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (end <= done || !accepts(value, why)) continue;
    if (start >= done) output += text.slice(done, start) + MASK;
    done = end;
  }
  return done === 0 ? text : output + text.slice(done);
}

/** JSON in a string in JSON, as a tool's text result often is, is followed this far. */
const DEEPEST_EMBEDDING = 4;
const DESCRIBES_FIELDS = new Set(['properties', '$defs', 'definitions']);
const SAMPLE_KEYS = new Set(['default', 'examples', 'const']);
/** Beside a secret in an object such as `auth`, these say what kind it is. */
const KIND_KEY = /^(type|kind|scheme|method|provider|scopes?|expires\w*)$/i;

interface Level {
  isObject: boolean;
  /** The key that this object or array stands under, and the one whose value comes next. */
  under: string;
  key: string;
  /** The secret-looking key that everything in here belongs to. */
  secret?: string;
  /** The secret-looking field that this schema describes. */
  describes?: string;
  /** Its `name`, where that looks secret, as in `{"name":"API_KEY","value":"…"}`. */
  named?: string;
  /** The item before, where that is a flag such as `--token`. */
  flag?: string;
}

function secretKeyAt(level: Level): string | undefined {
  if (!level.isObject) return level.secret;
  if (DESCRIBES_FIELDS.has(level.under) && !level.secret) return undefined;
  if (isSecretKey(level.key)) return level.key;
  if (level.key === 'value' && level.named) return level.named;
  if (SAMPLE_KEYS.has(level.key) && level.describes) return level.describes;
  return KIND_KEY.test(level.key) ? undefined : level.secret;
}

export class TextMasker {
  constructor(
    private readonly find: (text: string) => Hit[],
    private readonly accepts: SecretFilter = () => true,
  ) {}

  mask(text: string, depth = 0): string {
    const isJson = depth < DEEPEST_EMBEDDING && holdsJson(text);
    return isJson ? this.maskJson(text, depth) : this.maskPlain(text);
  }

  /** A value that is secret because of its key. A scheme in front of it stays. */
  maskWhole(text: string, label: string): string {
    const scheme = SCHEME.exec(text)?.[0] ?? '';
    const [hit] = hitAt(text, scheme.length, text.length, { reason: 'key', label });
    if (!hit) return text;
    return this.accepts(hit.value, { reason: 'key', label })
      ? scheme + MASK
      : this.maskPlain(text, hit.value);
  }

  protected maskPlain(text: string, kept?: string): string {
    const hits = this.find(text);
    if (hits.length === 0) return text;
    return maskHits(text, hits, (value, why) => value !== kept && this.accepts(value, why));
  }

  /** A string in JSON that its key does not give away. */
  protected maskString(value: string, _key: string, depth: number): string {
    return this.mask(value, depth);
  }

  private maskJson(json: string, depth: number): string {
    const levels: Level[] = [];
    let output = '';
    let done = 0;
    let previous = '';
    eachToken(json, (start, end) => {
      const char = json.charAt(start);
      const level = levels.at(-1);
      const isKey = level?.isObject === true && (previous === '{' || previous === ',');
      previous = char;
      if (char === '{' || char === '[') {
        const describes =
          level && DESCRIBES_FIELDS.has(level.under) && isSecretKey(level.key) ? level.key : undefined;
        const secret = level && secretKeyAt(level);
        levels.push({ isObject: char === '{', under: level?.key ?? '', key: '', secret, describes });
      } else if (char === '}' || char === ']') levels.pop();
      else if (level && /["\d-]/.test(char)) {
        const token = json.slice(start, end);
        const value = char === '"' ? (JSON.parse(token) as string) : token;
        if (isKey) level.key = value;
        // Without these a message could not be read, or paired with its response.
        const frames = depth === 0 && levels.length === 1 && /^(jsonrpc|id)$/.test(level.key);
        if (frames && (isKey || char !== '"' || level.key === 'jsonrpc')) return;
        const masked = isKey ? this.maskPlain(value) : this.maskValue(value, char === '"', level, depth);
        if (masked === value) return;
        output += json.slice(done, start) + JSON.stringify(masked);
        done = end;
      }
    });
    return done === 0 ? json : output + json.slice(done);
  }

  private maskValue(value: string, isString: boolean, level: Level, depth: number): string {
    // A number under a plural, such as `tokens`, is a count.
    if (!isString)
      return isSecretKey(level.key) && !/[^s]s$/i.test(level.key)
        ? this.maskWhole(value, level.key)
        : this.maskPlain(value);
    const { flag } = level;
    if (!level.isObject) level.flag = /^--[\w-]+$/.test(value) && looksSecret(value) ? value : undefined;
    const isLikely = secrecyOf(level.key) === 'likely' && looksRandom(value) && !/\s/.test(value);
    const secret = secretKeyAt(level) ?? (isLikely ? level.key : value.startsWith('-') ? undefined : flag);
    if (secret) return this.maskWhole(value, secret);
    if (/^(name|key)$/i.test(level.key)) level.named = isSecretKey(value) ? value : undefined;
    return this.maskString(value, level.key, depth + 1);
  }
}
