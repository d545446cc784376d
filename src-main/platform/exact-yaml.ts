// YAML as exact JSON values, with the line of each.
import { type ExactObject, type ExactValue, RawJson } from '@shared/json/exact';
import type { JsonPath } from '@shared/json/text';
import {
  type Document,
  isAlias,
  isMap,
  isScalar,
  LineCounter,
  type Node,
  type ParsedNode,
  parseDocument,
  visit,
} from 'yaml';

export const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$/;
/** Aliases can make a small file stand for a huge or an endless value. */
const MOST_VALUES = 1_000_000;
const MOST_LEVELS = 200;

export class YamlError extends Error {
  constructor(
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}

export interface ExactYaml {
  value: ExactValue;
  /** Of the value's key or list item, or else of the nearest that holds it. */
  lineOf(path: JsonPath): number;
}

const HINTS: [line: RegExp, hint: string][] = [
  [/\u00A0/, 'The line has a no-break space.'],
  [/^```/, 'Remove the Markdown fence.'],
  [/[“”]/, 'The line has curly quotes.'],
  [/(?<!\$)[{[][^"']*\$\{/, 'Inside { } or [ ], put a variable in quotes: "${name}".'],
  [/\{[^"']*\[[^"']*\]\S*:/, 'Inside { }, put a path with [ ] in quotes.'],
];

/** Its offsets are those of `text`. Throws a `YamlError` for the first mistake of syntax. */
export function parseYaml(text: string, lineCounter = new LineCounter()): Document.Parsed {
  // YAML takes a lone CR for a line break, and the library does not.
  const source = text.replace(/\r(?!\n)/g, '\n');
  const document = parseDocument(source, {
    lineCounter,
    prettyErrors: false,
    schema: 'core',
  });
  const [error] = [...document.errors, ...document.warnings];
  if (!error) return document;
  const { line } = lineCounter.linePos(error.pos[0]);
  const hint = HINTS.find(([pattern]) => pattern.test(source.split('\n')[line - 1] ?? ''))?.[1];
  const message = error.code === 'MULTIPLE_DOCS' ? 'The file can hold only one YAML document' : error.message;
  throw new YamlError(line, `${message}.${hint ? ` ${hint}` : ''}`);
}

/** What each alias stands for: the last anchor of its name before it. `Alias.resolve` would walk the file for each. */
function aliasTargets(document: Document.Parsed): Map<Node, Node | undefined> {
  const anchors = new Map<string, Node>();
  const targets = new Map<Node, Node | undefined>();
  visit(document, {
    Node(_key, node) {
      if (isAlias(node)) targets.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node);
    },
  });
  return targets;
}

/** A top-level key in `emptyLists` may have no value, as when its items are commented out. Throws a `YamlError`. */
export function readExactYaml(text: string, { emptyLists = [] }: { emptyLists?: string[] } = {}): ExactYaml {
  const counter = new LineCounter();
  const document = parseYaml(text, counter);
  const lines = new Map<string, number>();
  let targets: Map<Node, Node | undefined> | undefined;
  const lineAt = (node: ParsedNode): number => counter.linePos(node.range[0]).line;
  const refuse = (node: ParsedNode, message: string): never => {
    throw new YamlError(lineAt(node), message);
  };

  let count = 0;
  const convert = (node: ParsedNode, path: JsonPath, start = node): ExactValue => {
    if (++count > MOST_VALUES || path.length > MOST_LEVELS)
      refuse(node, 'The file is nested too deeply or, with its aliases, too large.');
    lines.set(path.join('\0'), lineAt(start));
    if (isAlias(node)) {
      const target = (targets ??= aliasTargets(document)).get(node) as ParsedNode | undefined;
      return convert(target ?? refuse(node, `There is no anchor &${node.source}.`), path, start);
    }
    if (isScalar(node)) {
      const { value, source } = node;
      if (typeof value === 'number')
        return JSON_NUMBER.test(source)
          ? new RawJson(source)
          : refuse(node, `${source} is not a JSON number. Put it in quotes if it is text.`);
      if (value === null && source === '')
        return path.length === 1 && emptyLists.includes(String(path[0]))
          ? []
          : refuse(start, emptyValue(path));
      return typeof value === 'string' || typeof value === 'boolean' || value === null
        ? value
        : refuse(node, `JSON has no ${node.tag}.`);
    }
    if (!isMap(node)) return node.items.map((item, at) => convert(item as ParsedNode, [...path, at]));
    const members: ExactObject = new Map();
    for (const { key, value } of node.items) {
      if (!isScalar(key)) return refuse(key ?? node, 'A key must be text. Put it in quotes.');
      const inner = [...path, key.source];
      const member = value ? convert(value, inner, key) : refuse(key, emptyValue(inner));
      if (key.source !== '<<' || key.type !== 'PLAIN') members.set(key.source, member);
      else
        for (const merged of [member].flat())
          for (const [name, item] of merged instanceof Map ? merged : refuse(key, '<< takes mappings.'))
            if (!members.has(name)) members.set(name, item);
    }
    return members;
  };

  const lineOf = (path: JsonPath): number =>
    lines.get(path.join('\0')) ?? (path.length > 0 ? lineOf(path.slice(0, -1)) : 1);
  return { value: document.contents ? convert(document.contents, []) : null, lineOf };
}

function emptyValue(path: JsonPath): string {
  const key = path.at(-1);
  return `${typeof key === 'string' ? `"${key}"` : 'An item'} has no value. Write one, or null if that is meant.`;
}
