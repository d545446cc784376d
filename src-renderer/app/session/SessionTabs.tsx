import { formatCount } from '@shared/format';
import { type ReactNode, useEffect, useRef } from 'react';
import { flushSync } from 'react-dom';
import { Offer } from '../../core/use-command';
import { useEngine } from '../../core/use-engine';
import { Badge } from '../../ui/Badge';
import { Tabs } from '../../ui/Choices';
import { ErrorBoundary } from '../../ui/ErrorBoundary';
import { LiveControls } from './LiveControls';
import { goTo, usePlace } from '../../core/navigation';
import { canSend, useSession } from '../../core/session-context';
import { type SessionTab, TABS } from './tabs';

export function SessionTabs(): ReactNode {
  const session = useSession();
  const { id } = session;
  const chosen = usePlace(id, 'tab');
  const { data: listCounts = {} } = useEngine('listCounts', { session: id }, { topic: `lists:${id}` });

  // Tools becomes the choice once, so that a restart does not move the user.
  const wanted = chosen ?? (session.peer && 'tools');
  useEffect(() => {
    if (wanted !== chosen) goTo(id, { tab: wanted });
  }, [id, wanted, chosen]);

  const tabs = TABS.filter((tab) => tab.id === wanted || (tab.shown?.(session) ?? true));
  const current = tabs.find((tab) => tab.id === wanted) ?? (TABS[0] as SessionTab);
  const options = tabs.map(({ id: value, label, counts = [], Mark }) => {
    const known = counts.flatMap((kind) => listCounts[kind] ?? []);
    const count = known.length > 0 && <Badge>{formatCount(known.reduce((sum, each) => sum + each))}</Badge>;
    return {
      value,
      label: (
        <>
          {label} {count}
          {Mark && <Mark />}
        </>
      ),
    };
  });
  const bar = useRef<HTMLDivElement>(null);
  const focusTab = (): void => bar.current?.querySelector<HTMLElement>('[aria-selected="true"]')?.focus();
  const show = (tab: string): void => {
    flushSync(() => goTo(id, { tab }));
    focusTab();
  };
  // The focus is not left behind in a view that has gone, or on a tab that is no longer shown.
  useEffect(() => {
    const wasOnOtherTab = bar.current?.querySelector('[aria-selected="false"]:focus');
    if (document.activeElement === document.body || wasOnOtherTab) focusTab();
  });
  return (
    <>
      {tabs.map(
        ({ id: tab, command }) => command && <Offer key={tab} command={command} run={() => show(tab)} />,
      )}
      <div ref={bar} className="toolbar session-tabs">
        <Tabs label="Views" value={current.id} options={options} onChange={(tab) => goTo(id, { tab })} />
        <span className="grow" />
        {canSend(session) && session.peer && <LiveControls peer={session.peer} />}
      </div>
      <div className="pane" role="tabpanel" aria-label={current.label}>
        <ErrorBoundary key={current.id} name={current.label}>
          <current.Pane />
        </ErrorBoundary>
      </div>
    </>
  );
}
