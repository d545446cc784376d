import { TextCursorInput } from 'lucide-react';
import type { ReactNode } from 'react';
import { putInForm } from '../../widgets/catalog/drafts';
import { engine } from '../../core/engine';
import { attempt } from '../../core/problems';
import type { DetailSubject } from '../../core/detail-subject';
import { goTo } from '../../core/navigation';
import { useSession } from '../../core/session-context';
import { ContextMenuItem } from '../../ui/ContextMenu';

export const FORM_TABS = new Map<string, 'tools' | 'prompts'>([
  ['tools/call', 'tools'],
  ['prompts/get', 'prompts'],
]);

/** Shows a call of the log in its form, with its arguments and its result. */
export function OpenInFormAction({ parts }: DetailSubject): ReactNode {
  const session = useSession();
  const request = parts.find(({ fromClient, method }) => fromClient && FORM_TABS.has(method));
  const tab = FORM_TABS.get(request?.method ?? '');
  if (!request || !tab) return null;
  const open = async (): Promise<void> => {
    const { seq, name } = request;
    if (session.live)
      putInForm(session, tab, name, (await engine.callArguments({ session: session.id, seq })) ?? '{}');
    goTo(session.id, { tab, [tab]: name, call: seq });
  };
  return <ContextMenuItem icon={TextCursorInput} label="Open in the form" run={() => attempt(open())} />;
}
