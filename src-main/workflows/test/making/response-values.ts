// A recorded response as a tree, with the JSON inside its strings opened.
import { plain } from '../../../analysis/diff/ids';
import { membersOf } from '@shared/json/compare';
import type { JsonPath } from '@shared/json/text';
import { jsonInside } from '../values-at';

export interface ValueNode {
  path: JsonPath;
  /** The nearest key above it. */
  key: string;
  /** Exact JSON. */
  text: string;
  /** A string's content or a number's digits. */
  plain?: string;
  kind: 'object' | 'list' | 'leaf';
  children: ValueNode[];
  parent?: ValueNode;
}

const MOST_LEVELS = 40;

export function treeOf(json: string, path: JsonPath = [], parent?: ValueNode): ValueNode {
  const text = (jsonInside(json) ?? json).trim();
  const kind =
    path.length > MOST_LEVELS ? 'leaf' : text[0] === '{' ? 'object' : text[0] === '[' ? 'list' : 'leaf';
  const key = path.findLast((each) => typeof each === 'string') ?? '';
  const node: ValueNode = {
    path,
    key,
    text: json,
    kind,
    children: [],
    parent,
    plain: kind === 'leaf' ? plain(text) : undefined,
  };
  if (kind !== 'leaf')
    node.children = [...membersOf(text)].map(([step, item]) => treeOf(item, [...path, step], node));
  return node;
}

export const leavesOf = (node: ValueNode): ValueNode[] =>
  node.kind === 'leaf' ? [node] : node.children.flatMap(leavesOf);

export function nodeAt(root: ValueNode | undefined, path: JsonPath): ValueNode | undefined {
  return path.reduce((node, step) => node?.children.find((child) => child.path.at(-1) === step), root);
}

/** MCP's own lists hold the parts of one response, and not records. */
export const holdsParts = ({ path }: ValueNode): boolean =>
  /^(result\.(content|contents|messages)|questions)$/.test(path.join('.'));

export function isInList({ parent }: ValueNode): boolean {
  return parent !== undefined && ((parent.kind === 'list' && !holdsParts(parent)) || isInList(parent));
}
