// Masks the secrets in a payload. JSON stays JSON, and every byte that is no secret stays as it was.
import { isUtf8 } from 'node:buffer';
import { eachToken } from '@shared/json/text';
import { holdsJson } from '@shared/json/values';
import { MASK } from '@shared/masking';
import { isSecretKey, type SecretFinder, type Why } from './secret-finder';

/** Hears of each secret, and says whether to mask it. */
export type Judge = (value: string, why: Why) => boolean;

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
    private readonly finder: SecretFinder,
    private readonly judge: Judge,
  ) {}

  mask(text: string, depth = 0): string {
    const isJson = depth < DEEPEST_EMBEDDING && holdsJson(text);
    return isJson ? this.maskJson(text, depth) : this.maskPlain(text);
  }

  /** Bytes that are not UTF-8 are searched one character to a byte, which leaves the others as they are. */
  maskBase64(base64: string, depth = 0): string {
    const bytes = Buffer.from(base64, 'base64');
    const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
    const text = bytes.toString(encoding);
    const masked = this.mask(text, depth);
    return masked === text ? base64 : Buffer.from(masked, encoding).toString('base64');
  }

  /** A value that is secret because of its key. A scheme in front of it stays. */
  maskWhole(text: string, label: string): string {
    const scheme = /^(bearer|basic|dpop) +/i.exec(text)?.[0] ?? '';
    const value = text.slice(scheme.length);
    if (value === '' || value === MASK) return text;
    return this.judge(value, { reason: 'key', label }) ? scheme + MASK : this.maskPlain(text, value);
  }

  private maskPlain(text: string, judged?: string): string {
    let output = '';
    let done = 0;
    for (const { start, end, value, ...why } of this.finder.find(text)) {
      if (end <= done || value === judged || !this.judge(value, why)) continue;
      if (start >= done) output += text.slice(done, start) + MASK;
      done = end;
    }
    return done === 0 ? text : output + text.slice(done);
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
        // Without these a message could not be read, or paired with its reply.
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
    const secret = secretKeyAt(level);
    if (secret) return this.maskWhole(value, secret);
    if (/^(name|key)$/i.test(level.key)) level.named = isSecretKey(value) ? value : undefined;
    return this.mask(level.key === 'blob' ? this.maskBase64(value, depth + 1) : value, depth + 1);
  }
}
