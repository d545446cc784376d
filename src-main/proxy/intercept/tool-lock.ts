import { clip } from '@shared/format';
import { sameJson } from '@shared/json/compare';
import { childrenOf, spanAt, textAt } from '@shared/json/text';
import { asString, dig, tryParse } from '@shared/json/values';
import type { Message } from '@shared/messages';
import type { Definitions } from '../../analysis/lock/definitions';
import { readLock } from '../../analysis/lock/lock-file';
import { editJson } from './patch';

/** Keeps from the host the tools that a lock file does not have as they are. */
export class ToolLock {
  private readonly locked: Map<string, string>;
  /** Those that the server has listed otherwise than they are locked. They stay refused for as long as the tap runs. */
  private readonly changed = new Set<string>();
  private told?: string;

  /** `tell` hears what is kept from the host, whenever that is something new. */
  constructor(
    lock: Definitions,
    private readonly tell: (message: string) => void,
  ) {
    this.locked = lock.tools ?? new Map<string, string>();
  }

  /** Throws a `StoredFileError`. */
  static async read(path: string, tell: (message: string) => void): Promise<ToolLock> {
    return new ToolLock(await readLock(path), tell);
  }

  /** Why a message may not reach the server, if so. */
  refusal({ method, value }: Message): string | undefined {
    if (method !== 'tools/call') return undefined;
    const name = asString(dig(value, 'params', 'name'));
    const tool = `Wirelens refused the call: the tool ${JSON.stringify(name ?? null)}`;
    if (name === undefined || !this.locked.has(name)) return `${tool} is not in the lock file.`;
    return this.changed.has(name) ? `${tool} has changed since the lock file was written.` : undefined;
  }

  /**
   * Undefined if the frame can pass as it is. Any list of tools counts, whatever its id, since hosts differ in which
   * ids they take for the same.
   */
  filter(frame: Buffer, messages: Message[]): { bytes: Buffer; message: string } | undefined {
    const lists = messages.filter(({ value }) => Array.isArray(dig(value, 'result', 'tools')));
    if (lists.length === 0) return undefined;
    const hidden: string[] = [];
    const bytes = editJson(frame, (json) =>
      lists.reduce((text, { path }) => {
        const { start = 0, end = 0 } = spanAt(text, [...path, 'result', 'tools']) ?? {};
        const tools = childrenOf(text, start).map((tool) => text.slice(tool.start, tool.end));
        for (const tool of tools) this.compare(tool);
        const kept = tools.filter((tool) => {
          const name = nameOf(tool);
          const isKnown = name !== undefined && this.locked.has(name);
          if (isKnown && !this.changed.has(name)) return true;
          hidden.push(`${name ?? 'a tool without a name'} (${isKnown ? 'changed' : 'new'})`);
          return false;
        });
        return kept.length === tools.length
          ? text
          : `${text.slice(0, start)}[${kept.join(',')}]${text.slice(end)}`;
      }, json),
    );
    if (hidden.length === 0) return undefined;
    const message = `The lock file keeps these tools from the host: ${clip(hidden.join(', '), 2000)}.`;
    if (message !== this.told) this.tell((this.told = message));
    return { bytes, message };
  }

  private compare(tool: string): void {
    const name = nameOf(tool) ?? '';
    if (this.locked.has(name) && !sameJson(this.locked.get(name), tool)) this.changed.add(name);
  }
}

function nameOf(tool: string): string | undefined {
  return asString(tryParse(textAt(tool, ['name']) ?? ''));
}
