import { parse, stringify } from 'yaml';
import { parseCommented } from '../../src-shared/json/commented';

function reversed(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .map(([key, each]) => [key, reversed(each)])
      .toReversed(),
  );
}

const isToml = (text: string) => text.includes('[mcp_servers');
const isYaml = (text: string) => text.startsWith('extensions:');
const clean = (text: string) => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');

function reordered(text: string): string {
  if (isYaml(text)) return stringify(reversed(parse(text)));
  if (isToml(text))
    return text.replace(/(^\w+ = .*\n)+/gm, (lines) =>
      lines
        .split(/(?<=\n)/)
        .toReversed()
        .join(''),
    );
  return JSON.stringify(reversed(parseCommented(text.startsWith('"') ? `{${text}}` : text)), null, '\t');
}

/** The ways in which people save the same configuration. */
export const FORMS: Record<string, (text: string) => string> = {
  'as it is': (text) => text,
  'with a BOM': (text) => `\uFEFF${clean(text)}`,
  'with CRLF': (text) => clean(text).replaceAll('\n', '\r\n'),
  'with comments': (text) =>
    isToml(text) || isYaml(text)
      ? `# mine\n${clean(text).replaceAll('\n', ' # "a" = [b]\n')}`
      : `// mine\n${clean(text)
          .replace(/(^|\s)\{/g, '$1{ /* "a": [ */')
          .replaceAll('\n', ' // http://x\n')}`,
  'with reordered keys': (text) => reordered(clean(text)),
};
