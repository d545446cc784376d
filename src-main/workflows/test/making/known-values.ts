// What a test in the making knows at one step: what it has saved, what it has sent, and what is secret.
import { TextIndex } from '@shared/text-index';
import * as ids from '../../../analysis/diff/ids';
import { escapeRegExp } from '../../export/secret-finder';
import { escapeVariables } from '../variables';
import { leavesOf, type ValueNode } from './response-values';
import { wildcardFor } from './volatile';

export interface Variable {
  name: string;
  value: string;
  isNumber: boolean;
  /** The call that gave it. */
  call: number;
}

/** A shorter secret would be found inside harmless words. */
const SHORTEST_IN_TEXT = 6;
export const reference = (name: string): string => `\${${name}}`;

/** Matches the value as a whole word or, in a URI or a longer id, as a whole part. */
export function wordPattern(values: string[]): RegExp {
  const longestFirst = values.toSorted((a, b) => b.length - a.length).map(escapeRegExp);
  return new RegExp(
    String.raw`(?<![\p{L}\p{N}]|\d\.)(${longestFirst.join('|') || '(?!)'})(?![\p{L}\p{N}]|\.\d)`,
    'gu',
  );
}

export class KnownValues {
  /** Those that this step's request uses. */
  used: Variable[] = [];
  /** The values of this step's request. */
  sent = new Set<string>();
  private readonly variables = new TextIndex<Variable>();
  private readonly byName = new Map<string, Variable>();
  /** The texts that earlier steps wrote, by which a record shows that it is the test's own. */
  private readonly written = new TextIndex<true>();
  private readonly longSecrets = new TextIndex<true>();
  private readonly secrets = new Map<string, string>();

  /** Each secret has the label that gave it away. */
  constructor(secrets: Map<string, string> = new Map()) {
    for (const [secret, label] of secrets) this.addSecret(secret, label);
  }

  addVariable(variable: Variable): void {
    this.variables.add(variable.value, variable);
    this.byName.set(variable.name, variable);
  }

  variableNamed(name: string): Variable | undefined {
    return this.byName.get(name);
  }

  variablesWith(value: string): Variable[] {
    return this.variables.get(value);
  }

  holdsVariable(text: string): boolean {
    return this.variables.textsIn(text).length > 0;
  }

  addWritten(text: string): void {
    if (!this.wasWritten(text)) this.written.add(text, true);
  }

  wasWritten(text: string): boolean {
    return this.written.get(text).length > 0;
  }

  writtenInside(text: string): string[] {
    return this.written.textsIn(text);
  }

  addSecret(secret: string, label: string): void {
    if (secret.length >= SHORTEST_IN_TEXT) this.longSecrets.add(secret, true);
    this.secrets.set(secret, label);
  }

  labelOfSecret(text: string): string | undefined {
    return this.secrets.get(text);
  }

  holdsSecret(text: string): boolean {
    return this.secrets.has(text) || this.secretsInside(text).length > 0;
  }

  secretsInside(text: string): string[] {
    return this.longSecrets.textsIn(text);
  }

  isWritten({ plain = '' }: ValueNode): boolean {
    return this.wasWritten(plain) && !this.holdsSecret(plain);
  }

  /** The same short id may name a user and an order, so it needs a further sign. */
  variableFor(leaf: ValueNode): Variable | undefined {
    const { plain = '', key, text, parent } = leaf;
    const isShort = !ids.isDistinctive(plain);
    if (isShort && !ids.namesAnId(key)) return undefined;
    const isBesideOwn = (): boolean => parent?.children.some((sibling) => this.isWritten(sibling)) === true;
    const fits = ({ value, isNumber }: Variable): boolean =>
      value === plain && isNumber !== text.startsWith('"');
    const pool = (isShort && !isBesideOwn() ? this.used : this.variablesWith(plain)).filter(fits);
    return isShort && new Set(pool.map(({ call }) => call)).size > 1 ? undefined : pool[0];
  }

  isOwn(node: ValueNode): boolean {
    return leavesOf(node).some((leaf) => this.isWritten(leaf) || this.variableFor(leaf));
  }

  /**
   * A regular expression for a line of prose, in which ids, times, counts and secrets may be others. `capture`
   * becomes its group. `others` is how many ids it leaves open.
   */
  linePattern(line: string, capture?: string): { pattern: string; isFixed: boolean; others: number } {
    const inLine = this.variables.textsIn(line).filter(ids.isDistinctive);
    const named = [...this.used, ...inLine.flatMap((value) => this.variablesWith(value))];
    const whole = [
      ...named.map(({ value }) => value),
      ...this.secretsInside(line),
      ...(capture ? [capture] : []),
    ];
    let [isFixed, others, captured] = [true, 0, false];
    const pieces = line.split(wordPattern(whole)).map((piece, at) => {
      if (at % 2 === 0)
        return piece.replace(
          /(\d+ \p{L}+?)s?\b|[\p{L}\p{N}](?:[\p{L}\p{N}_:.+-]*[\p{L}\p{N}])?|./gsu,
          (word, counted?: string, offset = 0) => {
            const [first = ''] = word.split(' ');
            const isCount = counted !== undefined && (word.endsWith('s') || first === '1');
            const isId =
              ids.isDistinctive(first) ||
              ids.isTime(first) ||
              (ids.isShortId(first) && ids.idLabel(piece.slice(0, offset), ['id']) !== undefined);
            const isListed = /^\d+$/.test(first) && capture !== undefined;
            if (this.sent.has(first) || !(isCount || isId || isListed)) return escapeRegExp(word);
            isFixed = false;
            if ((isId || !isCount) && !ids.isTime(first)) others++;
            const rest = isCount && !isId ? `${counted.slice(first.length)}s?` : word.slice(first.length);
            return wildcardFor(first) + rest;
          },
        );
      isFixed = false;
      if (piece === capture && !captured) return ((captured = true), `(${wildcardFor(piece)})`);
      const variable = named.find(({ value }) => value === piece);
      return variable && piece !== capture
        ? reference(variable.name)
        : this.secrets.has(piece)
          ? '.+'
          : wildcardFor(piece);
    });
    const pattern = pieces.join('');
    // A secret that is glued to a word is no piece of its own.
    return {
      pattern: this.holdsSecret(pattern.replaceAll('\\', '')) ? '.+' : pattern,
      isFixed: isFixed && !this.holdsSecret(line),
      others,
    };
  }

  /** JSON text for a filter. */
  literalFor(leaf: ValueNode): string {
    const variable = this.variableFor(leaf);
    return variable ? reference(variable.name) : escapeVariables(leaf.text);
  }
}
