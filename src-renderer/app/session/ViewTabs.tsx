import { formatCount } from '@shared/format';
import { type ReactNode, useEffect, useRef } from 'react';
import { flushSync } from 'react-dom';
import { shortcutOf } from '../../core/keys';
import { goTo, usePlace } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { Offer } from '../../core/use-command';
import { useEngine } from '../../core/use-engine';
import { Badge } from '../../ui/Badge';
import { Tabs } from '../../ui/Choices';
import { useCurrentView, viewsOf } from './views';

/** The session's views, under its row in the sidebar. */
export function ViewTabs(): ReactNode {
  const session = useSession();
  const { id, peer } = session;
  const current = useCurrentView();
  const { data: listCounts = {} } = useEngine('listCounts', { session: id }, { topic: `lists:${id}` });

  // Tools becomes the choice once, so that a restart does not move the user.
  const isFirstChoice = usePlace(id, 'tab') === undefined && peer !== undefined;
  useEffect(() => {
    if (isFirstChoice) goTo(id, { tab: current.id });
  }, [id, isFirstChoice, current.id]);

  const views = viewsOf(session, current.id);
  const options = views.map(
    ({ id: value, label, group, icon: Icon, command, counts = [], Mark }, position) => {
      const known = counts.flatMap((kind) => listCounts[kind] ?? []);
      const keys = command && shortcutOf(command);
      return {
        value,
        title: keys ? `${label} (${keys})` : label,
        startsGroup: position > 0 && group !== views[position - 1]?.group,
        label: (
          <>
            <Icon /> <span className="grow truncate sidebar-label">{label}</span>{' '}
            {known.length > 0 && <Badge>{formatCount(known.reduce((sum, each) => sum + each))}</Badge>}
            {Mark && <Mark />}
          </>
        ),
      };
    },
  );
  const list = useRef<HTMLDivElement>(null);
  const focusTab = (): void => list.current?.querySelector<HTMLElement>('[aria-selected="true"]')?.focus();
  const show = (tab: string): void => {
    flushSync(() => goTo(id, { tab }));
    focusTab();
  };
  // The focus is not left behind in a view that has gone, or on a tab that is not the chosen one.
  useEffect(() => {
    const wasOnOtherTab = list.current?.querySelector('[aria-selected="false"]:focus');
    if (document.activeElement === document.body || wasOnOtherTab) focusTab();
  });
  return (
    <div ref={list} className="sidebar-views">
      {views.map(
        ({ id: tab, command }) => command && <Offer key={tab} command={command} run={() => show(tab)} />,
      )}
      <Tabs
        vertical
        label="Views"
        value={current.id}
        options={options}
        onChange={(tab) => goTo(id, { tab })}
      />
    </div>
  );
}
