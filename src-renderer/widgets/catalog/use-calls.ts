import type { CallMethod, CallView } from '@shared/api/calls';
import { compact } from '@shared/json/text';
import { useMemo } from 'react';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import { useEngine } from '../../core/use-engine';
import { goTo, usePlace } from '../../core/navigation';
import { useSession } from '../../core/session-context';

export interface Calls {
  /** Newest first. */
  all: CallView[];
  /** The one that the user picked, or else the newest that no view made. */
  shown?: CallView;
  show: (seq: number) => void;
  send: (request: { name: string; args?: string; asTask?: boolean }) => void;
}

/** The calls made to one tool, resource or prompt. A call to `alias` is shown too, but only when it is picked. */
export function useCalls(method: CallMethod, name: string | undefined, alias = name): Calls {
  const { id: session } = useSession();
  const { data: all = [] } = useEngine('calls', name === undefined ? undefined : { session, method, name }, {
    topic: `calls:${session}`,
  });
  const seq = usePlace(session, 'call');
  // The list has the newest calls only, and the log can point at any.
  const { data: picked } = useEngine('callView', seq === undefined ? undefined : { session, seq }, {
    topic: `calls:${session}`,
    keepPrevious: true,
  });
  return {
    all,
    shown:
      picked?.method === method && (picked.name === name || picked.name === alias)
        ? (all.find((call) => call.seq === picked.seq) ?? picked)
        : (all.find(({ fromView }) => !fromView) ?? all[0]),
    show: (call) => goTo(session, { call }),
    send: (request) => {
      goTo(session, { call: undefined });
      attempt(engine.call({ session, method, ...request }));
    },
  };
}

/** The JSON text in a form: the user's draft, or in a recording the arguments of the call on show. */
export function useShownArguments(draft: string | undefined, shown: CallView | undefined): string {
  const { id: session, live } = useSession();
  const input = !live && shown ? { session, seq: shown.seq } : undefined;
  const recorded = useEngine('callArguments', input, { keepPrevious: true });
  return (live ? draft : recorded.data) ?? '{}';
}

/** Whether a form's draft differs from what a call sent, in more than spacing. */
export function useIsEdited(draft: string | undefined, call: CallView | undefined): boolean {
  const { id: session, live } = useSession();
  const sent = useEngine('callArguments', live && call ? { session, seq: call.seq } : undefined);
  return useMemo(
    () => 'data' in sent && compact(draft?.trim() || '{}') !== compact(sent.data ?? '{}'),
    [draft, sent],
  );
}
