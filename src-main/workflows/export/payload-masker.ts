import { isUtf8 } from 'node:buffer';
import { type SecretFilter, TextMasker } from '@shared/secrets/text-masker';
import type { SecretFinder } from './secret-finder';

/** Also looks inside base64, and rewrites what is left of each text, as for its paths. */
export class PayloadMasker extends TextMasker {
  constructor(
    finder: SecretFinder,
    accepts: SecretFilter,
    private readonly rewrite = (text: string): string => text,
  ) {
    super((text) => finder.find(text), accepts);
  }

  /** Bytes that are not UTF-8 are searched one character to a byte, which leaves the others as they are. */
  maskBase64(base64: string, depth = 0): string {
    const bytes = Buffer.from(base64, 'base64');
    const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
    const text = bytes.toString(encoding);
    const masked = this.mask(text, depth);
    return masked === text ? base64 : Buffer.from(masked, encoding).toString('base64');
  }

  protected override maskPlain(text: string, kept?: string): string {
    return this.rewrite(super.maskPlain(text, kept));
  }

  protected override maskString(value: string, key: string, depth: number): string {
    return this.mask(key === 'blob' ? this.maskBase64(value, depth) : value, depth);
  }
}
