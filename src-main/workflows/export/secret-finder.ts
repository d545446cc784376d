// Says where the secrets are in plain text.
import type { MaskedValue } from '@shared/api/export';
import { messageOf } from '@shared/format';
import { MASK } from '@shared/masking';
import { pushTo } from '../../recording/store/record-index';
import { ExportError } from './export-error';

export type Why = Pick<MaskedValue, 'reason' | 'label'>;

export interface Hit extends Why {
  start: number;
  end: number;
  /** The secret, which the text may hold in an encoded form. */
  value: string;
}

export const MOST_VALUES = 10_000;
/** A shorter value would be found inside harmless words. */
const SHORTEST_VALUE = 4;

const SECRET_WORD =
  'secret|token|passw(?:or)?d|passphrase|credential|cookie|authorization|jwt|code[-_]?verifier|client[-_]?assertion|(?:api|access|private|secret|signing|encryption|license)[-_ ]?key';
const SECRET_KEY = new RegExp(`(?:${SECRET_WORD})s?$|(?:^|[-_.])(?:pwd|pass|pat|auth)$`, 'i');
/** These are how MCP and paged APIs keep their place, or are counts. */
const HARMLESS_KEY =
  /(?:progress|page|next|continuation|sync)[-_]?token$|(?:max|input|output|total)[-_]?tokens$/i;

/** In capitals, `PWD` is the working folder. */
const isHarmless = (key: string): boolean => key === 'PWD' || HARMLESS_KEY.test(key);

export function isSecretKey(key: string): boolean {
  return key.length <= 200 && SECRET_KEY.test(key) && !isHarmless(key);
}

/** Where a pattern has a group, that is the secret. */
const SHAPES: [label: string, pattern: RegExp][] = [
  [
    'private key',
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=:,\\-]{16,}?(?:-----END [A-Z ]{0,20}PRIVATE KEY-----|$)/dg,
  ],
  ['JWT', /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/dg],
  [
    'API key',
    /\b(?:sk-(?=[\w-]{0,60}\d)[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|AIza[\w-]{35}|hf_[A-Za-z\d]{30,})/dg,
  ],
  ['GitHub token', /\b(?:gh[pousr]_\w{30,}|github_pat_\w{30,})/dg],
  ['GitLab token', /\bglpat-[\w-]{20,}/dg],
  ['npm token', /\bnpm_[A-Za-z\d]{36}/dg],
  ['Slack token', /\bx(?:ox[abeprs]|app)-[\w-]{10,}/dg],
  ['AWS access key', /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/dg],
  [
    'authorization',
    /\b(?:Bearer|Basic|DPoP) +(?![A-Za-z][a-z-]*\.?(?![\w.~+/=-])|\w+=["\w])([\w.~+/-]{8,}=*)/dg,
  ],
  ['password in a URL', /:\/\/[^\s/:@"']{0,200}:([^\s/"']{1,300})@/dg],
];

/** `API_KEY=x`, `password: x`, `?token=x` and `"secret":"x"` in text that is not JSON. */
const ASSIGNMENT = new RegExp(
  String.raw`(?:${SECRET_WORD}|\bpwd)(\\?["']?[ \t]{0,3}(?:=>|[=:])[ \t]{0,3})(?:\\?"([^"\\\n]+)|'([^'\n]+)|([^\s"'\\&,;{}[\]<>()]+))`,
  'dgi',
);

/** Most texts hold nothing, and one look at each spares a dozen. */
const ANY_SHAPE = new RegExp(SHAPES.map(([, pattern]) => pattern.source).join('|'));
const ANY_ASSIGNMENT = new RegExp(ASSIGNMENT.source, 'i');

export function compilePatterns(patterns: string[]): RegExp[] {
  return patterns.filter(Boolean).map((pattern) => {
    try {
      return new RegExp(pattern, 'dg');
    } catch (error) {
      throw new ExportError(`${messageOf(error)}.`);
    }
  });
}

export class SecretFinder {
  /** It was told more values than it can look for. */
  overflowed = false;
  private readonly values = new Set<string>();
  /** Each way to write a value, by its first characters. */
  private readonly forms = new Map<string, (Why & { form: string; value: string })[]>();
  private starts?: RegExp;

  constructor(private readonly patterns: RegExp[]) {}

  /** From here on it finds this value anywhere: as it is, in a URL, in JSON text or in base64. */
  know(value: string, { reason, label }: Why): void {
    if (value.length < SHORTEST_VALUE || value === MASK || this.values.has(value)) return;
    this.overflowed ||= this.values.size >= MOST_VALUES;
    if (this.overflowed) return;
    this.values.add(value);
    const bytes = Buffer.from(value);
    const encoded = encodeURIComponent(bytes.toString());
    const forms = [value, encoded, encoded.replaceAll('%20', '+'), JSON.stringify(value).slice(1, -1)];
    forms.push(bytes.toString('latin1'), bytes.toString('base64').replace(/=+$/, ''));
    for (const form of new Set(forms))
      pushTo(this.forms, form.slice(0, SHORTEST_VALUE), { form, value, reason, label });
    this.starts = undefined;
  }

  /** In order. They may overlap. */
  find(text: string): Hit[] {
    const hits = this.findKnown(text);
    const add = ([start, end]: [number, number], why: Why): void => {
      const value = text.slice(start, end);
      if (value !== '' && value !== MASK) hits.push({ start, end, value, ...why });
    };
    for (const pattern of this.patterns)
      for (const match of text.matchAll(pattern))
        add([match.index, match.index + match[0].length], { reason: 'pattern', label: pattern.source });
    if (ANY_SHAPE.test(text) || ANY_ASSIGNMENT.test(text)) {
      for (const [label, pattern] of SHAPES)
        for (const match of text.matchAll(pattern)) add(lastGroup(match), { reason: 'shape', label });
      for (const match of text.matchAll(ASSIGNMENT)) {
        const label = assignedKey(text, match);
        if (label) add(lastGroup(match), { reason: 'key', label });
      }
    }
    return hits.length < 2 ? hits : hits.toSorted((a, b) => a.start - b.start || b.end - a.end);
  }

  private findKnown(text: string): Hit[] {
    const hits: Hit[] = [];
    if (this.forms.size === 0) return hits;
    const starts = (this.starts ??= new RegExp([...this.forms.keys()].map(escapeRegExp).join('|'), 'g'));
    for (let match = starts.exec(text); match; match = starts.exec(text)) {
      const start = match.index;
      for (const { form, ...found } of this.forms.get(match[0]) ?? [])
        if (text.startsWith(form, start)) hits.push({ start, end: start + form.length, ...found });
      starts.lastIndex = start + 1;
    }
    return hits;
  }
}

function lastGroup(match: RegExpExecArray): [number, number] {
  return match.indices?.findLast(Boolean) ?? [0, 0];
}

/** Undefined where the value is no secret: a scheme, a literal, or the prose of "token: the one to use". */
function assignedKey(text: string, match: RegExpExecArray): string | undefined {
  const [, separator = '', , , bare] = match;
  const keyEnd = match.indices?.[1]?.[0] ?? 0;
  const key = /[\w.-]*$/.exec(text.slice(Math.max(0, match.index - 40), match.index))?.[0] ?? '';
  const name = key + text.slice(match.index, keyEnd);
  if (isHarmless(name)) return undefined;
  if (bare === undefined) return name;
  if (/^(bearer|basic|dpop|null|none|true|false|undefined)$/i.test(bare)) return undefined;
  const goesOn = /^ [a-z(]/i.test(
    text.slice(match.index + match[0].length, match.index + match[0].length + 2),
  );
  return separator.includes(':') && /^[A-Z]?[a-z]+$/.test(bare) && goesOn ? undefined : name;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
