// The grammar of RFC 6570.
import { quote } from '../rule';

const EXPRESSION = /\{([^{}]*)\}/g;
const VARIABLE = /^([^\s:*=,!@|+#/;?&]+)(?::[1-9]\d{0,3}|\*)?$/;
const NOT_IN_NAME = /[^\w.%]|%(?![\dA-F]{2})|^\.|\.$|\.\./iu;
const NOT_IN_LITERAL = /[\p{Cc} "<>\\^`|]|%(?![\dA-F]{2})/iu;

/** `tolerated` is for a character that the grammar forbids, in a template whose meaning is still plain. */
export function uriTemplateProblem(template: string): { problem: string; tolerated?: true } | undefined {
  const literals = template.replace(EXPRESSION, '_');
  const brace = /[{}]/.exec(literals)?.[0];
  if (brace) return { problem: `has a ${brace} without its ${brace === '{' ? '}' : '{'}` };
  let odd = NOT_IN_LITERAL.exec(literals)?.[0];
  for (const [expression, body = ''] of template.matchAll(EXPRESSION))
    for (const variable of body.replace(/^[+#./;?&]/, '').split(',')) {
      const name = VARIABLE.exec(variable)?.[1];
      if (name === undefined) return { problem: `has ${quote(expression)}, which is not an expression` };
      odd ??= NOT_IN_NAME.exec(name)?.[0];
    }
  return odd === undefined
    ? undefined
    : { problem: `has ${quote(odd)} where RFC 6570 forbids it`, tolerated: true };
}
