// Secrets that their own text gives away. Every pattern here takes time in proportion to the text.

export const MASK = '***';

/** A secret's place in a text. */
export interface Hit {
  start: number;
  end: number;
  /** The secret, which the text may hold in an encoded form. */
  value: string;
  reason: 'known' | 'key' | 'shape' | 'pattern';
  label: string;
}
export type Why = Pick<Hit, 'reason' | 'label'>;

/** The scheme of an `Authorization` value stays, because `Bearer` against `Basic` is often the bug. */
export const SCHEME = /^(?:bearer|basic|dpop|token|digest|negotiate|ntlm|api-?key|bot) +/i;
export const PRIVATE_KEY_START = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----/;
const PEM_TEXT = String.raw`[\w\s+/=:,\\-]`;

/**
 * What secretlint's rules, which redaction adds, leave out or know at one length only.
 * Where a pattern has a group, that is the secret.
 */
const SHAPES: [label: string, pattern: RegExp][] = [
  [
    'private key',
    new RegExp(
      `${PRIVATE_KEY_START.source}${PEM_TEXT}{16,20000}?(?:-----END [A-Z ]{0,40}-----|(?=-----BEGIN)|(?!${PEM_TEXT}))`,
      'dg',
    ),
  ],
  ['JWT', /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/dg],
  [
    'API key',
    /\b(?:sk-(?=[\w-]{0,60}\d)[\w-]{20,}|[sr]k_(?:live|test)_\w{16,}|AIza[\w-]{35}|hf_[A-Za-z\d]{30,})/dg,
  ],
  ['GitHub token', /\b(?:gh[pousr]_\w{30,}|github_pat_\w{30,})/dg],
  ['Slack token', /\bx(?:ox[abeprs]|app)-[\w-]{10,}/dg],
  ['AWS access key', /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/dg],
  [
    'authorization',
    /\b(?:Bearer|Basic|DPoP) +(?![A-Za-z][a-z-]*\.?(?![\w.~+/=-])|\w+=["\w])([\w.~+/-]{8,}=*)/dg,
  ],
  [
    'password in a URL',
    /:\/\/[^\s/:"'[]{0,100}:(?!\d{1,5}[/?#,)\]])([^\s"'@]{1,300}(?:@[^\s"'/@]{0,100}){0,3})@/dg,
  ],
  ['token in a URL', /\bhttps?:\/\/(?=[A-Za-z_-]{0,200}\d)([\w-]{20,200})@/dg],
  [
    'password for curl',
    /\bcurl (?:[^\n]{0,300}? )?(?:-u ?|--user )["']?[^\s:"']{0,100}:(?!\$)([^\s"'\\]{1,300})/dg,
  ],
  [
    'password in a connection string',
    /:([^\s:"']{1,100})@(?:tcp|unix)\(|:thin:\w{1,60}\/([^\s"'@]{1,100})@/dg,
  ],
];
/** Most texts hold nothing, and one look at each spares a dozen. */
const ANY_SHAPE = new RegExp(SHAPES.map(([, pattern]) => pattern.source).join('|'));

/** Nothing for an empty value, a mask, or a `${VARIABLE}` that stands for the secret. */
export function hitAt(text: string, start: number, end: number, why: Why): Hit[] {
  const value = text.slice(start, end);
  return /^(?:\*\*\*|\$\{(?:\w+:)?\w[\w.-]*\})?$/.test(value) ? [] : [{ start, end, value, ...why }];
}

export function shapesIn(text: string): Hit[] {
  if (!ANY_SHAPE.test(text)) return [];
  return SHAPES.flatMap(([label, pattern]) =>
    [...text.matchAll(pattern)].flatMap(({ indices }) => {
      const [start, end] = indices?.findLast(Boolean) ?? [0, 0];
      return hitAt(text, start, end, { reason: 'shape', label });
    }),
  );
}

/** Whether a word reads as generated, and not as language. */
export function looksRandom(word: string): boolean {
  return (word.slice(0, 500).match(/[a-z\d]{16,}/gi) ?? []).some((run) => {
    if ((run.match(/\d(?=\D)|\D(?=\d)/g)?.length ?? 0) >= 4) return true;
    const inWords = run.match(/[A-Z]?[a-z]{3,}|[A-Z]{6,}|\d{6,}/g)?.join('').length ?? 0;
    return inWords < run.length / 2;
  });
}

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
const SEGMENT = /(?<=\/|%2F)(?:[\w=:~+-]|%3D){16,2000}(?=$|[/?#&\s"'\\]|%2F)/gi;
/** A commit, and the tenant of an authorization server, are public. */
const isPublic = (segment: string, around: string): boolean =>
  /^[\da-f]{40}$/.test(segment) || /\/(?:oauth2|v2\.0|realms)(?:\/|$)/.test(around);

/** Hosted servers often take their key as a segment of the path. `path` starts after the host. */
export function secretsInPath(path: string): Hit[] {
  return [...path.matchAll(SEGMENT)].flatMap(({ 0: segment, index }) => {
    const end = index + segment.length;
    const isSlug = segment.split(/[-_:]/).every((word) => /^[a-z]*\d{0,2}$|^\d{1,8}$/i.test(word));
    const isSecret = looksRandom(segment) || UUID.test(segment) || (/\d/.test(segment) && !isSlug);
    return isSecret && !isPublic(segment, path.slice(Math.max(0, index - 8), end + 8))
      ? hitAt(path, index, end, { reason: 'shape', label: 'key in the server’s URL' })
      : [];
  });
}
