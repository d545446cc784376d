// Where each key and value stands in the text of a JSON, TOML or YAML file.
import { type Node, parseTree } from 'jsonc-parser';
import { type AST, parseTOML } from 'toml-eslint-parser';
import { isCollection, isMap, isPair, isScalar, type ParsedNode, parseDocument } from 'yaml';

export interface Member {
  path: string[];
  /** The path of the object or table that it is written in. In TOML the rest of `path` is a dotted key. */
  within: string[];
  start: number;
  valueStart: number;
  end: number;
  /** A `listed` member is parted from the next by a comma, a `line` by its end. A `table` has a `[heading]`. */
  kind: 'listed' | 'line' | 'table';
}

/** Only what leads to `entry`, or lies inside it. */
export function jsonOutline(text: string, entry: string[]): Member[] {
  const walk = (node: Node | undefined, within: string[]): Member[] =>
    (node?.type === 'object' ? (node.children ?? []) : []).flatMap(({ offset: start, children = [] }) => {
      const [key, value] = children as [Node, Node];
      const path = [...within, String(key.value)];
      if (within.length < entry.length && key.value !== entry[within.length]) return [];
      const end = value.offset + value.length;
      return [{ path, within, start, valueStart: value.offset, end, kind: 'listed' }, ...walk(value, path)];
    });
  return walk(parseTree(text, [], { allowTrailingComma: true }), []);
}

export function tomlOutline(text: string): Member[] {
  const walk = (
    nodes: (AST.TOMLKeyValue | AST.TOMLTable)[],
    within: string[],
    kind: Member['kind'],
  ): Member[] =>
    nodes.flatMap((node): Member[] => {
      const [start, end] = node.range;
      const path = [
        ...within,
        ...node.key.keys.map((key) => (key.type === 'TOMLBare' ? key.name : key.value)),
      ];
      if (node.type === 'TOMLTable')
        return [
          { path, within, start, valueStart: start, end, kind: 'table' },
          ...walk(node.body, path, 'line'),
        ];
      const inner = node.value.type === 'TOMLInlineTable' ? walk(node.value.body, path, 'listed') : [];
      return [{ path, within, start, valueStart: node.value.range[0], end, kind }, ...inner];
    });
  return walk(parseTOML(text, { tomlVersion: '1.1' }).body[0].body, [], 'line');
}

export function yamlOutline(text: string): Member[] {
  // The library's range of a block goes on over the comments and blank lines after it.
  const endOf = (node: ParsedNode): number => {
    const last: unknown = isCollection(node) && !node.flow ? node.items.at(-1) : undefined;
    if (last) return endOf((isPair(last) ? (last.value ?? last.key) : last) as ParsedNode);
    const [start, end] = node.range;
    return start + text.slice(start, end).replace(/\r?\n$/, '').length;
  };
  const walk = (node: ParsedNode | null, within: string[]): Member[] =>
    isMap<ParsedNode, ParsedNode | null>(node)
      ? node.items.flatMap(({ key, value }): Member[] => {
          if (!isScalar(key) || !value) return [];
          const path = [...within, String(key.value)];
          const [start, keyEnd] = key.range;
          const end = endOf(value);
          const colon = /^[ \t]*:[ \t]*/.exec(text.slice(keyEnd, end))?.[0] ?? '';
          const kind = node.flow ? 'listed' : 'line';
          return [
            { path, within, start, valueStart: keyEnd + colon.length, end, kind },
            ...walk(value, path),
          ];
        })
      : [];
  return walk(parseDocument(text).contents, []);
}
