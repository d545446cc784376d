// What a test expects of a recorded response: its own data exactly, and of the rest the shape.
import { type ExactObject, type ExactValue, parseExact } from '@shared/json/exact';
import type { JsonPath } from '@shared/json/text';
import { wordsOf } from '../../../analysis/diff/ids';
import { escapeRegExp } from '../../export/secret-finder';
import { escapeVariables } from '../variables';
import { addressOf } from './address';
import { type KnownValues, reference, wordPattern } from './known-values';
import { holdsParts, isInList, leavesOf, nodeAt, type ValueNode } from './response-values';
import { isVolatile, looksLikeId, mapping, ONE, shapeOf } from './volatile';

export interface MadeAssertion {
  path: string;
  /** A mapping is a schema. */
  expected: ExactValue;
}

const MOST_ASSERTIONS = 25;
const LONGEST_TEXT = 200;
const COUNT_WORD = /^(count|matches|remaining|left|position|index|results|hits|found|more)$/;
/** These describe the response, not what the server did. */
const PASSED_OVER = /^(_meta|annotations|isError|ttlMs|cacheScope|resultType|next_?cursor)$/i;

/** With every `${` in it escaped. */
export function asWritten(value: ExactValue): ExactValue {
  if (typeof value === 'string') return escapeVariables(value);
  if (Array.isArray(value)) return value.map(asWritten);
  return value instanceof Map
    ? new Map([...value].map(([key, item]) => [escapeVariables(key), asWritten(item)]))
    : value;
}

export class Expectations {
  /** The filters that have found one of the test's records, by the list's tool and path. */
  private readonly seen = new Map<string, Map<string, ExactObject>>();

  constructor(private readonly known: KnownValues) {}

  of(response: ValueNode, tool: string): ExactObject {
    const result = nodeAt(response, ['result']);
    const structured = nodeAt(result, ['structuredContent']);
    const subject =
      nodeAt(response, ['error', 'code']) ?? (structured?.children.length ? structured : result);
    const expect: ExactObject = new Map();
    for (const [node, expected] of subject ? this.visit(subject, tool) : []) {
      const path = addressOf(node, this.known);
      if (path !== undefined && !expect.has(path) && expect.set(path, expected).size === MOST_ASSERTIONS)
        break;
    }
    return expect;
  }

  /** For a value that someone chose: exact, unless it cannot be the same again. Throws an Error that says why not. */
  at(response: ValueNode, path: JsonPath): MadeAssertion {
    const { known } = this;
    const node = nodeAt(response, path);
    if (!node) throw new Error('The response has no such value.');
    const address = addressOf(node, known);
    if (address === undefined)
      throw new Error('Nothing but its position tells this item from the others. Choose the whole list.');
    if (node.kind === 'leaf') return { path: address, expected: this.forLeaf(node, true) };
    const isFixed = !leavesOf(node).some((leaf) => isVolatile(leaf) || known.holdsSecret(leaf.plain ?? ''));
    if (node.text.startsWith('"') || (!isFixed && node.kind === 'object'))
      return { path: address, expected: shapeOf(node) };
    if (!isFixed) return { path: address, expected: mapping({ minItems: ONE }) };
    const value = asWritten(parseExact(node.text));
    return { path: address, expected: node.kind === 'list' ? value : mapping({ const: value }) };
  }

  private *visit(node: ValueNode, tool: string): Generator<[ValueNode, ExactValue]> {
    const { known } = this;
    if (node.kind === 'leaf') {
      const isBlockType = node.key === 'type' && node.parent?.parent && holdsParts(node.parent.parent);
      const isFilterKey =
        isInList(node) &&
        known.variableFor(node) &&
        (node.parent?.children.filter(({ kind }) => kind === 'leaf').length ?? 0) > 1 &&
        node.key === 'id';
      if (!isBlockType && !isFilterKey) yield [node, this.forLeaf(node, false)];
    } else if (node.kind === 'object') {
      // Its keys are the ids of records.
      const isKeyed =
        node.children.length > 0 &&
        node.children.every(
          ({ key }) => /^\D{0,20}\d+$/.test(key) || (key.length > 15 && looksLikeId({ key: '', plain: key })),
        );
      for (const child of node.children)
        if (isKeyed ? known.variablesWith(child.key).length > 0 : !PASSED_OVER.test(child.key))
          yield* this.visit(child, tool);
    } else if (holdsParts(node)) {
      for (const part of node.children) yield* this.visit(part, tool);
    } else yield* this.visitList(node, tool);
  }

  private *visitList(list: ValueNode, tool: string): Generator<[ValueNode, ExactValue]> {
    const { known } = this;
    const isEcho = (leaf: ValueNode): boolean =>
      known.sent.has(leaf.plain ?? '') && !known.holdsSecret(leaf.plain ?? '') && !known.variableFor(leaf);
    const inString = list.text.startsWith('"');
    if (!inString && list.children.length > 0 && this.isInOwnRecord(list) && leavesOf(list).every(isEcho))
      return yield [list, asWritten(parseExact(list.text))];

    const place = `${tool} ${list.path.filter((step) => typeof step === 'string')}`;
    const [earlier, present] = [this.seen.get(place) ?? [], new Map<string, ExactObject>()];
    const own = list.children.filter((item) => known.isOwn(item) && addressOf(item, known));
    for (const leaf of own.flatMap(({ children }) => children)) {
      const variable = known.variableFor(leaf);
      if (variable)
        present.set(
          variable.value,
          mapping({
            properties: new Map([[escapeVariables(leaf.key), mapping({ const: reference(variable.name) })]]),
          }),
        );
    }
    this.seen.set(place, present);
    const held = new Set(leavesOf(list).map(({ plain }) => plain));
    const gone = [...earlier].flatMap(([value, schema]) => (held.has(value) ? [] : schema));
    if (gone.length > 0 && !inString)
      yield [
        list,
        mapping({ not: mapping({ contains: gone.length > 1 ? mapping({ anyOf: gone }) : gone[0] }) }),
      ];
    else if (own.length === 0)
      yield [
        list,
        inString ? shapeOf(list) : mapping(list.children.length > 0 ? { minItems: ONE } : { type: 'array' }),
      ];
    for (const item of own) yield* this.visit(item, tool);
  }

  private isInOwnRecord({ parent }: ValueNode): boolean {
    const { known } = this;
    const isSign = (leaf: ValueNode): boolean =>
      known.isWritten(leaf) || known.variableFor(leaf) !== undefined || known.sent.has(leaf.plain ?? '');
    return parent?.children.some((sibling) => sibling.kind === 'leaf' && isSign(sibling)) === true;
  }

  private forLeaf(leaf: ValueNode, isChosen: boolean): ExactValue {
    const { known } = this;
    const { plain, text, key } = leaf;
    const variable = known.variableFor(leaf);
    if (variable) return reference(variable.name);
    if (plain === undefined)
      return /^["{[]/.test(text) || (!isChosen && /more$/i.test(key)) ? shapeOf(leaf) : parseExact(text);
    // `deleted: 1` may be the id that was sent, or a count.
    if (known.holdsSecret(plain) || known.used.some(({ value }) => value === plain)) return shapeOf(leaf);
    const isEcho = known.sent.has(plain) || known.isWritten(leaf);
    const namesVariable = known.used.some(({ value }) => plain.includes(value)) || known.holdsVariable(plain);
    if (!isEcho && isVolatile(leaf)) return shapeOf(leaf);
    if (text.startsWith('"'))
      return isEcho && !namesVariable ? escapeVariables(plain) : this.forProse(leaf, plain, isChosen);
    // A count grows with other people's records.
    const word = wordsOf(key).at(-1) ?? '';
    const isCount = COUNT_WORD.test(word) || (/^(total|size|length)/i.test(key) && !this.isInOwnRecord(leaf));
    return isCount && !isChosen ? shapeOf(leaf) : parseExact(text);
  }

  private forProse(leaf: ValueNode, prose: string, isChosen: boolean): ExactValue {
    const { known } = this;
    const written = known
      .writtenInside(prose)
      .filter((text) => !known.holdsSecret(text) && !known.holdsVariable(text));
    // It may be a list of records, of which only the test's own is sure to be there.
    const [own] = (!isChosen && prose.match(wordPattern(written))) || [];
    if (own) return mapping({ pattern: escapeRegExp(own) });
    const saysNone = /^(no|none|nothing)\b/i.test(prose) && leaf.key === 'text';
    if (
      prose.length > (isChosen ? 10 : 1) * LONGEST_TEXT ||
      (!isChosen && (prose.trim().includes('\n') || saysNone || /^(data|blob)$/.test(leaf.key)))
    )
      return shapeOf(leaf);
    const { pattern, isFixed } = known.linePattern(prose);
    return isFixed
      ? escapeVariables(prose)
      : mapping({ pattern: pattern === '.+' ? pattern : `^${pattern}$` });
  }
}
