import type { InputRequestView } from '@shared/api/calls';
import { clip } from '@shared/format';
import { MessageSquareMore } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { shortcutOf } from '../../core/keys';
import { goTo, type Place } from '../../core/navigation';
import { useRaw } from '../../core/raw-state';
import { useSession } from '../../core/session-context';
import { useCommand } from '../../core/use-command';
import { Badge } from '../../ui/Badge';
import { Button } from '../../ui/Button';
import { useSettled } from '../../ui/use-settled';
import { InputRequest } from './InputRequest';
import { useDocking, useOpenRequests } from './open-requests';
import { stringParam, titleOf } from './params';

/** A new call's Result takes a moment to show, and the line must not flash meanwhile. */
const SETTLE_MS = 150;

const TABS = new Map([
  ['tools/call', 'tools'],
  ['resources/read', 'resources'],
  ['prompts/get', 'prompts'],
]);

/** Where the Result of the call that caused it is, if it has one. */
function placeOfCall({ call }: InputRequestView, sentRaw: number | undefined): Place | undefined {
  if (call && call.seq === sentRaw) return { tab: 'raw' };
  const tab = TABS.get(call?.method ?? '');
  return tab && call?.name ? { tab, [tab]: call.name, call: call.seq } : undefined;
}

/** Leads to an input request that is not on screen. One that no Result can hold opens in the line's place. */
export function InputRequestLine(): ReactNode {
  const { id: session } = useSession();
  const { sent } = useRaw(session);
  const requests = useOpenRequests();
  const shownCall = useDocking((docking) => docking.shownCall);
  const [openedHere, setOpenedHere] = useState<number>();
  const isDocked = ({ call }: InputRequestView): boolean => call !== undefined && call.seq === shownCall;
  const [request, ...others] = requests.filter((each) => !isDocked(each));
  const settled = useSettled(request?.id, SETTLE_MS);

  const show = (target: InputRequestView): void => {
    useDocking.setState({ wanted: { session, id: target.id } });
    if (isDocked(target)) return;
    const place = placeOfCall(target, sent);
    if (place) goTo(session, place);
    else setOpenedHere(target.id);
  };
  const nearest = requests.find(isDocked) ?? request;
  useCommand('showInputRequest', nearest && (() => show(nearest)));

  if (request && request.id === openedHere) return <InputRequest request={request} waiting={others.length} />;
  if (!request || settled === undefined) return undefined;
  const { call, params } = request;
  return (
    <section className="strip warning input-request-line" aria-label="Input request">
      <MessageSquareMore className="tone-warning" />
      <p role="alert" className="grow truncate">
        <strong>
          {titleOf(request)}
          {call && ` from ${clip(call.name ?? call.method, 80)}`}
        </strong>{' '}
        <bdi>{clip(stringParam(params, 'message'), 200)}</bdi>
      </p>
      {others.length > 0 && <Badge>{others.length} more</Badge>}
      <Button onClick={() => show(request)}>
        Show {!requests.some(isDocked) && <kbd aria-hidden>{shortcutOf('showInputRequest')}</kbd>}
      </Button>
    </section>
  );
}
