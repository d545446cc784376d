// Finds `API_KEY=x`, `password: x`, `?sig=x`, `--token x` and `"secret":"x"` in text that is not JSON.
import { isPasswordName, isVariableName, MAY_NAME_SECRET, secrecyOf } from './names';
import { type Hit, hitAt, looksRandom, SCHEME } from './shapes';

/** A `payload` may be prose. A `setting` is what the user typed, and a `script` is a setting that a shell reads. */
export type TextKind = 'payload' | 'setting' | 'script';

const NAME =
  /(?<![\w.-])(?:([\w.-]+(?: key)?)(?:\\?["'])?\]?[ \t]{0,3}(=>|=(?!=)|:(?!:|\/\/))[ \t]{0,8}|(--[\w-]+) +(?!-))/gi;
/** Whether a value is secret is decided on its start alone, which keeps the search linear. */
const PEEK = 200;
const LITERAL = /^(?:null|none|nil|true|false|undefined|bearer|basic|dpop)$/i;
const COMMON_WORD =
  /\b(?:the|an?|to|for|of|is|was|must|your|not|be|too|or|if|in|with|password|required|optional|invalid)\b/i;

const HTML_PAGE = /^\s{0,100}<(?:!doctype html|html)/i;
/** What follows a name in a page's minified script: `a()`, `e.token,`, `o=>`, `!0,` or `${f(`. */
const MINIFIED = /^(?:[a-z_$][\w$]{0,2}(?:\.[a-z_]{1,15})*(?:[,;()}]|=>)|![01][,;}]|\$\{[\w.]{1,30}\()/i;
const FETCH_MODE = /^(?:include|omit|same-origin)(?![^\\"'])/;

/** What ends a value. */
const ENDS = {
  '"': /(?<!\\)"|(?<=[^\\]\\\\)"|[\r\n]/g,
  "'": /(?<!\\)'|[\r\n]/g,
  '\\"': /(?<!\\)\\"|[\r\n]/g,
  parameter: /[\s"'\\&#<>)]/g,
  shellWord: /(?<!\\)[\s;&|)]|["'](?!\w)/g,
  token: /[\s"'\\,;}[\]<>()]|&[\w.-]{1,40}=/g,
  password: /[\r\n]|\\[rn]|["'](?!\w)|[,;] |;$| [}\])]| --|;[\w ]{1,40}=|[ &,][\w.-]{1,40}(?:=|: )/g,
  line: /[\r\n]|\\[rn]|["'](?![\w,;])(?<!="|="[^"]{0,500}")/g,
};

function endOf(text: string, start: number, end: RegExp): number {
  end.lastIndex = start;
  return end.exec(text)?.index ?? text.length;
}

interface Assignment {
  name: string;
  /** Undefined for a flag and its value. */
  separator?: string;
  isQuoted: boolean;
  inQuery: boolean;
  /** The start of the value, and of what follows it on its line. */
  ahead: string;
}

const isCount = (name: string, value: string): boolean => /[^s]s$/i.test(name) && /^\d+$/.test(value);

/** Not a literal, a count, or the prose of "token: the one to use". */
function holdsSecret({ name, separator, isQuoted, inQuery, ahead }: Assignment, kind: TextKind): boolean {
  const secrecy = secrecyOf(name);
  const [word = ''] = /^[^\s"'\\&,;)\]}]*/.exec(ahead) ?? [];
  if (!isQuoted && (LITERAL.test(word) || /^[{[]/.test(word))) return false;
  if (isCount(name, word) || (name.endsWith('credentials') && FETCH_MODE.test(ahead))) return false;
  if (kind === 'script' && /^\$(?:[A-Z_\d]+$|\()/.test(word)) return false;
  if (secrecy === 'parameter') {
    if (inQuery) return kind !== 'payload' || !/key|code/i.test(name) || word.length >= 12;
    return kind !== 'payload' ? separator !== ':' : separator === '=' && looksRandom(word);
  }
  if (kind !== 'payload') return true;
  if (secrecy === 'likely') return looksRandom(word);
  if (isQuoted || separator?.startsWith('=') || isVariableName(name)) return true;
  if (separator === undefined) return !/^(?:[a-z]+\W?|[A-Z_]+|<.*)$/.test(word);
  const isProse = /^[A-Z]?[a-z]+ [a-z(]/i.test(ahead);
  return !isProse || (isPasswordName(name) && !COMMON_WORD.test(ahead));
}

function endFor({ name, separator, inQuery, ahead }: Assignment, kind: TextKind): RegExp {
  if (/cookie$/i.test(name) && separator === ':') return ENDS.line;
  if (/authorization$/i.test(name) && /^\w+=[^=\s]/.test(ahead)) return ENDS.line;
  if (kind === 'script' && !inQuery) return ENDS.shellWord;
  if (isPasswordName(name) && separator !== undefined)
    return inQuery ? /[\s"'\\#<>]|&[\w.-]{1,40}=/g : ENDS.password;
  return inQuery ? ENDS.parameter : ENDS.token;
}

/** Of `Token x` or `Custom-Scheme x1` after `Authorization:`, the length up to `x`. */
function schemeLength(name: string, ahead: string): number {
  const unknown = /^(?:[A-Z][A-Za-z-]{1,15}|AWS4-[\w-]{1,30}) (?=[a-z]*[\dA-Z_])/;
  return (SCHEME.exec(ahead) ?? (/authorization$/i.test(name) ? unknown.exec(ahead) : null))?.[0].length ?? 0;
}

/** A name and its value: as Python prints a header, `(b'cookie', b'x')`, and as an XML element. */
const PAIRS = [/\(b?'([\w-]{1,100})', b?'([^'\n]{1,4000})'\)/dg, /<([\w:-]{1,100})>([^<\n]{1,4000})<\/\1>/dg];

function pairsIn(text: string): Hit[] {
  return PAIRS.flatMap((pair) =>
    [...text.matchAll(pair)].flatMap(({ 1: name = '', 2: value = '', indices }) => {
      if (secrecyOf(name) !== 'always' || LITERAL.test(value) || isCount(name, value)) return [];
      const [start, end] = indices?.[2] ?? [0, 0];
      return hitAt(text, start + schemeLength(name, value), end, { reason: 'key', label: name });
    }),
  );
}

export function assignmentsIn(text: string, kind: TextKind): Hit[] {
  if (!MAY_NAME_SECRET.test(text)) return [];
  const hits = pairsIn(text);
  // The view of an MCP App has to run after redaction too.
  const isPage = kind === 'payload' && HTML_PAGE.test(text);
  NAME.lastIndex = 0;
  for (let match = NAME.exec(text); match; match = NAME.exec(text)) {
    const [, assigned, separator, flag = ''] = match;
    const name = assigned ?? flag;
    if (!secrecyOf(name)) continue;
    let start = NAME.lastIndex;
    const [line = ''] = /^.*/.exec(text.slice(start, start + PEEK)) ?? [];
    const quote = /^(?:\\?"|')/.exec(line)?.[0] as '"' | "'" | '\\"' | undefined;
    const scheme = schemeLength(name, line.slice(quote?.length));
    const skipped = (quote?.length ?? 0) + scheme;
    const assignment = {
      name,
      separator,
      isQuoted: quote !== undefined,
      inQuery:
        separator === '=' && /(?:[?&#]|&amp;)$/.test(text.slice(Math.max(0, match.index - 5), match.index)),
      ahead: line.slice(skipped),
    };
    if (!holdsSecret(assignment, kind) || (isPage && !assignment.inQuery && MINIFIED.test(line))) continue;
    start += skipped;
    const end = endOf(text, start, quote ? ENDS[quote] : endFor(assignment, kind));
    // A token stops short of the brace that closes `${VARIABLE}`.
    const closed = text.startsWith('${', start) && text[end] === '}' ? end + 1 : end;
    hits.push(...hitAt(text, start, closed, { reason: 'key', label: name }));
    NAME.lastIndex = closed;
  }
  return hits;
}

/** What may turn up alone elsewhere: each cookie's value, a credential without its scheme, a password's first word. */
export function partsOfSecret(name: string, value: string): string[] {
  if (/cookie$/i.test(name))
    return value.split(';').flatMap((cookie) => {
      const [, key = '', part = ''] = /^([^=]*)=(.*)$/.exec(cookie.trim()) ?? [];
      return /^(?:path|domain|expires|max-age|samesite)$/i.test(key) || /^[a-z-]{0,11}$/i.test(part)
        ? []
        : part;
    });
  const [first = '', ...rest] = value.split(' ');
  if (rest.length === 0) return [];
  if (/authorization$/i.test(name)) return [rest.join(' ')];
  return isPasswordName(name) && /[^a-z]/i.test(first) ? [first] : [];
}
