// Markup is made only by the `html` tag, which escapes all that is put into it.
import { visible } from '@shared/visible';

export class Html {
  constructor(readonly markup: string) {}
}

/** `false` and `undefined` give nothing. */
export type Content = Html | string | number | false | undefined | Content[];

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&#34;',
  "'": '&#39;',
};

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(markupOf).join('');
  if (content === false || content === undefined) return '';
  return visible(String(content), '\n\t').replace(/[&<>"']/g, (char) => ENTITIES[char] ?? char);
}

/** Safe between tags and in a quoted attribute other than a URL's. The template's own indentation is dropped. */
export function html(strings: TemplateStringsArray, ...contents: Content[]): Html {
  return new Html(
    strings.map((text, at) => text.replace(/\s*\n\s*/g, ' ') + markupOf(contents[at])).join(''),
  );
}
