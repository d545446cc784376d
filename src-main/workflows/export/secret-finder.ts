// Says where the secrets are in a payload's plain text.
import { messageOf } from '@shared/format';
import { assignmentsIn } from '@shared/secrets/assignments';
import { type Hit, hitAt, MASK, secretsInPath, shapesIn, type Why } from '@shared/secrets/shapes';
import { TextIndex } from '@shared/text-index';
import { ExportError } from './export-error';
import { vendorTokensIn } from './vendor-tokens';

export const MOST_VALUES = 10_000;
/** A shorter value would be found inside harmless words. */
const SHORTEST_VALUE = 4;

/** A terminal's colour code, as it is or as JSON and Python write it. */
// oxlint-disable-next-line no-control-regex
const COLOUR = /(?:\x1b|\\u001b|\\x1b)\[[\d;:]{0,40}[mK]/g;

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
  /** By each way to write a value. */
  private readonly forms = new TextIndex<Why & { value: string }>();
  private readonly ownUrls?: RegExp;

  /** A random path is taken for a key only in the server's own URL: elsewhere it is mostly an id. */
  constructor(
    private readonly patterns: RegExp[],
    serverUrl = '',
  ) {
    const host = URL.parse(serverUrl)?.hostname;
    if (!host) return;
    // The same start of the path, up to its first key.
    const [before, after] = serverUrl.replace(/^[^/]*\/\/[^/]*|[?#].*/g, '').split(MASK);
    const start = escapeRegExp(before ?? '').replaceAll('/', '(?:/|%2F)');
    if (after !== undefined)
      this.ownUrls = new RegExp(
        String.raw`${escapeRegExp(host)}(?:(?::|%3A)\d+)?${start}[^\s"'?&]{1,2000}`,
        'gi',
      );
  }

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
    for (const form of new Set(forms)) this.forms.add(form, { value, reason, label });
  }

  /** Colour codes may stand between a name and its value, or inside either. */
  find(text: string): Hit[] {
    const plain = text.replace(COLOUR, '');
    const hits = this.findInPlain(plain);
    if (plain === text || hits.length === 0) return hits;
    const places = new Uint32Array(plain.length);
    let [from, to] = [0, 0];
    for (const { 0: code, index } of [...text.matchAll(COLOUR), { 0: '', index: text.length }]) {
      while (from < index) places[to++] = from++;
      from += code.length;
    }
    return hits.map((hit) => ({
      ...hit,
      start: places[hit.start] ?? 0,
      end: (places[hit.end - 1] ?? 0) + 1,
    }));
  }

  private findInPlain(text: string): Hit[] {
    const matched = this.patterns.flatMap((pattern) =>
      [...text.matchAll(pattern)].flatMap(({ 0: match, index }) =>
        hitAt(text, index, index + match.length, { reason: 'pattern', label: pattern.source }),
      ),
    );
    const inUrls = [...(this.ownUrls ? text.matchAll(this.ownUrls) : [])].flatMap(({ 0: url, index }) =>
      secretsInPath(url).map((hit) => ({ ...hit, start: index + hit.start, end: index + hit.end })),
    );
    return this.findKnown(text).concat(
      matched,
      shapesIn(text),
      vendorTokensIn(text),
      assignmentsIn(text, 'payload'),
      inUrls,
    );
  }

  private findKnown(text: string): Hit[] {
    return this.forms
      .placesIn(text)
      .flatMap(({ start, found }) =>
        this.forms.get(found).map((known) => ({ start, end: start + found.length, ...known })),
      );
  }
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
