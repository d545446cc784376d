import type { ListItem } from '@shared/api/catalog';
import type { ListKind } from '@shared/lists';
import type { Tone } from '../../ui/Badge';

export interface Mark {
  text: string;
  tone?: Tone;
}

/** What a list shows of one thing. */
export interface Row {
  /** Unique in its list. */
  id: string;
  name: string;
  detail?: string;
  /** A tool's size in bytes. */
  size?: number;
  marks: Mark[];
}

export interface Entry extends Row {
  kind: ListKind;
  item: ListItem;
  /** In the server's list. A name that was used without being listed has none. */
  position?: number;
}

function marksOf(item: ListItem): Mark[] {
  const marks: (Mark | false)[] = [
    item.problem !== undefined && { text: 'invalid', tone: 'error' },
    item.excluded !== undefined && { text: 'excluded', tone: 'error' },
    item.change !== undefined && { text: item.change, tone: 'accent' },
    item.destructive === true && { text: 'destructive', tone: 'warning' },
    item.view !== undefined && { text: 'view', tone: 'accent' },
    item.callers !== undefined && { text: item.callers },
    item.readOnly === true && { text: 'read-only' },
  ];
  return marks.filter((mark) => mark !== false);
}

/** An entry's id is its key, so that other views can select it. A repeated or missing key gets a suffix. */
export function entriesOf(lists: [ListKind, ListItem[] | undefined][]): Entry[] {
  const seen = new Map<string, number>();
  return lists.flatMap(([kind, items = []]) =>
    items.map((item, position): Entry => {
      const earlier = seen.get(item.key) ?? 0;
      seen.set(item.key, earlier + 1);
      const marks = marksOf(item);
      if (earlier > 0 && item.key !== '') marks.unshift({ text: 'duplicate', tone: 'warning' });
      if (kind === 'templates') marks.push({ text: 'template' });
      const isAddress = kind === 'resources' || kind === 'templates' || kind === 'skills';
      return {
        id: earlier === 0 && item.key !== '' ? item.key : `${item.key}\0${earlier}`,
        name: item.name || item.key || '(no name)',
        detail: isAddress ? item.key : (item.description ?? item.title),
        size: kind === 'tools' ? item.size : undefined,
        marks,
        kind,
        item,
        position,
      };
    }),
  );
}

export function unlistedEntry(kind: ListKind, key: string): Entry {
  return { id: key, name: key, marks: [{ text: 'not listed' }], kind, item: { key, name: key, size: 0 } };
}
