// The path that finds a recorded value again on a server with other data: an item of a list by what it holds.
import { canonicalJson } from '@shared/json/compare';
import { formatPath } from '@shared/json/text';
import { escapeVariables } from '../variables';
import type { KnownValues } from './known-values';
import { holdsParts, leavesOf, nodeAt, type ValueNode } from './response-values';
import { isVolatile } from './volatile';

const LONGEST_LITERAL = 200;
const NAMING_KEY = /name$|^(title|label|slug|email|sku|path|uri|uriTemplate|text)$/i;

/**
 * Undefined where a list has nothing to tell the item by. With `toSave`, a lone content block is `[*]`: where
 * the server has one for each record, the path then matches several and nothing is saved.
 */
export function addressOf(node: ValueNode, known: KnownValues, toSave = false): string | undefined {
  const steps: string[] = [];
  for (let at = node; at.parent; at = at.parent) {
    const step =
      at.parent.kind === 'list' ? itemStep(at, at.parent, node, known, toSave) : keyStep(at, known);
    if (step === undefined) return undefined;
    steps.unshift(step);
  }
  const path = steps.join('');
  return /^\.result\.(?!(result|error|questions)\b)/.test(path)
    ? path.slice('.result.'.length)
    : path.replace(/^\.(?=error|questions)|^/, (dot) => (dot ? '' : '$'));
}

function keyStep({ key }: ValueNode, known: KnownValues): string | undefined {
  const [variable] = known.variablesWith(key);
  if (variable) return `["\${${variable.name}}"]`;
  return known.holdsSecret(key) ? undefined : escapeVariables(formatPath([key]).slice(1));
}

function itemStep(
  item: ValueNode,
  list: ValueNode,
  target: ValueNode,
  known: KnownValues,
  toSave: boolean,
): string | undefined {
  const isPart = holdsParts(list);
  if (isPart && list.children.length === 1) return toSave ? '[*]' : '[0]';
  // The turns of a prompt and the input requests of a call do have an order.
  if (isPart && /^(messages|questions)$/.test(list.key)) return `[${item.path.at(-1)}]`;
  const below = (leaf: ValueNode): ValueNode['path'] => leaf.path.slice(item.path.length);
  const rank = (leaf: ValueNode): number => {
    if (isPart) return leaf.key === 'type' ? 1 : 0;
    if (known.variableFor(leaf)) return 4;
    if (known.isWritten(leaf)) return 3;
    const isUsable =
      leaf.text.startsWith('"') && leaf.text.length < LONGEST_LITERAL && !known.holdsSecret(leaf.plain ?? '');
    if (!isUsable || (isVolatile(leaf) && !leaf.key.startsWith('uri'))) return 0;
    // To pick a record that may be deleted, `status == "open"` is not enough.
    return NAMING_KEY.test(leaf.key) ? 2 : toSave ? 0 : 1;
  };
  const isUnique = (leaf: ValueNode): boolean =>
    list.children.every(
      (other) =>
        other === item || canonicalJson(nodeAt(other, below(leaf))?.text ?? '') !== canonicalJson(leaf.text),
    );
  const isReachable = (leaf: ValueNode): boolean =>
    leaf === item || (leaf.parent?.text[0] === '{' && (leaf.parent === item || isReachable(leaf.parent)));
  const [best] = leavesOf(item)
    .filter((leaf) => !(toSave && leaf === target) && isReachable(leaf) && rank(leaf) > 0 && isUnique(leaf))
    .toSorted(
      (a, b) =>
        Math.max(rank(b), 2) - Math.max(rank(a), 2) ||
        Number(a === target) - Number(b === target) ||
        rank(b) - rank(a),
    );
  if (best) return `[?@${escapeVariables(formatPath(below(best)).slice(1))} == ${known.literalFor(best)}]`;
  return isPart && toSave ? '[*]' : undefined;
}
