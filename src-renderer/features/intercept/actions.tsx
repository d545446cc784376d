// What the log's menu offers on a call through a running tap or mock.
import { quote } from '@shared/filter/words';
import { CirclePause, Replace } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DetailSubject } from '../../core/detail-subject';
import { goTo } from '../../core/navigation';
import { attempt } from '../../core/problems';
import { useSession } from '../../core/session-context';
import { useEngine } from '../../core/use-engine';
import { ContextMenuItem } from '../../ui/ContextMenu';
import { RuleDialog } from './RuleDialog';
import { changeRules, mayIntercept } from './use-interception';

type Request = NonNullable<DetailSubject['request']>;

/** Quoted, so that `search` does not catch `search_orders`. */
const likeThis = ({ method, name }: Request): string =>
  name ? `name:${quote(name)}` : `method:${quote(method)}`;

export function HoldAction({ request }: DetailSubject): ReactNode {
  const session = useSession();
  if (!request || !mayIntercept(session)) return null;
  const hold = (): void => {
    const when = likeThis(request);
    attempt(
      changeRules(session.id, (rules) => [
        { when, hold: 'request' },
        ...rules.filter((rule) => rule.when !== when || rule.hold !== 'request'),
      ]),
    );
    goTo(session.id, { tab: 'intercept' });
  };
  return <ContextMenuItem icon={CirclePause} label="Hold calls like this" run={hold} />;
}

function OverrideDialog({ request, close }: { request: Request; close: () => void }): ReactNode {
  const { id: session } = useSession();
  const { data: response, error } = useEngine('responseToOverride', { session, seq: request.seq });
  if (response === undefined && !error) return null;
  const { field = 'result', text = '{}' } = response ?? {};
  const onClose = (saved: boolean): void => {
    close();
    if (saved) goTo(session, { tab: 'intercept' });
  };
  return <RuleDialog rule={{ when: likeThis(request), [field]: text }} onClose={onClose} />;
}

export function OverrideAction({ request }: DetailSubject): ReactNode {
  const session = useSession();
  if (!request || !mayIntercept(session)) return null;
  return (
    <ContextMenuItem
      icon={Replace}
      label="Override this response…"
      renderDialog={(close) => <OverrideDialog request={request} close={close} />}
    />
  );
}
