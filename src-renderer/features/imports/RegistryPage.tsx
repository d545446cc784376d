import type { RegistryPage as Page } from '@shared/api/imports';
import { messageOf } from '@shared/format';
import { maskUrl } from '@shared/masking';
import { ChevronDown, ChevronRight, Search, SearchX } from 'lucide-react';
import { type ReactNode, use, useState } from 'react';
import { engine } from '../../core/engine';
import { useEngine } from '../../core/use-engine';
import { Button } from '../../ui/Button';
import { Empty } from '../../ui/Empty';
import { Problem } from '../../ui/Notice';
import { PicksContext } from './FoundServers';
import { ServersIn } from './pages';

export function RegistryPage(): ReactNode {
  const { data: settings } = useEngine('settings', {}, { topic: 'settings' });
  const [, setPicks] = use(PicksContext);
  const [query, setQuery] = useState('');
  const [found, setFound] = useState<Page & { query: string }>();
  const [state, setState] = useState<{ busy?: boolean; problem?: string }>({});
  const [opened, setOpened] = useState<number>();

  const open = (position?: number): void => {
    setOpened(position);
    setPicks([]);
  };
  const search = async (earlier?: typeof found): Promise<void> => {
    if (state.busy) return;
    const asked = earlier?.query ?? query;
    setState({ busy: true });
    setFound(earlier);
    if (!earlier) open(undefined);
    try {
      const { servers, nextCursor } = await engine.searchRegistry({
        query: asked,
        cursor: earlier?.nextCursor,
      });
      setFound({ query: asked, nextCursor, servers: [...(earlier?.servers ?? []), ...servers] });
      setState({});
    } catch (error) {
      setState({ problem: messageOf(error) });
    }
  };

  return (
    <>
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          void search();
        }}
      >
        <input
          className="input grow"
          aria-label="Search the registry"
          placeholder="Part of a server’s name"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
        <Button type="submit" icon={Search}>
          Search
        </Button>
      </form>
      {!found && !state.problem && (
        <Empty icon={Search} title={state.busy ? 'Searching…' : 'Nothing is sent until you search'}>
          {settings && `The registry is ${maskUrl(settings.registryUrl)}. Settings can change that.`}
        </Empty>
      )}
      {found?.servers.length === 0 && <Empty icon={SearchX} title="No server has that in its name" />}
      {found?.servers.map(({ name, title, description, version, text }, position) => (
        <div key={position} className="imports-result">
          <button
            type="button"
            aria-expanded={position === opened}
            onClick={() => open(position === opened ? undefined : position)}
          >
            {position === opened ? <ChevronDown /> : <ChevronRight />}
            <span className="truncate">
              <strong>{title ?? name}</strong>{' '}
              <small className="muted">
                {title && name} {version}
              </small>
            </span>{' '}
            <span className="muted">{description}</span>
          </button>
          {position === opened && <ServersIn origin={{ text }} />}
        </div>
      ))}
      <Problem text={state.problem} />
      {found?.nextCursor && (
        <Button onClick={() => void search(found)}>{state.busy ? 'Searching…' : 'Show more'}</Button>
      )}
    </>
  );
}
