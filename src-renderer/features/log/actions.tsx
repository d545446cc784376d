// The log's own items in a row's menu.
import type { DetailPart } from '@shared/api/log';
import { quote } from '@shared/filter/words';
import { clip } from '@shared/format';
import { visible } from '@shared/visible';
import { Bug, Copy, Download, ListFilter, Pencil, Repeat, Terminal } from 'lucide-react';
import type { ReactNode } from 'react';
import type { DetailSubject } from '../../core/detail-subject';
import { engine } from '../../core/engine';
import { typeFilter } from '../../core/log-settings';
import { goTo } from '../../core/navigation';
import { attempt } from '../../core/problems';
import { changeRaw } from '../../core/raw-state';
import { canSend, useSession } from '../../core/session-context';
import { ContextMenuItem } from '../../ui/ContextMenu';
import { announceCopy } from './copied';

const SHELL = navigator.userAgent.includes('Windows') ? 'powershell' : 'posix';

export function SendAgainActions({ sent }: DetailSubject): ReactNode {
  const summary = useSession();
  if (sent === undefined || !canSend(summary)) return null;
  const session = summary.id;
  const textOf = (): Promise<string> => engine.resendText({ session, seq: sent });
  const send = async (): Promise<void> =>
    goTo(session, { frame: await engine.sendRaw({ session, text: await textOf() }) });
  const edit = async (): Promise<void> => {
    const raw = await textOf();
    changeRaw(session, { sent: undefined });
    goTo(session, { tab: 'raw', raw });
  };
  return (
    <>
      <ContextMenuItem icon={Repeat} label="Send again" run={() => attempt(send())} />
      <ContextMenuItem icon={Pencil} label="Edit and send again" run={() => attempt(edit())} />
    </>
  );
}

function termFor({ method, name }: DetailPart, title: string): string | undefined {
  const value = (text: string): string => (/^\w+\/[\w/]+$/.test(text) ? text : quote(text));
  if (name) return `name:${quote(name)}`;
  if (method) return `method:${value(method)}`;
  return title === 'stderr' ? 'is:stderr' : undefined;
}

export function FilterAction({ part, title }: DetailSubject): ReactNode {
  const { id: session } = useSession();
  const term = termFor(part, title);
  if (!term || term.length > 1000) return null;
  const label = `Filter by ${visible(clip(part.name || title, 60))}`;
  return <ContextMenuItem icon={ListFilter} label={label} run={() => typeFilter(session, term)} />;
}

export function CopyCommandAction({ request }: DetailSubject): ReactNode {
  const { id: session, transport } = useSession();
  if (!request) return null;
  const copy = async (form: 'curl' | 'wirelens'): Promise<string> => {
    const { text, variables, notes } = await engine.requestCommand({
      session,
      seq: request.seq,
      form,
      shell: SHELL,
    });
    await engine.copyText({ text });
    const toSet = variables.length > 0 ? [`Set ${variables.join(', ')} before you run it.`] : [];
    return [`Copied #${request.seq} as a ${form} command.`, ...toSet, ...notes].join(' ');
  };
  return (
    <>
      {transport === 'http' && (
        <ContextMenuItem icon={Terminal} label="Copy as curl" run={() => announceCopy(copy('curl'))} />
      )}
      <ContextMenuItem
        icon={Terminal}
        label="Copy as wirelens command"
        run={() => announceCopy(copy('wirelens'))}
      />
    </>
  );
}

export function BugReportAction({ part, request }: DetailSubject): ReactNode {
  const { id: session } = useSession();
  const copy = async (): Promise<string> => {
    await engine.copyText({ text: await engine.bugReport({ session, seq: request?.seq ?? part.seq }) });
    return 'Copied a bug report in Markdown. Secrets that were found are masked; read it before you share it.';
  };
  return <ContextMenuItem icon={Bug} label="Copy as bug report" run={() => announceCopy(copy())} />;
}

export function CopyActions({ parts }: DetailSubject): ReactNode {
  const { id: session } = useSession();
  return parts.map(({ seq, label }) => (
    <ContextMenuItem
      key={seq}
      icon={Copy}
      label={`Copy the ${label.toLowerCase()}`}
      run={() =>
        announceCopy(engine.copyRecord({ session, seq }).then(() => `Copied the exact text of #${seq}.`))
      }
    />
  ));
}

export function SaveActions({ parts }: DetailSubject): ReactNode {
  const { id: session } = useSession();
  return parts.map(({ seq, label }) => (
    <ContextMenuItem
      key={seq}
      icon={Download}
      label={`Save the ${label.toLowerCase()}…`}
      run={() => attempt(engine.saveRecord({ session, seq }))}
    />
  ));
}
