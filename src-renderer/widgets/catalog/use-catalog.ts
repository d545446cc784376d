import type { CallMethod } from '@shared/api/calls';
import type { ListView } from '@shared/api/catalog';
import type { ListKind } from '@shared/lists';
import { useMemo } from 'react';
import { useEngine } from '../../core/use-engine';
import { goTo, usePlace } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { entriesOf, type Entry, unlistedEntry } from './entries';

export type CatalogTab = 'tools' | 'resources' | 'prompts' | 'skills';

export interface Catalog {
  tab: CatalogTab;
  lists: { kind: ListKind; view?: ListView; error?: string }[];
  entries: Entry[];
  selected?: Entry;
  select: (id: string) => void;
}

const METHODS: Partial<Record<CatalogTab, CallMethod>> = {
  tools: 'tools/call',
  resources: 'resources/read',
  prompts: 'prompts/get',
};

/** One tab's entries and its selection. Templates share the Resources tab. */
export function useCatalog(tab: CatalogTab): Catalog {
  const { id: session, live } = useSession();
  const topic = `lists:${session}` as const;
  const hasTemplates = tab === 'resources';
  const main = useEngine('list', { session, kind: tab }, { topic });
  const templates = useEngine('list', hasTemplates ? { session, kind: 'templates' } : undefined, { topic });
  const method = METHODS[tab];
  // A recording may hold calls to things that it never listed, and this is the only way to their results.
  const { data: recorded } = useEngine('calls', live || !method ? undefined : { session, method }, {
    topic: `calls:${session}`,
  });

  const listed = useMemo(
    () =>
      entriesOf([
        [tab, main.data?.items],
        ['templates', templates.data?.items],
      ]),
    [tab, main.data, templates.data],
  );
  const entries = useMemo(() => {
    const names = new Set(recorded?.flatMap((call) => call.name ?? []));
    if (names.size === 0) return listed;
    for (const entry of listed) names.delete(entry.id);
    return [...listed, ...[...names].map((name) => unlistedEntry(tab, name))];
  }, [tab, listed, recorded]);

  const wanted = usePlace(session, tab);
  const lastUsed = recorded?.[0]?.name;
  const loaded = main.data !== undefined && (!hasTemplates || templates.data !== undefined);
  const selected = useMemo(() => {
    if (!loaded) return undefined;
    // A recording opens on its last call, where there is something to see.
    if (wanted === undefined) return entries.find(({ id }) => id === lastUsed) ?? entries[0];
    return entries.find((entry) => entry.id === wanted) ?? unlistedEntry(tab, wanted.split('\0')[0] ?? '');
  }, [tab, entries, loaded, wanted, lastUsed]);

  const lists: Catalog['lists'] = [{ kind: tab, view: main.data, error: main.error }];
  if (hasTemplates) lists.push({ kind: 'templates', view: templates.data, error: templates.error });
  return { tab, lists, entries, selected, select: (id) => goTo(session, { [tab]: id }) };
}

/** The entry's exact JSON text. `ready` is false until the engine has responded. */
export function useDefinition({ kind, position }: Entry): { text?: string; ready: boolean } {
  const { id: session } = useSession();
  const item = useEngine('listItem', position === undefined ? undefined : { session, kind, position }, {
    topic: `lists:${session}`,
    keepPrevious: true,
  });
  return { text: item.data, ready: position === undefined || 'data' in item || 'error' in item };
}
