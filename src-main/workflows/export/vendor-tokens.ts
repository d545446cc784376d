// Vendors' token formats, from secretlint's rules. Its own engine is asynchronous and reads files, so they are run directly.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { type Hit, hitAt } from '@shared/secrets/shapes';

interface Scanner {
  file(source: { content: string; filePath: string }): void;
}

/**
 * `filter-comments` would let a server's text turn redaction off. The others report more than the secret, such as
 * a whole URL, or a range beside it; the shared names and shapes find those secrets.
 */
const LEFT_OUT = /-(filter-comments|basicauth|database-connection-string|aws)$/;
/** No token is shorter, and most texts have no such word. */
const LONG_WORD = /[\w+/-]{20}/;

let reported: [start: number, end: number, label: string][] = [];

const scanners = rules
  .filter(({ meta }) => !LEFT_OUT.test(meta.id))
  .map((rule): Scanner => {
    const label = `${rule.meta.id.replace(/.*-rule-/, '')} token`;
    const report = ({ range }: { range: [number, number] }): void => void reported.push([...range, label]);
    return rule.create({ createTranslator: () => String, report }, {});
  });

export function vendorTokensIn(content: string): Hit[] {
  if (!LONG_WORD.test(content)) return [];
  reported = [];
  for (const scanner of scanners) scanner.file({ content, filePath: 'payload' });
  return reported.flatMap(([start, end, label]) => hitAt(content, start, end, { reason: 'shape', label }));
}
