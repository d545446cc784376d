// Strings for a server's `pattern`. Making them may never end, as for /[^\s\S]/ or /a{9999999999}/.
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';

const SAMPLES = 40;
const MAX_LENGTH = 10_000;
/** For all the patterns of one schema. */
const TIME_LIMIT_MS = 2000;

export class PatternSamples {
  /** The patterns for which nothing could be made. */
  readonly unusable = new Set<string>();
  private readonly known = new Map<string, string[]>();
  private timeLeft = TIME_LIMIT_MS;

  constructor(private readonly seed: number) {}

  /** Shortest first. The pattern itself is never run here: the validator says whether they match. */
  of(pattern: string): string[] {
    const samples = this.known.get(pattern) ?? this.generate(pattern);
    this.known.set(pattern, samples);
    if (samples.length === 0) this.unusable.add(pattern);
    return samples;
  }

  private generate(pattern: string): string[] {
    const started = performance.now();
    const work = (): string[] => {
      const regExp = new RegExp(pattern, /\\[pPu]\{/.test(pattern) ? 'u' : '');
      return fc.sample(fc.stringMatching(regExp), { seed: this.seed, numRuns: SAMPLES });
    };
    try {
      // Only a script's timeout can interrupt code that does not yield. It throws once no time is left.
      const timeout = Math.ceil(this.timeLeft / 2);
      const samples = runInNewContext('work()', { work }, { timeout }) as string[];
      return samples.filter(({ length }) => length <= MAX_LENGTH).toSorted((a, b) => a.length - b.length);
    } catch {
      // fast-check also refuses lookarounds and back-references.
      return [];
    } finally {
      this.timeLeft -= performance.now() - started;
    }
  }
}
