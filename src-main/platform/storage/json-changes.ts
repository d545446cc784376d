// Makes many changes to commented JSON in one pass. jsonc-parser's `modify` parses the whole text for each one.
import type { JsonPath } from '@shared/json/text';
import { asArray, asObject } from '@shared/json/values';
import { pushTo } from '@shared/push-to';
import { createScanner, type Edit, type Node, parseTree } from 'jsonc-parser';

/** Sets the value at a path, or removes it if the value is undefined. The position -1 appends one item to a list. */
export type Change = [path: JsonPath, value: unknown];
type Key = JsonPath[number];

const INDENT = '  ';

const endOf = ({ offset, length }: Node): number => offset + length;
const insertion = (offset: number, content: string): Edit => ({ offset, length: 0, content });

/** `text` has to be a valid object. Comments, and the members that no change names, stay as they are written. */
export function withChanges(text: string, changes: Change[]): string {
  const editor = new Editor(text);
  editor.change(parseTree(text) as Node, changes);
  return editor.result();
}

/** A value that is written afresh, after the changes to it. */
function valueAfter(changes: Change[]): unknown {
  const last = changes.findLastIndex(([path]) => path.length === 0);
  const [start, inner] = [changes[last]?.[1], changes.slice(last + 1)];
  if (inner.length === 0) return start;
  const groups = byFirstKey(inner);
  const isList = [...groups.keys()].every((key) => typeof key === 'number');
  const members = new Map<Key, unknown>(isList ? asArray(start).entries() : Object.entries(asObject(start)));
  for (const [key, own] of groups) members.set(key, valueAfter([[[], members.get(key)], ...own]));
  const kept = [...members].filter(([, value]) => value !== undefined);
  if (start === undefined && kept.length === 0) return undefined;
  return isList ? kept.map(([, value]) => value) : Object.fromEntries(kept);
}

function byFirstKey(changes: Change[]): Map<Key, Change[]> {
  const groups = new Map<Key, Change[]>();
  for (const [[key = '', ...rest], value] of changes) pushTo(groups, key, [rest, value]);
  return groups;
}

class Editor {
  private readonly edits: Edit[] = [];
  private readonly newline: string;

  constructor(private readonly text: string) {
    this.newline = text.includes('\r\n') ? '\r\n' : '\n';
  }

  change(holder: Node, changes: Change[]): void {
    const isList = holder.type === 'array';
    const members = new Map(
      holder.children?.map((member, at): [Key, Node] => [isList ? at : member.children?.[0]?.value, member]),
    );
    const removed = new Set<Node>();
    const added: [Key, unknown][] = [];
    for (const [key, own] of byFirstKey(changes)) {
      const member = members.get(key);
      const old = isList ? member : member?.children?.[1];
      if (old && own.every(([path]) => path.length > 0)) {
        const type = typeof own[0]?.[0][0] === 'number' ? 'array' : 'object';
        if (old.type !== type) throw new Error(`"${key}" is not an ${type}.`);
        this.change(old, own);
        continue;
      }
      const value = valueAfter(own);
      if (value === undefined) {
        if (member) removed.add(member);
      } else if (!old) added.push([key, value]);
      else {
        const content = this.write(value, this.indentAt(old.offset));
        this.edits.push({ offset: old.offset, length: old.length, content });
      }
    }
    for (const member of removed) this.remove(member);
    const last = holder.children?.findLast((member) => !removed.has(member));
    const comma = last && this.commaAfter(last);
    if (last && comma === undefined && added.length > 0) this.edits.push(insertion(endOf(last), ','));
    if (comma !== undefined && added.length === 0 && last !== holder.children?.at(-1))
      this.edits.push({ offset: comma, length: 1, content: '' });
    if (added.length > 0) this.append(holder, added);
  }

  result(): string {
    let [result, copied] = ['', 0];
    for (const { offset, length, content } of this.edits.toSorted((a, b) => a.offset - b.offset)) {
      result += this.text.slice(copied, offset) + content;
      copied = offset + length;
    }
    return result + this.text.slice(copied);
  }

  /** With its comma, and with its lines where it has them to itself. */
  private remove(member: Node): void {
    const comma = this.commaAfter(member);
    const hasCommaNext = comma === endOf(member);
    if (comma !== undefined && !hasCommaNext) this.edits.push({ offset: comma, length: 1, content: '' });
    const end = endOf(member) + Number(hasCommaNext);
    const lineStart = this.startOfLineOpenedBy(member.offset);
    const lineEnd = /[ \t]*\r?\n/y;
    lineEnd.lastIndex = end;
    const [from, to] =
      lineStart !== undefined && lineEnd.test(this.text)
        ? [lineStart, lineEnd.lastIndex]
        : [member.offset, end];
    this.edits.push({ offset: from, length: to - from, content: '' });
  }

  private append(holder: Node, members: [Key, unknown][]): void {
    const { newline } = this;
    const [first] = holder.children ?? [];
    const outer = this.indentAt(holder.offset);
    const hasOwnLine = first && this.startOfLineOpenedBy(first.offset) !== undefined;
    const indent = hasOwnLine ? this.indentAt(first.offset) : outer + INDENT;
    const label = (key: Key): string => (holder.type === 'array' ? '' : `${JSON.stringify(key)}: `);
    const lines = members
      .map(([key, value]) => indent + label(key) + this.write(value, indent))
      .join(`,${newline}`);
    const brace = endOf(holder) - 1;
    const lineStart = this.startOfLineOpenedBy(brace);
    this.edits.push(
      lineStart === undefined
        ? insertion(brace, newline + lines + newline + outer)
        : insertion(lineStart, lines + newline),
    );
  }

  private write(value: unknown, indent: string): string {
    return JSON.stringify(value, undefined, INDENT).replaceAll('\n', this.newline + indent);
  }

  private commaAfter(member: Node): number | undefined {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(endOf(member));
    scanner.scan();
    return this.text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  }

  /** Undefined if more than blanks stand in front of `offset` on its line. */
  private startOfLineOpenedBy(offset: number): number | undefined {
    let start = offset;
    while (this.text[start - 1] === ' ' || this.text[start - 1] === '\t') start--;
    return this.text[start - 1] === '\n' ? start : undefined;
  }

  private indentAt(offset: number): string {
    const blanks = /[ \t]*/y;
    blanks.lastIndex = this.text.lastIndexOf('\n', offset) + 1;
    return blanks.exec(this.text)?.[0] ?? '';
  }
}
