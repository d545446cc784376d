import { ListFilter, RefreshCw } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useMemo, useRef, useState } from 'react';
import { useCommand } from '../../core/use-command';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { canSend, useSession } from '../../core/session-context';
import { IconButton } from '../../ui/Button';
import { Empty } from '../../ui/Empty';
import type { Entry, Mark } from './entries';
import { focusForm } from './focus-form';
import { ListFacts, ListProblems } from './ListStatus';
import { rowAfterKey, RowList } from './RowList';
import type { Catalog } from './use-catalog';
import { useToolTokens } from './use-tool-tokens';

const LABELS = { tools: 'Tools', resources: 'Resources', prompts: 'Prompts', skills: 'Skills' };

/** The texts to search are made ready when the box gets the focus, so that the first key is as quick as the rest. */
function useFiltered(entries: Entry[], filter: string, focused: boolean): Entry[] {
  const filtering = filter.trim() !== '';
  const needed = filtering || focused;
  const texts = useMemo(
    () =>
      (needed ? entries : []).map(({ name, item, marks }) =>
        [name, item.key, item.title, item.description, ...marks.map((mark) => mark.text)]
          .join(' ')
          .toLowerCase(),
      ),
    [entries, needed],
  );
  return useMemo(() => {
    if (!filtering) return entries;
    const words = filter.toLowerCase().split(/\s+/);
    return entries.filter((_, position) => words.every((word) => texts[position]?.includes(word)));
  }, [entries, filter, filtering, texts]);
}

function NoEntries({ catalog: { tab, lists } }: { catalog: Catalog }): ReactNode {
  const { live, status } = useSession();
  const states = lists.map(({ view, error }) => (error ? 'failed' : view?.state));
  if (states.includes(undefined)) return <div className="grow" />;
  if (states.includes('failed')) return <Empty title={`No ${tab}`} />;
  if (live && (status === 'connecting' || (status === 'ready' && states.includes('loading'))))
    return <Empty title={`Loading ${tab}…`} />;
  const neverAsked = !live
    ? 'The client has not asked for this list up to this point.'
    : status === 'ready'
      ? `The server does not declare ${tab}.`
      : 'The server is not connected.';
  return <Empty title={`No ${tab}`}>{states.includes('ready') ? 'The list is empty.' : neverAsked}</Empty>;
}

interface CatalogListProps {
  catalog: Catalog;
  moreMarks?: (id: string) => Mark[];
  /** Further buttons under the list. */
  actions?: ReactNode;
}

export function CatalogList({ catalog, moreMarks, actions }: CatalogListProps): ReactNode {
  const session = useSession();
  const { tab, lists, entries, selected, select } = catalog;
  const [filter, setFilter] = useState('');
  const [focused, setFocused] = useState(false);
  const rows = useFiltered(entries, filter, focused);
  const tokens = useToolTokens(lists.find(({ kind }) => kind === 'tools')?.view);
  const tokensById = useMemo(
    () => new Map(tokens?.map((count, position) => [entries[position]?.id, count])),
    [entries, tokens],
  );

  const refresh = (): void => {
    if (!canSend(session)) return;
    for (const { kind } of lists) attempt(engine.refreshList({ session: session.id, kind }));
  };
  const filterBox = useRef<HTMLInputElement>(null);
  useCommand('refreshList', canSend(session) && refresh);
  useCommand('filterList', () => {
    filterBox.current?.focus();
    filterBox.current?.select();
  });
  const onKeyDown = (event: KeyboardEvent): void => {
    const isArrow = event.key === 'ArrowDown' || event.key === 'ArrowUp';
    const next = isArrow
      ? rowAfterKey(rows, selected?.id, event.key)
      : event.key === 'Enter' && (rows.find(({ id }) => id === selected?.id) ?? rows[0]);
    if (!next) return;
    event.preventDefault();
    select(next.id);
    if (!isArrow) focusForm(next.name);
  };

  return (
    <div className="pane">
      <div className="row catalog-filter">
        <ListFilter className="muted" />
        <input
          ref={filterBox}
          type="search"
          className="input grow"
          aria-label={`Filter ${tab}`}
          placeholder={`Filter ${tab}`}
          spellCheck={false}
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
          onKeyDown={onKeyDown}
          onFocus={() => setFocused(true)}
          onBlur={() => setFocused(false)}
        />
      </div>
      <ListProblems lists={lists} />
      {entries.length === 0 ? (
        <NoEntries catalog={catalog} />
      ) : rows.length === 0 ? (
        <Empty title="Nothing matches" />
      ) : (
        <RowList
          label={LABELS[tab]}
          rows={rows}
          selected={selected?.id}
          onSelect={select}
          moreMarks={moreMarks}
          tokensOf={(id) => tokensById.get(id)}
        />
      )}
      <div className="row catalog-facts">
        <ListFacts lists={lists} tokens={tokens} matches={rows === entries ? undefined : rows.length} />
        {actions}
        {session.live && (
          <IconButton
            icon={RefreshCw}
            label="Refresh the list"
            aria-disabled={!canSend(session)}
            onClick={refresh}
          />
        )}
      </div>
    </div>
  );
}
