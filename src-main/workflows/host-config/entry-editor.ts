// Changes the fields of one entry in a host's file, and no other character: comments and layout stay.
import { isObject } from '@shared/json/values';
import type { Format } from './document';
import { jsonOutline, type Member, tomlOutline, yamlOutline } from './outline';

const startsWith = (path: string[], prefix: string[]): boolean => prefix.every((key, at) => path[at] === key);

/** Paths start at the entry. */
export class EntryEditor {
  private readonly newline: string;

  constructor(
    public text: string,
    private readonly entry: string[],
    private readonly format: Format,
  ) {
    this.newline = text.includes('\r\n') ? '\r\n' : '\n';
  }

  /** A value as it is written, comments and all. */
  written(path: string[]): string | undefined {
    const member = this.find(path);
    return member && member.kind !== 'table' ? this.text.slice(member.valueStart, member.end) : undefined;
  }

  /** `written` is the text for it, where that is known. */
  set(path: string[], value: unknown, written = this.write(value)): void {
    const member = this.find(path);
    if (member && member.kind !== 'table') return this.replaceValue(member, written);
    const parent = [...this.entry, ...path.slice(0, -1)];
    const sibling = this.outline().findLast(
      (each) =>
        each.kind !== 'table' &&
        each.path.length > parent.length &&
        startsWith(each.path, parent) &&
        each.within.length <= parent.length,
    );
    if (sibling) return this.insertAfter(sibling, [...this.entry, ...path], written);
    const table = this.find(path.slice(0, -1));
    if (table?.kind === 'table')
      return this.insertAfter({ ...table, within: parent }, [...this.entry, ...path], written);
    if (path.length === 0) throw new Error('The entry is not in the file.');
    const key = path.at(-1) as string;
    this.set(path.slice(0, -1), { [key]: value });
  }

  /** Puts items at the start of an array, and leaves those that are there. */
  prepend(path: string[], items: string[]): void {
    const { valueStart, end } = this.find(path) as Member;
    const value = this.text.slice(valueStart, end);
    const dash = /^\s*\[/.test(value) ? null : /^[ \t]*- /m.exec(value);
    if (dash) {
      const lines = items.map((item) => dash[0] + this.write(item) + this.newline).join('');
      return this.splice(valueStart + dash.index, valueStart + dash.index, lines);
    }
    const start = valueStart + value.indexOf('[') + 1;
    const gap = /^\s*/.exec(this.text.slice(start))?.[0] ?? '';
    const between = gap.includes('\n') ? this.newline + gap.slice(gap.lastIndexOf('\n') + 1) : ' ';
    const at = start + gap.length;
    this.splice(at, at, items.map((item) => `${this.write(item)},${between}`).join(''));
  }

  rename(path: string[], key: string): void {
    const member = this.find(path) as Member;
    this.splice(member.start, member.valueStart, this.key([...member.path.slice(0, -1), key], member.within));
  }

  remove(path: string[]): void {
    const full = [...this.entry, ...path];
    const parent = full.slice(0, -1);
    const siblings = this.outline().filter(
      (each) => each.path.length === full.length && startsWith(each.path, parent),
    );
    // A YAML block without members would be null.
    if (this.format === 'yaml' && siblings.length === 1) return this.set(path.slice(0, -1), {});
    // In TOML one object can be spread over several lines and tables.
    for (let member; (member = this.outline().find((each) => startsWith(each.path, full)));) this.cut(member);
  }

  /** YAML has a space after the colon, unless a block follows on the next line. */
  private replaceValue({ valueStart, end }: Member, written: string): void {
    if (this.format !== 'yaml') return this.splice(valueStart, end, written);
    const afterColon = this.text.lastIndexOf(':', valueStart - 1) + 1;
    this.splice(afterColon, end, /^[\r\n]/.test(written) ? written : ` ${written}`);
  }

  private cut(member: Member): void {
    const { start, end, kind } = member;
    const comma = kind === 'listed' ? (/^\s*,/.exec(this.text.slice(end))?.[0] ?? '') : '';
    const before = /(\r?\n)?[ \t]*$/.exec(this.text.slice(Math.max(start - 200, 0), start))?.[0] ?? '';
    const isLast = !/^[ \t]*(#|\/\/|\/\*|["'\w])/.test(this.text.slice(end + comma.length));

    const spaces = isLast ? 0 : (/^[ \t]*/.exec(this.text.slice(end + comma.length))?.[0].length ?? 0);
    const previous = this.outline().findLast(
      (each) => each.end <= start && each.within.join('\0') === member.within.join('\0'),
    );
    this.splice(isLast ? start - before.length : start, end + comma.length + spaces, '');
    // The member before it is now the last, and strict JSON has no comma there.
    if (kind === 'listed' && !comma && previous) {
      const dangling = /^\s*,/.exec(this.text.slice(previous.end))?.[0].length;
      if (dangling) this.splice(previous.end + dangling - 1, previous.end + dangling, '');
    }
  }

  private insertAfter(sibling: Member, path: string[], written: string): void {
    const key = this.key(path, sibling.within);
    const member = (/^[\r\n]/.test(written) ? key.trimEnd() : key) + written;
    const lead = this.text.slice(this.text.lastIndexOf('\n', sibling.start) + 1, sibling.start);
    const rest = /^[ \t]*(,?)[ \t]*((?:#|\/\/).*)?(?=\r?\n|$)/.exec(this.text.slice(sibling.end));
    if (!rest || lead.trim()) return this.splice(sibling.end, sibling.end, `, ${member}`);
    const [line, comma = ''] = rest;
    const added = sibling.kind === 'listed' && !comma ? ',' : '';
    this.splice(sibling.end, sibling.end + line.length, added + line + this.newline + lead + member + comma);
  }

  private key(path: string[], within: string[]): string {
    const keys = path.slice(within.length);
    if (this.format === 'yaml' && /^[A-Za-z_][\w-]*$/.test(keys[0] ?? '')) return `${keys[0]}: `;
    if (this.format !== 'toml') return `${JSON.stringify(keys[0])}: `;
    return `${keys.map((key) => (/^[\w-]+$/.test(key) ? key : this.write(key))).join('.')} = `;
  }

  private write(value: unknown): string {
    if (Array.isArray(value)) return `[${value.map((item) => this.write(item)).join(', ')}]`;
    if (!isObject(value)) return JSON.stringify(value);
    const members = Object.entries(value).map(([key, item]) => this.key([key], []) + this.write(item));
    return members.length > 0 ? `{ ${members.join(', ')} }` : '{}';
  }

  private outline(): Member[] {
    return { json: jsonOutline, toml: tomlOutline, yaml: yamlOutline }[this.format](this.text, this.entry);
  }

  private find(path: string[]): Member | undefined {
    const full = [...this.entry, ...path];
    return this.outline().find(
      (member) => member.path.length === full.length && startsWith(member.path, full),
    );
  }

  private splice(start: number, end: number, text: string): void {
    this.text = this.text.slice(0, start) + text + this.text.slice(end);
  }
}
